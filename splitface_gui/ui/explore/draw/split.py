"""The split face: a tile for each predictor, with its pixels, its map and its vote."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from splitface_gui.analysis.predictor_names import as_seen, plain_name
from splitface_gui.drawing.tiles import GRID, TILES, Tiles
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.ui.explore.draw.shapes import draw_box, draw_words
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.snapshot import Snapshot

_FADED = 0.13  # the opacity of a dropped segment's pixels
_MAGNIFIED = {"EP": 1.9, "NS": 2.2}  # at the scale of the others, these would be too small to see
_HEAD, _NECK, _SHOULDERS = (39, 38, 139, 186), (69, 170, 109, 212), (22, 196, 156, 260)  # in the aligned frame


Rect = tuple[float, float, float, float]  # left, top, width, height


class _Places(NamedTuple):
    """Where things go in a tile, from its top left corner."""

    size: tuple[float, float]
    unit: float
    stage: Rect  # the room for the face
    title: Rect
    vote: Rect

    def of_box(self, box: tuple[int, ...], mirrored: bool = False, magnified: float = 1) -> QRectF:
        """The place of a box of the aligned frame, when the whole face fills the stage."""
        x, y, width, height = self.stage
        whole_left, whole_top, whole_right, whole_bottom = FULL_BOX
        scale = min(width / (whole_right - whole_left), height / (whole_bottom - whole_top))
        left, top, right, bottom = box
        across = (-scale if mirrored else scale) * (left + right - whole_left - whole_right) / 2
        down = scale * (top + bottom - whole_top - whole_bottom) / 2
        scale = min(scale * magnified, width / (right - left))
        wide, tall = scale * (right - left), scale * (bottom - top)
        return QRectF(x + (width - wide) / 2 + across, y + (height - tall) / 2 + down, wide, tall)


def _places(size: tuple[float, float], unit: float) -> _Places:
    width, height = size
    unit = min(0.92 * unit, width / 6.2, height / 7.5)
    left, inner, foot = 0.3 * unit, width - 0.6 * unit, height - 2.55 * unit
    stage = left, 0.35 * unit, inner, foot - 0.35 * unit
    vote = left + 0.2 * unit, foot + 1.3 * unit, inner - 0.4 * unit, unit
    return _Places(size, unit, stage, (left, foot + 0.2 * unit, inner, unit), vote)


@functools.lru_cache(maxsize=3 * len(TILES))
def _card(places: _Places, title: str, ink: str, pointed: bool, ratio: float, _theme: int) -> QImage:
    """All of a tile that does not move. The crop goes on a plain silhouette, so no pixel shows that it lacks."""
    card = QImage((QSizeF(*places.size) * ratio).toSize(), QImage.Format.Format_RGB32)
    card.setDevicePixelRatio(ratio)
    card.fill(colour("window"))
    with QPainter(card) as painter:
        draw_box(painter, QRectF(0, 0, *places.size), "panel", 0.5 * places.unit, "accent" if pointed else "")
        draw_words(painter, QRectF(*places.title), title, ink, places.unit, "centre")
        painter.setClipRect(places.of_box(FULL_BOX))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("hover"))
        for box in (_HEAD, _NECK, _SHOULDERS):
            painter.drawEllipse(places.of_box(box))
    return card


class SplitDrawing:
    """The tiles of one snapshot. It keeps their pictures, so that drawing them again costs little."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot
        self._view = snapshot.view if snapshot else None
        self._mirrored = bool(snapshot and snapshot.mirrored)
        self._absences = snapshot.absences if snapshot else {}
        self._tiles = Tiles(self._view) if self._view else None
        self._pictures: dict[tuple[str, int, int], QImage] = {}

    def cells(self, area: QRectF, unit: float) -> dict[str, QRectF]:
        """Each predictor's place. A model that has no segments has just one tile."""
        if self._view and not self._view.has_segments:
            return {"FULL": area}
        gap = 0.35 * unit
        width, height = (area.width() + gap) / len(GRID[0]), (area.height() + gap) / len(GRID)
        return {
            as_seen(name, self._mirrored): QRectF(
                QRectF(area.x() + column * width, area.y() + row * height, width - gap, height - gap).toRect()
            )
            for row, names in enumerate(GRID)
            for column, name in enumerate(names)
        }

    @property
    def voting(self) -> dict[str, float]:
        """For each tile, 1 if its predictor can vote and 0 if not."""
        return {name: float(name not in self._absences) for name in TILES}

    def draw(
        self,
        painter: QPainter,
        area: QRectF,
        unit: float,
        brightness: Mapping[str, float] | None = None,
        pointed: str | None = None,
    ) -> None:
        """`brightness` takes the place of `voting` while tiles fade."""
        brightness = brightness or self.voting
        ratio, theme = painter.device().devicePixelRatioF(), colour("panel").rgb()
        for name, cell in self.cells(area, unit).items():
            places = _places(cell.size().toTuple(), unit)
            absence = self._absences.get(name)
            title = plain_name(name, self._mirrored), "text" if self._view and not absence else "muted"
            painter.save()
            painter.translate(cell.topLeft())
            painter.drawImage(0, 0, _card(places, *title, name == pointed, ratio, theme))
            if self._view:
                voter = self._view.voters[name]
                place = places.of_box(voter.box, self._mirrored, _MAGNIFIED.get(name, 1))
                painter.setOpacity(_FADED + (1 - _FADED) * brightness[name])
                painter.drawImage(place.topLeft().toPoint(), self.picture(name, place.size(), ratio))
                painter.setOpacity(1)
                if absence:
                    draw_words(painter, QRectF(*places.stage), absence, "muted", places.unit, "centre", bold=True)
                    draw_words(painter, QRectF(*places.vote), "no vote", "muted", 0.9 * places.unit, "centre")
                else:
                    lean = round(math.tanh(voter.odds / 2), 2)  # 2 * probability - 1
                    bar = _lean_bar(places, lean, voter.odds >= 0, voter.weight > 0, ratio, theme)
                    painter.drawImage(round(places.vote[0]), round(places.vote[1]), bar)
            painter.restore()

    def picture(self, name: str, size: QSizeF, ratio: float, heat: np.ndarray | None = None) -> QImage:
        """One predictor's crop under its CAM, or under another map of the aligned frame."""
        assert self._tiles
        width, height = (max(1, round(side * ratio)) for side in size.toTuple())
        if (name, width, height) not in self._pictures:
            packed = self._tiles.picture(name, (width, height), heat)
            packed = np.ascontiguousarray(packed[:, ::-1]) if self._mirrored else packed
            picture = QImage(packed.data, width, height, QImage.Format.Format_RGB32)
            picture.setDevicePixelRatio(ratio)
            self._pictures[name, width, height] = picture
        return self._pictures[name, width, height]


@functools.lru_cache(maxsize=256)
def _lean_bar(places: _Places, lean: float, yes: bool, counts: bool, ratio: float, _theme: int) -> QImage:
    """A bar from the middle, rightwards for yes and leftwards for no. It is grey if the committee ignores it."""
    unit, side, sign = places.unit, "yes" if yes else "no", 1 if yes else -1
    _, _, width, height = places.vote
    image = QImage((QSizeF(width, 1.1 * height) * ratio).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(colour("panel"))
    with QPainter(image) as painter:
        for length, ink in ((width / 2, "line"), (max(abs(lean) * width / 2, 2), side if counts else "absent")):
            bar = QRectF(width / 2, height / 2 - 0.24 * unit, sign * length, 0.48 * unit)
            draw_box(painter, bar.normalized(), ink, 0.15 * unit)
        words = QRectF(0 if yes else width / 2 + 0.3 * unit, 0, width / 2 - 0.3 * unit, height)
        draw_words(painter, words, side, side if counts else "muted", 0.9 * unit, "right" if yes else "left")
    return image
