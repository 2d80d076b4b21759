"""The list of attributes, as live bars."""

import itertools

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.names import naming
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.explore.rows import LEFT, RIGHT, draw_row, row_height
from splitface_gui.ui.icons import icon
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


def accuracy_text(right: float, guessing: float) -> str:
    """Whole percents, at most 99: rounding up to 100 would claim no mistakes, and the column holds two digits."""
    return " / ".join(str(min(round(100 * share), 99)) for share in (right, guessing))


class Bars(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: list[str] = []
        self._rows: list[tuple[str, str | None]] = []  # a heading with no name, or a name
        self._hovered: str | None = None
        self._looks: dict[str, tuple[object, ...]] = {}
        self.setMouseTracking(True)
        self.setAccessibleName("Attributes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_names(self, names: list[str], grouped: bool) -> None:
        self.names, self._rows = names, []
        for group, members in itertools.groupby(names, lambda name: naming(name).group if grouped else "Attributes"):
            self._rows += [(group, None), *(("", name) for name in members)]
        self.setMinimumHeight(row_height(self.fontMetrics()) * len(self._rows) + 4)
        self._looks = {}
        self.update()

    def update_changed(self) -> None:
        """Only the rows that would look different, which on video are few."""
        session, height, before = self._session, row_height(self.fontMetrics()), self._looks
        face, unpainted, chosen = session.evidence, session.unpainted, session.attribute
        self._looks = {}
        for view in (AttributeView(face, name) for name in self.names) if face else ():
            was = round(AttributeView(unpainted, view.name).score, 2) if unpainted else None
            pinned = view.name in session.selection.pinned
            self._looks[view.name] = round(view.score, 2), view.verdict, was, view.name == chosen, pinned
        for number, (_, name) in enumerate(self._rows):
            if name and (not face or self._looks.get(name) != before.get(name)):
                self.update(0, number * height, self.width(), height)

    def place_of(self, name: str) -> QPoint:
        return QPoint(self.width() // 2, round((self._rows.index(("", name)) + 0.5) * row_height(self.fontMetrics())))

    def _name_at(self, y: float) -> str | None:
        row = int(y // row_height(self.fontMetrics()))
        return self._rows[row][1] if 0 <= row < len(self._rows) else None

    def explanation(self, name: str) -> list[str]:
        if not (face := self._session.evidence):
            return [naming(name).label]
        view = AttributeView(face, name)
        lines = [f"{view.label}: {view.verdict} (score {view.score:.2f})", view.reason]
        if unpainted := self._session.unpainted:
            lines.append(f"The mark is its score without paint: {AttributeView(unpainted, name).score:.2f}.")
        lines.append("On whole validation faces it was {:.1%} right, and guessing {:.1%}.".format(*view.accuracy))
        return list(filter(None, lines))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            name = self._name_at(event.y())
            QToolTip.showText(event.globalPos(), tooltip(*self.explanation(name)) if name else "", self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._name_at(event.position().y())
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._name_at(event.position().y()):
            if event.position().x() < row_height(self.fontMetrics()):
                self._session.workspace.toggle_pin(name)
            self._session.select(attribute=name)

    def paintEvent(self, event: QPaintEvent) -> None:
        session, height = self._session, row_height(self.fontMetrics())
        face, unpainted, chosen = session.evidence, session.unpainted, session.attribute
        small, region = self.font(), event.region()
        small.setPointSizeF(0.82 * small.pointSizeF())
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rows = [(QRectF(0, n * height, self.width(), height), *row) for n, row in enumerate(self._rows)]
            rows = [row for row in rows if region.intersects(row[0].toRect())]
            for box, _, name in rows:
                if name and name in (chosen, self._hovered):
                    painter.fillRect(box, colour("selected" if name == chosen else "window"))
                if name and (name in session.selection.pinned or name == self._hovered):
                    pin = icon("pin", "accent" if name in session.selection.pinned else "absent")
                    pin.paint(painter, QRectF(2, box.y() + 2, height - 4, height - 4).toRect())
                if name:
                    draw_row(painter, box.adjusted(height, 0, -2.6 * height, 0), name, face, unpainted)
            painter.setFont(small)
            painter.setPen(colour("muted"))
            for box, heading, name in rows:
                if not name:
                    painter.drawText(box.adjusted(height, 3, 0, 0), LEFT, heading.upper())
                    painter.drawText(box.adjusted(0, 3, -6, 0), RIGHT, "" if box.y() else "% right / guessing")
                elif face:
                    painter.drawText(
                        box.adjusted(0, 0, -6, 0), RIGHT, accuracy_text(*AttributeView(face, name).accuracy)
                    )
