import os
import shutil
import signal
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.explore.tools.drawer import TOOLS
from splitface_gui.workspace.settings import load_settings


def test_opening_a_picture_with_no_face(user, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "blank.png")
    user.open(tmp_path / "blank.png")
    assert user.canvas.message().startswith("No face") and user.session.evidence is None
    assert user.tool("Who voted").absence.text() == "No face"


def test_opening_a_bad_file_keeps_the_picture_and_its_paint(user, tmp_path):
    user.paint()
    response = user.session.response
    (tmp_path / "&lt;b&gt;.png").write_text("not a picture")
    user.player.open([str(tmp_path / "&lt;b&gt;.png")])
    user.wait(lambda: user.notice)
    assert (
        "&lt;b&gt;.png: not a picture" in user.notice and user.tab.notice.text.textFormat() == Qt.TextFormat.PlainText
    )
    assert user.session.response is response and user.session.workspace.paint


def test_dropping_a_file_on_the_window(user):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(STILL_SAMPLE)])
    rest = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(9, 9), *rest), QDropEvent(QPointF(9, 9), *rest)):
        QApplication.sendEvent(user.window, event)
    user.settle()
    assert "grace-hopper" in user.window.windowTitle() and user.face.attributes["Wearing_Hat"].present


def test_stepping_through_a_folder_keeps_the_paint_on_each_face(user, tmp_path):
    shutil.copy(SMILING_SAMPLE, tmp_path / "1.jpg")
    (tmp_path / "2.jpg").touch()
    shutil.copy(STILL_SAMPLE, tmp_path / "3.jpg")
    user.open(tmp_path)
    user.paint()
    user.press("Right")
    user.wait(lambda: "2.jpg: the file is empty" in user.notice)
    user.press("Right")
    user.settle()
    assert user.player.feed.title == "3.jpg" and not user.face.segments["B12"] and not user.notice


def test_pausing_seeking_and_stepping_a_video(user):
    player = user.player
    user.open(MOVING_SAMPLE)
    user.press("Space")
    slider = user.tab.transport.slider
    slider.setSliderPosition(5010)
    for key, time in ((None, 5), ("Right", 5 + 1 / 30), ("Left", 5), ("Left", 5 - 1 / 30)):
        if key:
            user.press(key)
        user.wait(lambda time=time: player.frame.time == pytest.approx(time, abs=1e-3))
    user.settle()
    assert user.session.response.request.frame is player.frame and not player.playing
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() // 4, slider.height() // 2))
    user.wait(lambda: player.frame.time == pytest.approx(player.feed.duration / 4, abs=0.1))


def test_searching_sorting_and_choosing_attributes(user, qtbot):
    panel = user.tab.panel
    qtbot.keyClicks(panel.search, "BLOND hair")
    assert panel.bars.names == ["Blond_Hair"]
    user.click(panel.bars, panel.bars.place_of("Blond_Hair"))
    assert user.session.attribute == "Blond_Hair"
    panel.search.clear()
    panel.orders.actions()[1].trigger()
    scores = [user.score(name) for name in panel.bars.names]
    assert scores == sorted(scores, reverse=True)


def test_showing_judgemental_attributes_is_one_click_and_remembered(user):
    assert not {"Attractive", "Male", "Young"} & {*user.tab.panel.bars.names, *user.tool("Every vote").cells.names}
    user.click(user.tab.panel.judgemental, QPoint(8, 8))
    assert len(user.tab.panel.bars.names) == 40 and load_settings().show_judgemental


def test_pointing_at_an_unreliable_answer_gives_the_reason(user):
    user.open(STILL_SAMPLE)  # a broad smile can be told from the eyes and cheeks alone
    user.press("1")
    user.settle()
    words = " ".join(user.tab.panel.bars.explanation("Mouth_Slightly_Open"))
    assert "can't tell" in words and "are hidden" in words and "guessing" in words


def test_choosing_the_ordinary_model_and_then_one_that_does_not_load(user):
    menu = user.tab.status.choosers["model"]
    menu.aboutToShow.emit()
    next(item for item in menu.actions() if item.text() == "ordinary").trigger()
    user.settle()
    assert list(user.face.attributes["Smiling"].predictors) == ["FULL"] and user.session.response.rival is None
    for title in TOOLS:
        user.tool(title).grab()
    user.session.set_up(model="gone")
    user.wait(lambda: "gone: not a folder" in user.notice and user.session.response)
    assert user.session.setup.model == "ordinary"


def test_an_exception_in_the_worker_is_shown_and_the_next_frame_is_read(user, stream, monkeypatch):
    user.open(stream.url)
    with monkeypatch.context() as patch:
        patch.setattr(AttributeClassifier, "answer", lambda *_: 1 / 0)
        user.wait(lambda: "ZeroDivisionError" in user.notice)
        assert user.session.evidence is None
    user.wait(lambda: user.session.evidence)


def test_going_full_screen_enlarges_the_type(user):
    height = user.tab.panel.fontMetrics().height()
    user.press("F11")
    assert user.window.isFullScreen() and user.tab.panel.fontMetrics().height() > 1.3 * height
    user.press("Esc")
    assert not user.window.isFullScreen() and user.tab.panel.fontMetrics().height() == height


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_pressing_ctrl_c_closes_the_window_cleanly(analyzer, stream):
    with subprocess.Popen(
        [sys.executable, PACKAGE_PARENT / "main.py", stream.url], stderr=subprocess.PIPE, text=True
    ) as process:
        while len(stream.sent) < 30 and process.poll() is None:
            stream.closing.wait(0.1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0
