"""The list of attributes, as live bars."""

import itertools

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.names import naming
from splitface_gui.model.reliability import Doubt
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.explore.rows import LEFT, REASONS, RIGHT, draw_row, row_height, verdict
from splitface_gui.ui.icons import icon
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.theme import colour


def accuracy_text(right: float, guessing: float) -> str:
    """Whole percents, at most 99: rounding up to 100 would claim no mistakes, and the column holds two digits."""
    return " / ".join(str(min(round(100 * share), 99)) for share in (right, guessing))


class Bars(QWidget):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self._explorer = explorer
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
        explorer, height, before = self._explorer, row_height(self.fontMetrics()), self._looks
        face, unpainted, chosen = explorer.evidence, explorer.unpainted, explorer.attribute
        self._looks = {}
        if face:
            marks = unpainted.scores if unpainted else np.full_like(face.scores, -1)
            figures = np.column_stack([face.scores.round(2), face.scores >= 0.5, face.doubts, marks.round(2)]).tolist()
            for attribute, row in zip(face.attributes, figures, strict=True):
                self._looks[attribute] = *row, attribute == chosen, attribute in explorer.workspace.pinned
        for number, (_, name) in enumerate(self._rows):
            if name and (not face or self._looks.get(name) != before.get(name)):
                self.update(0, number * height, self.width(), height)

    def place_of(self, name: str) -> QPoint:
        return QPoint(self.width() // 2, round((self._rows.index(("", name)) + 0.5) * row_height(self.fontMetrics())))

    def _name_at(self, y: float) -> str | None:
        row = int(y // row_height(self.fontMetrics()))
        return self._rows[row][1] if 0 <= row < len(self._rows) else None

    def explanation(self, name: str) -> list[str]:
        explorer, lines = self._explorer, [naming(name).label]
        if not explorer.response:
            return lines
        index, calibration = explorer.response.reader.model.attributes.index(name), explorer.response.reader.calibration
        if face := explorer.evidence:
            lines = [f"{naming(name).label}: {verdict(face, index)} (score {face.scores[index]:.2f})"]
            lines += [REASONS[Doubt(face.doubts[index])]] if face.doubts[index] else []
        if explorer.unpainted:
            lines.append(f"The mark is its score without paint: {explorer.unpainted.scores[index]:.2f}.")
        right, guessing = calibration.committee_accuracy[index], calibration.guessing[index]
        return [
            *lines,
            f"On whole validation faces the weighted committee was {right:.1%} right, and guessing {guessing:.1%}.",
        ]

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
                self._explorer.workspace.toggle_pin(name)
            self._explorer.select(attribute=name)

    def paintEvent(self, event: QPaintEvent) -> None:
        explorer, height = self._explorer, row_height(self.fontMetrics())
        face, unpainted, chosen = explorer.evidence, explorer.unpainted, explorer.attribute
        reader = explorer.response.reader if explorer.response else None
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
                if name and (name in explorer.workspace.pinned or name == self._hovered):
                    pin = icon("pin", "accent" if name in explorer.workspace.pinned else "absent")
                    pin.paint(painter, QRectF(2, box.y() + 2, height - 4, height - 4).toRect())
                if name:
                    draw_row(painter, box.adjusted(height, 0, -2.6 * height, 0), name, face, unpainted)
            painter.setFont(small)
            painter.setPen(colour("muted"))
            for box, heading, name in rows:
                if not name:
                    painter.drawText(box.adjusted(height, 3, 0, 0), LEFT, heading.upper())
                    painter.drawText(box.adjusted(0, 3, -6, 0), RIGHT, "" if box.y() else "% right / guessing")
                elif reader:
                    index, figures = reader.model.attributes.index(name), reader.calibration
                    text = accuracy_text(figures.committee_accuracy[index], figures.guessing[index])
                    painter.drawText(box.adjusted(0, 0, -6, 0), RIGHT, text)
