import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.explore.tools.panel import TOOLS
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.session import SWEEP
from splitface_gui.workspace.settings import load_settings


def test_opening_a_picture_with_no_face(user, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "blank.png")
    user.open(tmp_path / "blank.png")
    assert user.canvas.message().startswith("No face found. The picture is too dark.") and user.session.evidence is None
    assert user.tool(SWEEP).absence.text() == "No face"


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


@pytest.mark.shipped_weights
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


def test_showing_judgemental_attributes_is_remembered_at_once(user):
    assert not {"Attractive", "Male", "Young"} & {*user.listed}
    user.choose("Show judgemental attributes")
    assert len(user.listed) == 46 and load_settings().show_judgemental


def test_closing_a_window_does_not_revert_what_another_one_saved(user):
    user.press("H")
    before = load_settings()
    replace(before, theme="dark").save_changes(before)
    user.window.close()
    assert load_settings() == replace(before, theme="dark", show_heatmap=True)


def test_a_damaged_rival_costs_only_the_comparison(user, monkeypatch):
    def damaged(_setup):
        raise SplitFaceError("ordinary: the weights are damaged")

    monkeypatch.setattr(Setup, "rival_classifier", damaged)
    user.session.set_up(rival="other")
    user.settle()
    user.paint()
    user.wait(lambda: "the weights are damaged" in user.notice)
    assert list(user.session.comparison.scores) == ["SplitFace"] and "Smiling" in user.words


def test_choosing_the_rival(user):
    user.choose("Model", "ordinary")
    user.choose("Compare with", "live")
    user.settle()
    user.paint()
    assert list(user.session.comparison.scores) == ["Ordinary network", "SplitFace"]


def test_every_control_can_be_reached_by_keyboard_and_has_a_name(user):
    user.open(MOVING_SAMPLE)
    user.press("Space")
    user.paint()
    reached = set()
    for _ in range(60):
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(user.window.focusWidget())
    buttons = {each for each in user.window.findChildren(QAbstractButton) if each.isVisible() and each.isEnabled()}
    assert reached >= buttons | {user.canvas, user.tab.split, user.tab.panel.answers, user.tab.panel.search}
    assert all(each.accessibleName() or each.text() for each in reached)


def test_choosing_the_ordinary_model_and_then_one_that_does_not_load(user):
    user.choose("Model", "ordinary")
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


def test_the_type_grows_with_the_window(user):
    height = user.tab.panel.fontMetrics().height()
    user.window.resize(1920, 1080)
    user.wait(lambda: user.tab.panel.fontMetrics().height() > 1.25 * height)
    user.press("F11")
    assert user.window.isFullScreen()
    user.press("Esc")
    assert not user.window.isFullScreen()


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
