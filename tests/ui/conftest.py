import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from splitface_gui.face import affine
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui import dialogs
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import load_settings

MOUTH = [(40, 150), (140, 150), (140, 165), (40, 165), (40, 180), (140, 180)]


class User:
    """Works the real window with the mouse and the keyboard."""

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.monkeypatch = qtbot, window, monkeypatch
        self.tab, self.session, self.canvas = window.explore, window.session, window.explore.canvas
        self.player = self.tab.player

    def wait(self, done, seconds=90):
        end = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < end, f"still waiting; the notice says {self.notice!r}"
            QApplication.processEvents()
            time.sleep(0.003)  # unlike Qt's own wait, this lets the other threads run

    def settle(self):
        self.wait(lambda: self.session.settled and not self.player.opening.busy)

    def open(self, *sources):
        source = self.player.source
        self.player.open([str(each) for each in sources])
        self.wait(lambda: self.player.source > source and self.session.response)

    def place(self, point):
        """Where a point of the aligned face is on the canvas."""
        matrix = affine.compose(self.canvas.view(), self.session.placements[self.session.slot])
        return QPoint(*affine.apply(matrix, np.array(point, float)).round().astype(int).tolist())

    def click(self, widget, place=None, button=Qt.MouseButton.LeftButton):
        self.qtbot.mouseClick(widget, button, pos=place or widget.rect().center())

    def paint(self, points=MOUTH):
        self.drag(*map(self.place, points))
        self.catch_up()

    def catch_up(self):
        self.wait(lambda: self.session.response and self.session.response.request.paint == self.session.workspace.paint)

    def press(self, keys):
        self.qtbot.keySequence(self.canvas, keys)

    def save(self, action, path):
        self.monkeypatch.setattr(dialogs, "ask_save", lambda *_: path)
        action.trigger()

    def tool(self, title):
        self.session.open_tool(title)
        tool = self.tab.tools.pages[title]
        self.wait(lambda: tool.isVisible() and (self.player.playing or self.session.settled))
        tool.refresh()
        return tool

    def choose(self, *texts):
        """Go down the Settings menu."""
        menu = self.window.settings.menu()
        for text in texts:
            menu.aboutToShow.emit()
            item = next(each for each in menu.actions() if each.text() == text)
            menu = item.menu() or item.trigger()

    def click_tile(self, name):
        self.click(self.tab.split, self.tab.split.cells()[name].center().toPoint())

    def click_row(self, target):
        self.click(self.tab.panel.answers, QPoint(40, self.tab.panel.answers.place_of(target)))

    @property
    def words(self):
        """All that the list of answers shows."""
        return [shape.text for shape in self.tab.panel.answers.shown.shapes if shape.text]

    @property
    def listed(self):
        return [name for row in self.tab.panel.answers.rows for name in row.topic]

    def drag(self, *places):
        self.qtbot.mousePress(self.canvas, Qt.MouseButton.LeftButton, pos=places[0])
        for place in places[1:]:
            self.qtbot.mouseMove(self.canvas, place)
        self.qtbot.mouseRelease(self.canvas, Qt.MouseButton.LeftButton, pos=places[-1])

    @property
    def face(self):
        return self.session.response.faces[self.session.slot]

    def score(self, attribute="Smiling"):
        return self.face.attributes[attribute].score

    @property
    def notice(self):
        return self.tab.notice.text.text()


@pytest.fixture
def user(qtbot, monkeypatch, analyzer):
    window = MainWindow(load_settings(), Setup(device="cpu"), "weighted")
    qtbot.addWidget(window)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
    user = User(qtbot, window, monkeypatch)
    user.open(SMILING_SAMPLE)
    user.settle()
    return user


@pytest.fixture
def stream(portrait):
    with LoopbackStream([portrait[:360, 40:440]], rate=15) as server:
        yield server
