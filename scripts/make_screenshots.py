"""Drive the real window at 1280×720, and save the manual's screenshots. On a server, run it under xvfb-run.

Given the folder of a run of the preset `ordinary`, it also shows that run in the Train tab.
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
from PySide6.QtWidgets import QApplication

from splitface_gui.face import affine
from splitface_gui.places import cache_folder
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.explore.scene import scene_of
from splitface_gui.ui.explore.slide import draw_slide
from splitface_gui.ui.explore.tools.degradation import Degradation
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.ui.pictures import to_array
from splitface_gui.workspace.lesson import DEGRADATION, WHERE, WHO_VOTED
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.zoo.models import user_zoo

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
MOUTH = (68, 148), (110, 148), (110, 160), (68, 160)


def wait(done: Callable[[], object] = lambda: True, then: float = 0.4) -> None:
    end = time.monotonic() + then
    while (waiting := not done()) or time.monotonic() < end:
        end = time.monotonic() + then if waiting else end
        QApplication.processEvents()
        time.sleep(0.003)


class Tour:
    def __init__(self, sample: Path | None, theme: str, size: tuple[int, int] = (1280, 720)) -> None:
        """With no `sample`, as on the first launch."""
        self.window = MainWindow(Settings(theme=theme), Setup(), "weighted")
        self.tab = self.window.explore
        self.session = self.window.session
        self.window.resize(*size)
        self.window.show()
        if sample:
            self.tab.player.open([str(sample)])
        else:
            self.tab.start_lesson()
        wait(lambda: self.session.response)

    def paint(self, *aligned_points: tuple[int, int]) -> None:
        assert self.session.slot is not None
        canvas = self.tab.canvas
        matrix = affine.compose(canvas.view(), self.session.placements[self.session.slot])
        points = [QPoint(*point) for point in affine.apply(matrix, np.array(aligned_points)).astype(int).tolist()]
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=points[0])
        for point in points:
            QTest.mouseMove(canvas, point)
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=points[-1])
        QTest.mouseMove(self.window.windowHandle(), QPoint(600, 10))
        wait(lambda: self.session.playing or self.session.settled)

    def save(self, name: str, tool: str | None = None) -> None:
        opened = self.tab.drawer.open(tool) if tool else None
        wait(lambda: not (isinstance(opened, Degradation) and opened.job.busy), then=0.6)
        store(self.window.grab().toImage(), name)


def store(image: QImage, name: str) -> None:
    picture = Image.fromarray(to_array(image.convertToFormat(QImage.Format.Format_RGB32)))
    picture.thumbnail((1280, 1280))
    picture.save(IMAGES / f"{name}.jpg", quality=84, subsampling=0)


def train(run: Path) -> None:
    shutil.copytree(run, user_zoo() / "celeba-ordinary")
    tour = Tour(SMILING_SAMPLE, "light")
    tour.window.tabs.setCurrentWidget(tour.window.train)
    pages = tour.window.train.content()
    pages.setCurrentWidget(pages.trainer)
    form = pages.trainer.content().form
    form.data.setText("~/data/celeba")
    form.preset.setCurrentText("ordinary")
    tour.save("train")
    tour.window.close()


def explore() -> None:
    tour = Tour(None, "dark")
    tour.save("first-launch")
    tour.tab.lesson.end()
    tour.paint(*MOUTH)
    tour.save("explore", WHO_VOTED)
    tour.save("degradation", DEGRADATION)
    tour.window.close()

    tour = Tour(SMILING_SAMPLE, "light")
    tour.session.select(pinned=("Mouth_Slightly_Open", "Bangs", "Eyeglasses", "Wearing_Earrings"))
    tour.session.workspace.put_on("hand", 0, tour.session.placements)
    wait(lambda: tour.session.settled)
    tour.save("where-it-looked", WHERE)
    scores = tour.session.comparison
    assert scores and tour.session.frame
    store(draw_slide(scene_of(tour.session, tour.session.frame.image), scores, scores.highlights(["Smiling"])), "slide")
    tour.window.close()


if __name__ == "__main__":
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:  # so that closing the window leaves your settings alone
        os.environ |= {"SPLITFACE_CACHE": str(cache_folder()), "SPLITFACE_HOME": home}
        running = application()
        explore()
        if len(sys.argv) > 1:
            train(Path(sys.argv[1]))
