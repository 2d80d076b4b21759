"""Each predictor's crop with its own map, in a row."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.view import AttributeView, Voter
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.drawing.colours import coloured
from splitface_gui.face.segments import DESCRIPTIONS, SEGMENTS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session

_WHOLE = {"FULL": "the whole face", "GP": "the whole face and the visible segments together"}


def describe_predictor(name: str) -> str:
    return f"{name}: {(DESCRIPTIONS | _WHOLE)[name]}"


class VoterStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view: AttributeView | None = None
        self.voters: list[Voter] = []
        self.setMouseTracking(True)

    def show_face(self, view: AttributeView) -> None:
        self._view = view
        self.voters = list(view.voters.values())
        self.setFixedHeight(round(4.4 * self.fontMetrics().height()))
        self.update()

    def place_of(self, predictor: str) -> QPoint:
        return self._card([voter.name for voter in self.voters].index(predictor)).center().toPoint()

    def _card(self, place: int) -> QRectF:
        width = self.width() / len(PREDICTORS)
        return QRectF(place * width, 0, width, self.height()).adjusted(2, 2, -2, 0)

    def _voter_at(self, x: float) -> Voter:
        return self.voters[min(max(int(x * len(self.voters) / self.width()), 0), len(self.voters) - 1)]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.voters:
            voter = self._voter_at(event.x())
            lines = [
                describe_predictor(voter.name),
                f"It has {voter.share:.0%} of the vote."
                if voter.share
                else f"It is {voter.standing}, and has no vote.",
                f"Rank {voter.rank}: {voter.accuracy:.1%} right on validation faces.",
                "Click for its map. Right-click a segment to drop it.",
            ]
            QToolTip.showText(event.globalPos(), tooltip(*lines), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = self._voter_at(event.position().x()).name
        self._session.point_at(name if name in SEGMENTS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        name, workspace = self._voter_at(event.position().x()).name, self._session.workspace
        if event.button() == Qt.MouseButton.LeftButton:
            self._session.select(heatmap=ALL_VOTERS if workspace.selection.heatmap == name else name)
        elif name in SEGMENTS:
            workspace.toggle_segment(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (view := self._view):
            return
        settings, font = self._session.settings, self.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            for place, voter in enumerate(self.voters):
                card, voted = self._card(place), voter.share > 0
                room = card.adjusted(0, 0, 0, -painter.fontMetrics().height() - 1)
                left, top, right, bottom = voter.box
                scale = min(room.width() / (right - left), room.height() / (bottom - top))
                box = QRectF(0, 0, scale * (right - left), scale * (bottom - top))
                box.moveCenter(room.center())
                painter.setOpacity(1 if voted else 0.3)
                painter.drawImage(box, to_qimage(view.evidence.image[top:bottom, left:right]))
                if settings.show_heatmap and (heat := view.heatmap(voter.name)) is not None:
                    painter.setOpacity(painter.opacity() * settings.heatmap_opacity / 100)
                    painter.drawImage(box, to_qimage(coloured(heat[top:bottom, left:right])))
                painter.setOpacity(1)
                if voter.name == self._session.selection.heatmap:
                    painter.setPen(QPen(colour("accent"), 2))
                    painter.drawRoundedRect(room, 3, 3)
                painter.setPen(colour("text" if voted else "muted"))
                painter.drawText(card, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, voter.name)
