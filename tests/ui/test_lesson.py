"""From the first launch to a slide, as someone who has read nothing would go."""

import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from splitface_gui.sources.feeds import LiveFeed
from splitface_gui.sources.live import Camera
from splitface_gui.sources.streams import stream_frames
from splitface_gui.workspace import opening
from splitface_gui.workspace.settings import load_settings


@pytest.mark.parametrize(
    ("size", "theme"), [((1280, 720), "light"), ((1280, 720), "dark"), ((1920, 1080), "light"), ((1920, 1080), "dark")]
)
def test_following_the_lesson_to_a_slide(user, stream, tmp_path, monkeypatch, size, theme):
    tab, bar = user.tab, user.tab.lesson_bar
    user.window.set_theme(theme)
    user.window.resize(*size)
    tab.start_lesson()
    user.settle()
    assert bar.task.text() == "Paint over the mouth." and user.session.attribute == "Smiling"
    assert not {"Male", "Young"} & {*tab.panel.bars.names}

    user.paint([(60, 60), (120, 60)])
    assert bar.task.text() == "Paint over the mouth."
    user.press("Ctrl+Z")
    user.paint([(66, 148), (112, 148), (112, 158), (66, 158)])
    user.wait(lambda: "Click a red answer" in bar.task.text())
    ours, theirs = user.session.comparison.flips
    assert ours < theirs and f"the ordinary network changed {theirs} answer" in tab.panel.headline.text()
    rows = user.session.comparison.rows
    assert rows[tab.panel.bars.names[0]].rival.flipped and rows["Smiling"].ours.now.verdict == "yes, inferred"
    user.click(tab.panel.bars, tab.panel.bars.place_of(tab.panel.bars.names[0]))

    for title in ("Who voted", "Where it looked", "How it degrades"):
        assert title in bar.task.text() and tab.drawer.buttons[title].property("wanted")
        user.click(tab.drawer.buttons[title])
    assert user.session.attribute == "Smiling"
    tool = user.tool("How it degrades")
    user.wait(lambda: tool.result)
    assert not bar.slide.isVisible()
    tool.plot.scene().sigMouseMoved.emit(tool.plot.getViewBox().mapViewToScene(QPointF(40, 0.5)))
    user.session.try_out(None)
    user.settle()
    user.save(tab.exports.slide, tmp_path / "slide.png")
    assert bar.slide.isVisible()
    slide = Image.open(tmp_path / "slide.png")
    assert slide.size == (1920, 1080) and (sum(slide.getpixel((5, 5))) > 380) == (theme == "light")
    assert user.window.size().toTuple() == size

    monkeypatch.setattr(opening, "open_feed", lambda camera: LiveFeed("", lambda: stream_frames(stream.url), camera))
    user.player.open(Camera(0, "Front"))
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
    assert user.tab.lesson_bar.isVisible() and user.tab.lesson.place == 0 and not user.session.workspace.paint


def test_presenting_shows_the_face_and_six_rows_and_escape_leaves(user):
    user.session.select(pinned=("Bald",))
    user.press("F5")
    user.paint()
    user.wait(lambda: "Mouth_Slightly_Open" in user.tab.presenter.names)
    assert user.window.isFullScreen() and not user.tab.toolbar.isVisible()
    assert len(user.tab.presenter.names) == 6 and user.tab.presenter.names[:2] == ["Smiling", "Bald"]
    user.window.grab()
    user.press("Esc")
    assert not user.window.isFullScreen() and user.tab.panel.isVisible() and not user.tab.presenter.isVisible()
