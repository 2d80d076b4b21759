"""Makes docs/images/teach.jpg: the Teach page, after a green sticker was taught on varied copies of the samples."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from scripts.screenshots.explore import wait
from splitface_gui import Analyzer, read_photo
from splitface_gui.face import affine
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.teach.page import TeachPage
from splitface_gui.ui.theme import apply_theme

_EXAMPLES = 12
_CHEEK = np.array([[64.0, 136.0]])  # in the aligned frame


def _write_examples(folder: Path, sticker: bool) -> None:
    folder.mkdir()
    analyzer = Analyzer()
    random = np.random.default_rng(int(sticker))
    for number in range(_EXAMPLES):
        image = (read_photo((SMILING_SAMPLE, STILL_SAMPLE)[number % 2]) * random.uniform(0.75, 1)).astype(np.uint8)
        if sticker:
            matrix = affine.invert(analyzer.read(image).faces[0].evidence.detected.aligned.matrix)
            centre = affine.apply(matrix, _CHEEK)[0].round().astype(int).tolist()
            cv2.circle(image, centre, round(5 * affine.scale_of(matrix)), (0, 200, 0), -1, cv2.LINE_AA)
        Image.fromarray(image).save(folder / f"{number}.jpg")


def rebuild(data: Path) -> None:
    player = Player(application())
    page = TeachPage(player, lambda: "live")
    apply_theme("light")
    page.resize(1100, 560)
    page.show()
    with tempfile.TemporaryDirectory() as folder:
        for present in True, False:
            _write_examples(Path(folder, str(present)), present)
            page.teacher.add_files([str(Path(folder, str(present)))], present)
        page.teacher.teach("Sticker")
        player.open([str(Path(folder, "True", "0.jpg"))])
        wait(lambda: player.frame and not page.teacher.tasks.busy)
    QApplication.processEvents()
    page.grab().save(str(PACKAGE_PARENT / "docs" / "images" / "teach.jpg"), quality=85)
    page.shut_down()
    player.shut_down()
