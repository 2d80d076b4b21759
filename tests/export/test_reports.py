from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.drawing.charts import bar_chart, grid_chart, line_chart, ticks
from splitface_gui.drawing.colours import coloured
from splitface_gui.export.page import Page

MARKUP = '<script>"a" & b'


@given(st.floats(-1e4, 1e4), st.one_of(st.just(0), st.floats(1e-3, 1e4)))
def test_ticks_span_the_values(low, span):
    marks = ticks(low, low + span)
    assert 2 <= len(marks) <= 9 and marks[0] <= low + 1e-5 and marks[-1] >= low + span - 1e-5


def test_names_stay_text_in_charts_and_pages():
    charts = (
        line_chart({MARKUP: ([0, 1], [np.nan, 1])}, "x", "y"),
        bar_chart([MARKUP], {"a": [-1]}, "x"),
        grid_chart([MARKUP], ["a"], np.zeros((1, 1))),
    )
    assert all(MARKUP in ElementTree.fromstring(chart).itertext() for chart in charts)
    page = Page(MARKUP)
    page.table([MARKUP], [[MARKUP]])
    page.pictures([(MARKUP, np.zeros((2, 2, 3), np.uint8))])
    page.gallery([(np.zeros((2, 2, 3), np.uint8), [MARKUP, MARKUP])])
    page.paragraph(MARKUP, "note")
    assert "<script" not in page.html()


def test_a_weak_map_looks_weak():
    against, weak, strong = coloured(np.array([-1, 0.03, 1])).astype(int)
    assert weak[3] < 20 and strong[3] == 255 and strong[0] > strong[2] and against[2] > against[0]
