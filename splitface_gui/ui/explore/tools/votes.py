"""Who voted: each region's vote and weight on a diagram of the face, and why the others dropped out."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.predictor_names import REGIONS
from splitface_gui.analysis.view import AttributeView, Voter
from splitface_gui.choices import COMMITTEES
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.ui.controls import Selector
from splitface_gui.ui.explore.rows import RIGHT, draw_words
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label, tooltip
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.pictures import to_rect
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session

# Boxes overlap, so each has a dot on the side of the face that it covers: halves outside, and larger ones further in.
# fmt: off
_DOTS = {
    "UL12": (34, 58), "U12": (89, 34), "UR12": (144, 58), "UL34": (57, 82), "U34": (89, 68), "UR34": (121, 82),
    "L12": (20, 126), "L34": (54, 138), "EP": (89, 106), "NS": (89, 136), "R12": (158, 126), "R34": (124, 138),
    "B34": (89, 168), "B12": (89, 198), "FULL": (-34, 70), "GP": (-34, 160),
}
# fmt: on
_DIAGRAM = QRectF(-72, 12, 252, 208)  # in the aligned frame
_COLUMN = 19  # the least width of the list's columns, in lines of text


def _face_outline() -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(89, 116), 62, 78)
    for x in (66, 112):
        path.addEllipse(QPointF(x, 110), 8, 3.5)
    path.moveTo(72, 154)
    path.quadTo(89, 160, 106, 154)
    return path


class VotePicture(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view: AttributeView | None = None
        self.voters: list[Voter] = []
        self.setMouseTracking(True)
        session.pointed.connect(self.update)

    def show_face(self, view: AttributeView) -> None:
        self._view = view
        self.voters = sorted(
            (each for each in view.voters.values() if each.standing != "pruned"), key=lambda v: -v.weight
        )
        self._fit()
        self.update()

    def words(self, voter: Voter) -> str:
        if voter.weight:
            return f"{'yes' if voter.lean >= 0 else 'no'}, weight {max(voter.weight, 0.01):.0%}"
        if voter.name in self._session.paint.dropped:
            return "switched off"
        return self._view.loss_of(voter) if self._view and voter.standing == "dropped" else "not asked"

    def _diagram(self) -> QRectF:
        height = min(self.height(), 0.3 * self.width(), 12 * self.fontMetrics().height())
        return QRectF(0, 0, height * _DIAGRAM.width() / _DIAGRAM.height(), height)

    def _transform(self) -> QTransform:
        """A camera is mirrored here as in the picture. The two dots that stand for all of the face stay put."""
        scale = self._diagram().height() / _DIAGRAM.height()
        return QTransform.fromScale(scale, scale).translate(-_DIAGRAM.x(), -_DIAGRAM.y())

    def dot(self, name: str) -> QPointF:
        x, y = _DOTS[name]
        return self._transform().map(QPointF(178 - x if self._session.mirrored and name in SEGMENTS else x, y))

    def _shape(self) -> tuple[int, int]:
        """The list's columns and rows."""
        columns = min(max(1, int(0.72 * self.width() / (_COLUMN * self.fontMetrics().height()))), 2)
        return columns, max(1, math.ceil(len(self.voters) / columns))

    def _fit(self) -> None:
        self.setMinimumHeight(self._shape()[1] * (self.fontMetrics().height() + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _line(self, place: int) -> QRectF:
        columns, rows = self._shape()
        unit = self.fontMetrics().height()
        left = self._diagram().width() + unit
        width = min((self.width() - left) / columns, 1.3 * _COLUMN * unit)
        height = min(self.height() / rows, 1.8 * unit)
        return QRectF(left + place // rows * width, place % rows * height, width - unit, height)

    def _voter_at(self, point: QPointF) -> Voter | None:
        reach = self._diagram().height() / 9
        for place, voter in enumerate(self.voters):
            if self._line(place).contains(point) or (self.dot(voter.name) - point).manhattanLength() < reach:
                return voter
        return None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (voter := self._voter_at(QPointF(event.pos()))):
            lines = [f"{REGIONS[voter.name]} ({voter.name}): {self.words(voter)}"]
            lines += [f"Its score is {voter.score:.2f}."] * (voter.standing != "dropped")
            lines.append(f"Alone, it is {voter.accuracy:.1%} right on whole faces: rank {voter.rank}.")
            QToolTip.showText(
                event.globalPos(), tooltip(*lines, *["Click to switch it off or on."] * (voter.name in SEGMENTS))
            )
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        voter = self._voter_at(event.position())
        self._session.point_at(voter.name if voter and voter.name in SEGMENTS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (voter := self._voter_at(event.position())) and voter.name in SEGMENTS:
            self._session.workspace.toggle_segment(voter.name)

    def _draw_dot(self, painter: QPainter, centre: QPointF, voter: Voter, radius: float) -> None:
        if voter.weight:
            painter.setPen(QPen(colour("panel"), 1))
            painter.setBrush(colour("yes" if voter.lean >= 0 else "no"))
            painter.drawEllipse(centre, radius, radius)
            return
        painter.setPen(QPen(colour("absent"), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if voter.standing != "dropped":
            painter.drawEllipse(centre, 3, 3)
        for corner in (QPointF(3.5, 3.5), QPointF(3.5, -3.5)) if voter.standing == "dropped" else ():
            painter.drawLine(centre - corner, centre + corner)

    def paintEvent(self, event: QPaintEvent) -> None:
        transform = self._transform()
        unit = self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour("absent"), 1.2))
            painter.drawPath(transform.map(_face_outline()))
            for place, voter in enumerate(self.voters):
                line = self._line(place)
                if voter.name == self._session.highlight:
                    left, top, right, bottom = voter.box
                    box = (178 - right, top, 178 - left, bottom) if self._session.mirrored else voter.box
                    painter.fillRect(transform.mapRect(to_rect(box)), colour("accent", 45))
                    painter.fillRect(line, colour("selected"))
                radius = transform.m11() * min(4 + 42 * math.sqrt(voter.weight), 30)  # its area is its weight
                self._draw_dot(painter, self.dot(voter.name), voter, radius)
                self._draw_dot(painter, QPointF(line.x() + unit / 2, line.center().y()), voter, unit / 3)
                words = self.words(voter)
                ink = "text" if voter.weight else "muted"
                draw_words(painter, line, words, ink, RIGHT)
                room = line.adjusted(1.2 * unit, 0, -painter.fontMetrics().horizontalAdvance(words) - 4, 0)
                name = f"{REGIONS[voter.name]} ({voter.name})"
                fits = painter.fontMetrics().horizontalAdvance(name) <= room.width()
                draw_words(painter, room, name if fits else REGIONS[voter.name], ink)
                if voter.name not in SEGMENTS:
                    below = QRectF(0, self.dot(voter.name).y() + radius, 2 * self.dot(voter.name).x(), unit)
                    draw_words(
                        painter,
                        below,
                        "whole" if voter.name == "FULL" else "parts",
                        "muted",
                        Qt.AlignmentFlag.AlignCenter,
                    )


class Votes(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title = label(role="heading", wrap=True)
        self.committee = Selector("How the votes are counted", COMMITTEES, lambda name: session.select(committee=name))
        self.picture = VotePicture(session)
        header = row(self.title, self.committee, grows=self.title)
        self.set_content(column(header, self.picture, grows=self.picture, margin=6, spacing=4))

    def show_face(self, view: AttributeView) -> None:
        voted = sum(voter.weight > 0 for voter in view.voters.values() if voter.name in SEGMENTS)
        tally = f"{voted} of {len(SEGMENTS)} regions voted. A dot's size is its weight."
        self.title.setText(f"{view.label}: {view.verdict}. {view.reason if not view.reliable else tally}")
        self.committee.show_choice(view.evidence.committee)
        self.picture.show_face(view)
