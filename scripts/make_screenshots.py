"""Drive the real window at 1280×720, and save the manual's screenshots. On a server, run it under xvfb-run.

Given a training run's folder, it also shows that run in the Train tab.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from splitface_gui.face import affine
from splitface_gui.places import cache_folder
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.explore.tools.tool import ExperimentTool
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.ui.pictures import to_array
from splitface_gui.workspace.responder import Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.zoo.models import user_zoo

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def wait(done: Callable[[], object] = lambda: True, then: float = 0.4) -> None:
    end = time.monotonic() + then
    while (waiting := not done()) or time.monotonic() < end:
        end = time.monotonic() + then if waiting else end
        QApplication.processEvents()
        time.sleep(0.003)


class Tour:
    def __init__(self, sample: Path, theme: str) -> None:
        self.window = MainWindow(Settings(theme=theme), Setup(), "weighted")
        self.session, self.canvas, self.lab = self.window.session, self.window.explore.canvas, self.window.explore.lab
        self.window.resize(1280, 720)
        self.window.show()
        self.window.explore.player.open([str(sample)])
        wait(lambda: self.session.response)

    def paint(self, *aligned_points: tuple[int, int]) -> None:
        assert self.session.evidence
        matrix = affine.compose(self.canvas.view(), affine.invert(self.session.evidence.sighting.aligned.matrix))
        points = [QPoint(*point) for point in affine.apply(matrix, np.array(aligned_points)).astype(int).tolist()]
        QTest.mousePress(self.canvas, Qt.MouseButton.LeftButton, pos=points[0])
        for point in points:
            QTest.mouseMove(self.canvas, point)
        QTest.mouseRelease(self.canvas, Qt.MouseButton.LeftButton, pos=points[-1])
        wait()

    def run(self, title: str, button: str) -> ExperimentTool:
        tool = self.lab.open(title)
        assert isinstance(tool, ExperimentTool)
        wait(lambda: self.session.settled)
        next(each for each in tool.findChildren(QPushButton) if each.text() == button).click()
        wait(lambda: not tool.job.busy and self.session.settled)
        return tool

    def save(self, name: str, tool: str | None = None) -> None:
        if tool:
            self.lab.open(tool)
        wait(then=0.6)
        picture = to_array(self.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32))
        Image.fromarray(picture).save(IMAGES / f"{name}.jpg", quality=86, subsampling=0)


def train(run: Path) -> None:
    shutil.copytree(run, user_zoo() / "celeba-best")
    tour = Tour(SMILING_SAMPLE, "light")
    tour.window.tabs.setCurrentWidget(tour.window.train)
    form = tour.window.train.content().form
    form.data.setText("~/data/celeba")
    form.preset.setCurrentText("best")
    tour.save("train")
    tour.window.close()


def explore() -> None:
    tour = Tour(SMILING_SAMPLE, "dark")
    tour.paint((105, 88), (135, 95), (105, 112), (138, 118), (112, 136), (135, 145), (118, 165))
    tour.save("explore", "Why")
    tour.save("predictors", "Predictors")
    tour.window.close()

    tour = Tour(STILL_SAMPLE, "light")
    tour.session.select(attribute="Eyeglasses")
    tour.run("Test the map", "Measure sensitivity")
    tour.save("test-the-map")
    sweep = tour.run("Sweep", "Top")
    QTest.mouseMove(tour.window.windowHandle(), sweep.mapTo(tour.window, QPoint(400, 60)))
    tour.save("sweep")
    QTest.mouseMove(tour.window.windowHandle(), QPoint(600, 10))
    tour.paint((50, 112), (128, 112), (128, 120), (50, 120))
    tour.save("what-changed", "What changed")
    tour.save("committees", "Committees")
    tour.window.close()

    tour = Tour(MOVING_SAMPLE, "dark")
    tour.session.select(pinned=["Mouth_Slightly_Open", "Bangs"])
    tour.lab.open("Over time")
    wait(then=1.5)
    tour.paint((62, 150), (116, 150), (116, 162), (62, 162))
    wait(then=1)
    tour.session.workspace.undo()
    wait(then=1)
    tour.session.workspace.redo()
    tour.save("over-time")
    tour.window.close()


if __name__ == "__main__":
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:  # so that closing the window leaves your settings alone
        os.environ |= {"SPLITFACE_CACHE": str(cache_folder()), "SPLITFACE_HOME": home}
        running = application()
        explore()
        if len(sys.argv) > 1:
            train(Path(sys.argv[1]))
