import subprocess
import sys
from xml.etree import ElementTree

import numpy as np

from splitface_gui.drawing.charts import bar_chart, box_chart, grid_chart, line_chart, to_svg
from splitface_gui.drawing.colours import coloured
from splitface_gui.export.page import Page

MARKUP = '_<script>"a" & $b^$ \\$ 笑 می\u200cخند'


def test_names_stay_text_in_charts_and_pages():
    charts = (
        line_chart({MARKUP: ([0, 1], [np.nan, 1])}, "x", "y"),
        bar_chart([MARKUP], {"a": [-1]}, "x"),
        box_chart([MARKUP], np.arange(5)[None], "x"),
        grid_chart([MARKUP], ["a"], np.zeros((1, 1))),
    )
    assert all(MARKUP in ElementTree.fromstring(to_svg(chart)).itertext() for chart in charts)
    page = Page(MARKUP)
    page.table([MARKUP], [[MARKUP]])
    page.pictures([(MARKUP, np.zeros((2, 2, 3), np.uint8))])
    page.gallery([(np.zeros((2, 2, 3), np.uint8), [MARKUP, MARKUP])])
    page.paragraph(MARKUP, "note")
    assert "<script" not in page.html()


def test_a_weak_map_looks_weak():
    against, weak, strong = coloured(np.array([-1, 0.03, 1])).astype(int)
    assert weak[3] < 20 and strong[3] == 255 and strong[0] > strong[2] and against[2] > against[0]


def test_matplotlib_is_not_loaded_until_a_chart_is_drawn():
    code = "import sys, splitface_gui.evaluation.evaluate; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
