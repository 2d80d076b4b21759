"""The split face: a tile for each predictor, with its pixels, its map and its vote."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from splitface_gui.analysis.predictor_names import as_seen, plain_name
from splitface_gui.analysis.view import Voter
from splitface_gui.drawing.tiles import GRID, TILES, Tiles
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.ui.explore.draw.shapes import draw_box, draw_words
from splitface_gui.ui.pictures import to_rect
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.snapshot import Snapshot

_FADED = 0.13  # the opacity of a dropped segment's pixels
_MAGNIFIED = {"EP": 1.9, "NS": 2.2}  # at the scale of the others, these would be too small to see
_HEAD, _NECK, _SHOULDERS = (39, 38, 139, 186), (69, 170, 109, 212), (22, 196, 156, 260)  # in the aligned frame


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
        for name, cell in self.cells(area, unit).items():
            small = min(0.92 * unit, cell.width() / 6.2, cell.height() / 7.5)
            draw_box(painter, cell, "panel", 0.45 * unit, "accent" if name == pointed else "")
            inner = cell.adjusted(0.3 * small, 0.35 * small, -0.3 * small, -0.2 * small)
            stage = inner.adjusted(0, 0, 0, -2.35 * small)
            title, vote = (QRectF(inner.x(), stage.bottom() + y * small, inner.width(), small) for y in (0.2, 1.3))
            absence = self._absences.get(name)
            ink = "text" if self._view and not absence else "muted"
            draw_words(painter, title, plain_name(name, self._mirrored), ink, small, "centre")
            self._draw_pixels(painter, name, stage, brightness[name])
            if absence:
                draw_words(painter, stage, absence, "muted", small, "centre", bold=True)
                draw_words(painter, vote, "no vote", "muted", 0.9 * small, "centre")
            elif self._view:
                draw_lean(painter, vote.adjusted(0.2 * small, 0, -0.2 * small, 0), self._view.voters[name], small)

    def _draw_pixels(self, painter: QPainter, name: str, stage: QRectF, brightness: float) -> None:
        """The crop lies where it belongs on a plain silhouette, so no pixel shows that the predictor does not get."""
        whole = to_rect(FULL_BOX)
        scale = min(stage.width() / whole.width(), stage.height() / whole.height())

        def placed(box: tuple[int, ...]) -> QRectF:
            offset = (to_rect(box).center() - whole.center()) * scale
            rect = QRectF(QPointF(), to_rect(box).size() * scale)
            rect.moveCenter(stage.center() + QPointF(-offset.x() if self._mirrored else offset.x(), offset.y()))
            return rect

        painter.save()
        painter.setClipRect(placed(FULL_BOX))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("hover"))
        for box in (_HEAD, _NECK, _SHOULDERS):
            painter.drawEllipse(placed(box))
        painter.restore()
        if self._view:
            rect = placed(self._view.voters[name].box)
            if name in _MAGNIFIED:
                centre = rect.center()
                rect.setSize(rect.size() * min(_MAGNIFIED[name], stage.width() / rect.width()))
                rect.moveCenter(centre)
            painter.setOpacity(_FADED + (1 - _FADED) * brightness)
            painter.drawImage(
                rect.topLeft().toPoint(), self.picture(name, rect.size(), painter.device().devicePixelRatioF())
            )
            painter.setOpacity(1)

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


def draw_lean(painter: QPainter, box: QRectF, voter: Voter, unit: float) -> None:
    """A bar from the middle, rightwards for yes and leftwards for no. It is grey if the committee ignores it."""
    lean = math.tanh(voter.odds / 2)  # 2 * probability - 1
    side = "yes" if lean >= 0 else "no"
    track = QRectF(box.x(), box.center().y() - 0.24 * unit, box.width(), 0.48 * unit)
    reach = math.copysign(max(abs(lean) * box.width() / 2, 2), lean)
    half = QRectF(track.center().x(), track.y(), math.copysign(box.width() / 2, lean), track.height()).normalized()
    draw_box(painter, half, "line", 0.15 * unit)
    bar = QRectF(track.center().x(), track.y(), reach, track.height()).normalized()
    draw_box(painter, bar, side if voter.weight else "absent", 0.15 * unit)
    words = (
        box.adjusted(0, 0, -box.width() / 2 - 0.3 * unit, 0)
        if lean >= 0
        else box.adjusted(box.width() / 2 + 0.3 * unit, 0, 0, 0)
    )
    draw_words(painter, words, side, side if voter.weight else "muted", 0.9 * unit, "right" if lean >= 0 else "left")
