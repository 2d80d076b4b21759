"""From the first launch to a slide, as someone who has read nothing would go."""

import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from splitface_gui.sources.feeds import LiveFeed
from splitface_gui.sources.live import Camera
from splitface_gui.sources.streams import stream_frames
from splitface_gui.ui.explore import source_buttons
from splitface_gui.workspace import opening
from splitface_gui.workspace.session import SWEEP
from splitface_gui.workspace.settings import load_settings


@pytest.mark.parametrize(("size", "theme"), [((1280, 720), "light"), ((1920, 1080), "dark")])
def test_following_the_lesson_to_a_slide(user, stream, tmp_path, monkeypatch, size, theme):
    tab, bar = user.tab, user.tab.lesson_bar
    user.choose("Colours", theme)
    user.window.resize(*size)
    tab.start_lesson()
    user.settle()
    assert bar.task.text() == "Paint over the mouth." and user.session.attribute == "Smiling"
    assert bar.telling.text().startswith("SplitFace reads a face") and not {"Male", "Young"} & {*user.listed}

    user.paint([(60, 60), (120, 60)])
    assert bar.task.text() == "Paint over the mouth."
    user.press("Ctrl+Z")
    user.paint([(66, 148), (112, 148), (112, 158), (66, 158)])
    user.wait(lambda: "Click a part" in bar.task.text())
    assert user.session.view.verdict == "yes, inferred" and len(user.session.comparison.scores) == 2
    user.click_tile("U12")
    user.click_row("Bangs")
    assert SWEEP in bar.task.text() and tab.tools.buttons[SWEEP].property("wanted") and not user.session.enlarged
    user.click(tab.tools.buttons[SWEEP])
    tool = user.tool(SWEEP)
    user.wait(lambda: tool.result)
    assert not any(offer.isVisible() for offer in bar.offers)
    tool.plot.scene().sigMouseMoved.emit(tool.plot.getViewBox().mapViewToScene(QPointF(40, 0.5)))
    user.session.try_out(None)
    user.settle()
    assert "training on hidden faces" in bar.telling.text() and all(offer.isVisible() for offer in bar.offers)
    user.save(tab.exports.slide, tmp_path / "slide.png")
    slide = Image.open(tmp_path / "slide.png")
    assert slide.size == (1920, 1080) and (sum(slide.getpixel((5, 5))) > 380) == (theme == "light")
    assert user.window.size().toTuple() == size

    monkeypatch.setattr(source_buttons, "cameras", lambda: [Camera(0, "Front")])
    monkeypatch.setattr(opening, "open_feed", lambda camera: LiveFeed("", lambda: stream_frames(stream.url), camera))
    user.click(bar.offers[0])
    user.wait(lambda: not bar.isVisible())
    user.window.close()
    assert load_settings().lesson_done


def test_skipping_the_lesson_and_starting_it_again(user):
    user.tab.start_lesson()
    user.click(user.tab.lesson_bar.skip)
    user.paint()
    assert not user.tab.lesson_bar.isVisible() and user.session.settings.lesson_done
    user.tab.start_lesson()
    user.settle()
    assert user.tab.lesson_bar.isVisible() and user.tab.lesson.number == 0 and not user.session.workspace.paint
