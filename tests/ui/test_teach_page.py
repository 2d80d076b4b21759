import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from splitface_gui.model.taught_head import fitting
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.teaching import store
from splitface_gui.ui import dialogs
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.teach import viewfinder
from splitface_gui.ui.teach.page import TeachPage
from splitface_gui.zoo.taught import read_record, stored_path, taught_folder
from tests.teaching.marked import dot, folder_of, photo, video

LEFT = Qt.MouseButton.LeftButton


def wait(done):
    end = time.monotonic() + 90
    while not done():
        assert time.monotonic() < end
        QApplication.processEvents()
        time.sleep(0.003)


def settle(page):
    wait(lambda: not page.teacher.tasks.busy)


def drop(page, path, present=True):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    place = QPointF(page.trays[present].geometry().center())
    page.dropEvent(QDropEvent(place, Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    settle(page)


def choose(page, text):
    page.shelf.menu().aboutToShow.emit()
    next(item for item in page.shelf.menu().actions() if item.text() == text).trigger()
    settle(page)


@pytest.fixture
def player(qtbot):
    player = Player(None)
    yield player
    player.shut_down()


@pytest.fixture
def blank(qtbot, analyzer, player):
    widget = TeachPage(player, lambda: "live")
    qtbot.addWidget(widget)
    widget.resize(800, 480)
    with qtbot.waitActive(widget):
        widget.show()
    yield widget
    widget.shut_down()


@pytest.fixture
def page(blank, qtbot, tmp_path):
    """With “Dot” taught from dropped folders."""
    page = blank
    qtbot.keyClicks(page.name, "Dot")
    drop(page, folder_of(tmp_path / "with", range(4), dot))
    assert not page.teach.isEnabled()
    assert "without it" in page.state.text()
    drop(page, folder_of(tmp_path / "without", range(4, 8)), present=False)
    with qtbot.waitSignal(page.teacher.taught_changed, timeout=90_000):
        qtbot.mouseClick(page.teach, LEFT)
    return page


def test_dropped_folders_teach_it_and_removing_a_face_teaches_it_again(page, qtbot):
    assert fitting("live") == ("Dot",)
    assert "4 faces with it and 4 without" in page.state.text()
    assert "too few" in page.warning.text()
    with qtbot.waitSignal(page.show_attribute, check_params_cb=lambda name: name == "Dot"):
        qtbot.mouseClick(page.see, LEFT)
    page.trays[True].thumbnails.setCurrentRow(1)
    page.trays[True].remove.trigger()
    settle(page)
    assert read_record(stored_path("Dot")).examples == (3, 4)
    assert page.trays[True].thumbnails.count() == 3
    assert page.minimumSizeHint().width() <= 800
    assert page.minimumSizeHint().height() <= 480


def test_explore_adds_examples_whichever_attribute_is_on_show(page, caplog):
    page.teacher.correct("Dot", photo(30, dot), True)
    page.new.click()
    settle(page)
    page.teacher.correct("Dot", photo(31), False)
    page.teacher.correct("Dot", np.zeros((90, 90, 3), np.uint8), False)
    settle(page)
    assert read_record(stored_path("Dot")).examples == (5, 5)
    assert "No face" in caplog.text
    assert page.trays[True].thumbnails.count() == 0


def test_it_is_renamed_shared_forgotten_and_dropped_back(page, monkeypatch, tmp_path):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>Spot", True))
    monkeypatch.setattr(dialogs, "ask_save", lambda *_: tmp_path / "spot.taught")
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    for text in "Rename…", "Share…", "Forget":
        choose(page, text)
    assert not list(taught_folder().iterdir())
    assert not page.name.text()
    drop(page, tmp_path / "spot.taught")
    assert page.name.text() == "<b>Spot"
    assert "without its examples" in page.state.text()


def test_a_new_attribute_cannot_take_an_old_ones_name(page, qtbot, tmp_path):
    page.new.click()
    settle(page)
    qtbot.keyClicks(page.name, "dot")
    drop(page, tmp_path / "without")
    drop(page, tmp_path / "with", present=False)
    qtbot.mouseClick(page.teach, LEFT)
    settle(page)
    assert "already have" in page.warning.text()
    assert len(store.examples_of("Dot")) == 8


def test_it_keeps_the_examples_that_a_command_added_meanwhile(page, splitface, tmp_path):
    splitface("teach", "Dot", folder_of(tmp_path / "a", [20], dot), folder_of(tmp_path / "b", [21]), "--add")
    page.teacher.remove(page.teacher.draft.examples[:1])
    settle(page)
    assert read_record(stored_path("Dot")).examples == (4, 5)
    assert [tray.thumbnails.count() for tray in page.trays.values()] == [4, 5]


def test_it_does_not_bring_back_what_a_command_forgot(page, splitface, tmp_path):
    splitface("taught", "forget", "Dot")
    drop(page, folder_of(tmp_path / "a", [20], dot))
    assert not list(taught_folder().iterdir())
    assert "forgotten" in page.warning.text()
    assert page.trays[True].thumbnails.count() == 5


def test_a_face_that_is_removed_while_it_learns_stays_removed(page, tmp_path):
    page.teacher.teach("Dot")
    page.teacher.remove(page.teacher.draft.examples[:1])
    settle(page)
    assert read_record(stored_path("Dot")).examples == (3, 4)


def test_a_damaged_attribute_says_so_and_can_be_forgotten(page, monkeypatch):
    page.new.click()
    stored_path("Dot").write_bytes(b"")
    settle(page)
    choose(page, "Dot")
    assert "damaged" in page.warning.text()
    assert page.teach.isEnabled()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    choose(page, "Forget")
    assert not list(taught_folder().iterdir())


def test_closing_the_window_asks_before_it_drops_untaught_faces(user, tmp_path, monkeypatch):
    questions = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: questions.append(box.text()))
    monkeypatch.setattr(QApplication, "exit", lambda: None)
    page = user.window.teach.content()
    assert page.may_close()
    page.teacher.add_files([str(folder_of(tmp_path / "with", [0], dot))], True)
    settle(page)
    assert not user.window.close()
    assert "not taught yet" in questions.pop()
    user.window.end()
    assert not user.window.isVisible()
    assert not questions


def hold(page, qtbot, present, done):
    qtbot.mousePress(page.trays[present].record, LEFT)
    wait(done)
    qtbot.mouseRelease(page.trays[present].record, LEFT)
    settle(page)


def test_it_records_from_the_stream_that_is_open_in_explore(user, qtbot):
    with LoopbackStream([photo(0), photo(2)], rate=15) as stream:
        user.open(stream.url)
        page = user.window.teach.content()
        user.window.turn_to(user.window.teach)
        wait(lambda: user.player.playing)
        assert not page.teacher.draft.examples
        hold(page, qtbot, False, lambda: len(page.teacher.draft.examples) >= 3)
        assert len({(example.take, example.present) for example in page.teacher.draft.examples}) == 1
        page.shut_down()


def test_a_paused_video_plays_while_it_is_recorded_and_is_not_recorded_twice(blank, player, qtbot, tmp_path):
    player.open([str(video(tmp_path / "clip.avi", map(photo, range(4))))])
    wait(lambda: player.feed)
    player.play(False)
    player.feed.seek(0.4)
    wait(lambda: player.frame.time == 0.4)
    hold(blank, qtbot, True, lambda: not player.playing)
    assert 1 <= len(blank.teacher.draft.examples) <= 2


def test_with_nothing_open_recording_wants_the_camera(blank, qtbot, monkeypatch):
    monkeypatch.setattr(viewfinder, "cameras", list)
    qtbot.mouseClick(blank.trays[False].record, LEFT)
    assert "No camera" in blank.warning.text()
