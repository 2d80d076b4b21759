"""Every predictor's score for every attribute, laid out as SPLITFACE Fig. 3."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.attributes import record_of
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.predictor_names import REGIONS
from splitface_gui.analysis.view import STANDINGS, AttributeView
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.ui.explore.rows import LEFT, RIGHT
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.layout import column
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


class Cells(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.names = session, list[str]()
        self._face: Evidence | None = None
        self.setMouseTracking(True)

    def show_face(self, face: Evidence) -> None:
        self._face, self.names = face, self._session.attributes
        line = self.fontMetrics().height()
        self.setMinimumSize(round((0.9 * len(self.names) + 14) * line), 18 * line)
        self.update()

    def _area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(9 * line, 4 * line, -3.5 * line, -line)

    def cell(self, row: int, place: int) -> QRectF:
        area = self._area()
        width, height = area.width() / len(self.names), area.height() / len(PREDICTORS)
        return QRectF(area.x() + place * width, area.y() + row * height, width - 1, height - 1)

    def _at(self, point: QPointF) -> tuple[int, str] | None:
        area = self._area()
        row, place = (
            (point.y() - area.y()) / area.height() * len(PREDICTORS),
            (point.x() - area.x()) / area.width() * len(self.names),
        )
        return (
            (int(row), self.names[int(place)]) if 0 <= row < len(PREDICTORS) and 0 <= place < len(self.names) else None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if hit := self._at(event.position()):
            self._session.select(heatmap=PREDICTORS[hit[0]], attribute=hit[1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self._at(event.position())
        self._session.point_at(PREDICTORS[hit[0]] if hit and PREDICTORS[hit[0]] in SEGMENTS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (face := self._face) and (hit := self._at(QPointF(event.pos()))):
            voter = AttributeView(face, hit[1]).voters[PREDICTORS[hit[0]]]
            score = voter.standing if voter.standing in STANDINGS[2:] else f"{voter.score:.2f}"
            rank = f"{record_of(hit[1]).label}: {score}, rank {voter.rank}"
            QToolTip.showText(event.globalPos(), tooltip(f"{REGIONS[voter.name]} ({voter.name})", rank), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (face := self._face) or not self.names:
            return
        alive, font, workspace = active(face.visible), self.font(), self._session.workspace
        font.setPointSizeF(0.75 * font.pointSizeF())
        with QPainter(self) as painter:
            painter.setFont(font)
            for place, name in enumerate(self.names):
                top = self.cell(0, place)
                for voter in AttributeView(face, name).voters.values():
                    ink = colour("yes" if voter.lean >= 0 else "no", int(20 + 205 * abs(voter.lean)))
                    usable = voter.standing in STANDINGS[:2]
                    painter.fillRect(self.cell(PREDICTORS.index(voter.name), place), ink if usable else colour("hover"))
                painter.save()
                painter.setPen(colour("text" if name == self._session.attribute else "muted"))
                painter.translate(top.center().x(), top.top() - 4)
                painter.rotate(-42)
                painter.drawText(QRectF(0, -10, 200, 20), LEFT, record_of(name).label)
                painter.restore()
            for row, name in enumerate(PREDICTORS):
                painter.setPen(colour("text" if alive[row] else "absent"))
                painter.drawText(
                    QRectF(0, self.cell(row, 0).center().y() - 10, self._area().x() - 5, 20),
                    RIGHT,
                    f"{REGIONS[name]} ({name})",
                )
            painter.setPen(colour("muted"))
            key = "Orange: yes. Blue: no. Grey: no vote. Click a cell for its map."
            painter.drawText(self.rect().adjusted(int(self._area().x()), 0, 0, 0), Qt.AlignmentFlag.AlignBottom, key)
            if workspace.selection.heatmap in PREDICTORS and self._session.attribute in self.names:
                painter.setPen(QPen(colour("text"), 2))
                painter.drawRect(
                    self.cell(PREDICTORS.index(workspace.selection.heatmap), self.names.index(self._session.attribute))
                )


class Matrix(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cells = Cells(session)
        self.set_content(column(self.cells, margin=3))

    def show_face(self, view: AttributeView) -> None:
        self.cells.show_face(view.evidence)
