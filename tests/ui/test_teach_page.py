import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.teaching import shelf
from splitface_gui.ui import dialogs
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.teach import viewfinder
from splitface_gui.ui.teach.page import TeachPage
from splitface_gui.zoo.taught import fitting, read_record, stored_path, taught_folder
from tests.teaching.marked import dot, folder_of, photo

LEFT = Qt.MouseButton.LeftButton


def wait(done):
    end = time.monotonic() + 90
    while not done():
        assert time.monotonic() < end
        QApplication.processEvents()
        time.sleep(0.003)


def settle(page):
    wait(lambda: not page.teacher.errands.busy)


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
def blank(qtbot, analyzer):
    widget = TeachPage(Player(None), lambda: "live")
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
    assert len(shelf.examples_of("Dot")) == 8


def test_holding_the_button_records_one_take_and_hiding_the_page_frees_the_camera(blank, qtbot, monkeypatch):
    page = blank
    record = page.trays[False].record
    monkeypatch.setattr(viewfinder, "cameras", list)
    qtbot.mouseClick(record, LEFT)
    assert "No camera" in page.warning.text()
    with LoopbackStream([photo(0), photo(2)], rate=15) as stream:
        page.viewfinder.open([stream.url])
        wait(lambda: page.viewfinder.frame)
        assert not page.teacher.draft.examples
        qtbot.mousePress(record, LEFT)
        wait(lambda: len(page.teacher.draft.side(False)) >= 3)
        qtbot.mouseRelease(record, LEFT)
        settle(page)
        assert len({example.take for example in page.teacher.draft.examples}) == 1
        page.hide()
        assert page.viewfinder.frame is None
