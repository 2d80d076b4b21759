"""The gallery as thumbnails, which fade as the answers rule people out."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.lineup.search import Posterior, best_first
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.portraits import ASPECT, draw_portrait
from splitface_gui.ui.theme import colour

_MAX_TILES = 200  # A larger gallery is sampled evenly down its ranking.
_MAX_TILE_HEIGHT = 110


class Mosaic(QWidget):
    def __init__(self, blurred: bool) -> None:
        """A trial blurs the faces, so that the witness cannot spot the target among them."""
        super().__init__()
        self._detail = 6 if blurred else 66  # the width of a thumbnail, in pixels
        self.tiles: list[tuple[QImage, float]] = []  # each person's thumbnail and its opacity
        self.setToolTip("The faces are blurred, so that you answer from memory." if blurred else "")

    def show_posterior(self, posterior: Posterior, opened: OpenGallery) -> None:
        probs, likely = posterior.probs, posterior.shortlist
        people = sorted(best_first(probs)[:: math.ceil(len(probs) / _MAX_TILES)])
        opacities = np.where(likely, 0.25 + 0.75 * np.sqrt(probs / probs.max()), 0.06)
        self.tiles = [(opened.thumbnail(person, self._detail), opacities[person]) for person in people]
        self.setAccessibleName(f"{likely.sum():,} of {len(probs):,} still likely")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, line = len(self.tiles), self.fontMetrics().height() + 10

        def tile_height(columns: int) -> float:
            return min(self.width() / columns / ASPECT, (self.height() - line) / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=tile_height)
        height = min(tile_height(columns), _MAX_TILE_HEIGHT)
        width, grid_height = ASPECT * height, math.ceil(count / columns) * height
        with QPainter(self) as painter:
            painter.translate((self.width() - columns * width) / 2, (self.height() - line - grid_height) / 2)
            painter.setPen(colour("muted"))
            caption = QRectF((columns * width - self.width()) / 2, grid_height, self.width(), line)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, self.accessibleName())
            for number, (thumbnail, opacity) in enumerate(self.tiles):
                painter.setOpacity(opacity)
                area = QRectF(number % columns * width, number // columns * height, width - 2, height - 2)
                draw_portrait(painter, area, thumbnail)
