"""Each predictor's crop with its own map, in a row."""

import cv2
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import ALL_VOTERS, activation_map, predictor_box, stretched
from splitface_gui.drawing.colours import coloured
from splitface_gui.face.affine import size_of
from splitface_gui.face.segments import DESCRIPTIONS, SEGMENTS
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import GP, PREDICTORS
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour

_WHOLE = {"FULL": "the whole face", "GP": "the whole face and the visible segments together"}


def standing(face: Evidence, attribute: int, row: int) -> str:
    """Voted, unused, pruned or dropped."""
    if not active(face.visible)[row]:
        return "dropped"
    return "voted" if face.shares[row, attribute] else "unused" if face.calibration.kept[row, attribute] else "pruned"


def describe_predictor(row: int) -> str:
    return f"{PREDICTORS[row]}: {(DESCRIPTIONS | _WHOLE)[PREDICTORS[row]]}"


class VoterStrip(QWidget):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self._explorer = explorer
        self._face: Evidence | None = None
        self._attribute, self.rows = 0, list[int]()
        self.setMouseTracking(True)

    def show_face(self, face: Evidence, attribute: int, rows: list[int]) -> None:
        self._face, self._attribute, self.rows = face, attribute, rows
        self.setFixedHeight(round(4.4 * self.fontMetrics().height()))
        self.update()

    def place_of(self, predictor: str) -> QPoint:
        return self._card(self.rows.index(PREDICTORS.index(predictor))).center().toPoint()

    def _card(self, place: int) -> QRectF:
        width = self.width() / len(PREDICTORS)
        return QRectF(place * width, 0, width, self.height()).adjusted(2, 2, -2, 0)

    def _row_at(self, x: float) -> int:
        return self.rows[min(max(int(x * len(self.rows) / self.width()), 0), len(self.rows) - 1)]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (face := self._face):
            row, index = self._row_at(event.x()), self._attribute
            state, figures = standing(face, index, row), face.calibration
            lines = [
                describe_predictor(row),
                f"It has {face.shares[row, index]:.0%} of the vote."
                if state == "voted"
                else f"It is {state}, and has no vote.",
                f"Rank {figures.ranks[row, index] + 1}: {figures.accuracy[row, index]:.1%} right on validation faces.",
                "Click for its map. Right-click a segment to drop it.",
            ]
            QToolTip.showText(event.globalPos(), tooltip(*lines), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = PREDICTORS[self._row_at(event.position().x())]
        self._explorer.point_at(name if name in SEGMENTS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._explorer.point_at()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        name, workspace = PREDICTORS[self._row_at(event.position().x())], self._explorer.workspace
        if event.button() == Qt.MouseButton.LeftButton:
            self._explorer.select(heatmap=ALL_VOTERS if workspace.heatmap == name else name)
        elif name in SEGMENTS:
            workspace.toggle_segment(name)
            self._explorer.edited()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (face := self._face):
            return
        settings, font = self._explorer.settings, self.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            for place, row in enumerate(self.rows):
                card, voted = self._card(place), standing(face, self._attribute, row) == "voted"
                room = card.adjusted(0, 0, 0, -painter.fontMetrics().height() - 1)
                left, top, right, bottom = predictor_box(face, row).tolist()
                scale = min(room.width() / (right - left), room.height() / (bottom - top))
                box = QRectF(0, 0, scale * (right - left), scale * (bottom - top))
                box.moveCenter(room.center())
                size = (max(1, round(side * self.devicePixelRatioF())) for side in (box.width(), box.height()))
                crop = cv2.resize(face.image[top:bottom, left:right], tuple(size), interpolation=cv2.INTER_AREA)
                painter.setOpacity(1 if voted else 0.3)
                painter.drawImage(box, to_qimage(crop))
                if (
                    row != GP
                    and settings.show_heatmap
                    and (grid := activation_map(face, self._attribute, row)) is not None
                ):
                    painter.setOpacity(painter.opacity() * settings.heatmap_opacity / 100)
                    painter.drawImage(box, to_qimage(coloured(stretched(face, row, grid, size_of(crop)))))
                painter.setOpacity(1)
                if PREDICTORS[row] == self._explorer.workspace.heatmap:
                    painter.setPen(QPen(colour("accent"), 2))
                    painter.drawRoundedRect(room, 3, 3)
                painter.setPen(colour("text" if voted else "muted"))
                painter.drawText(card, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, PREDICTORS[row])
