"""A small table of attributes with bars, which several tools fill."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.names import naming
from splitface_gui.ui.explore.rows import LEFT, draw_bar, row_height
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


class Cell(NamedTuple):
    text: str
    score: float | None = None  # with none, there is no bar
    reliable: bool = True
    was: float | None = None
    ink: str = "text"


class Grid(QWidget):
    """It shows as many rows as fit. Clicking one chooses its attribute."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._header = session, list[str]()
        self.rows: dict[str, list[Cell]] = {}

    def show_rows(self, header: list[str], rows: dict[str, list[Cell]]) -> None:
        self._header, self.rows = header, rows
        self.update()

    def place_of(self, name: str) -> QPoint:
        return QPoint(20, round((list(self.rows).index(name) + 1.5) * row_height(self.fontMetrics())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = int(event.position().y() // row_height(self.fontMetrics())) - 1
        if 0 <= number < len(self.rows):
            self._session.select(attribute=list(self.rows)[number])

    def paintEvent(self, event: QPaintEvent) -> None:
        height, metrics = row_height(self.fontMetrics()), self.fontMetrics()
        left = 6.5 * height
        width = (self.width() - left) / max(len(self._header), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("muted"))
            for place, title in enumerate(self._header):
                painter.drawText(QRectF(left + place * width, 0, width, height), LEFT, title)
            for number, (name, cells) in enumerate(list(self.rows.items())[: self.height() // height - 1], 1):
                line = QRectF(0, number * height, self.width(), height)
                if name == self._session.attribute:
                    painter.fillRect(line, colour("selected"))
                painter.setPen(colour("text"))
                painter.drawText(
                    line.adjusted(4, 0, 0, 0),
                    LEFT,
                    metrics.elidedText(naming(name).label, Qt.TextElideMode.ElideRight, int(left) - 8),
                )
                for place, cell in enumerate(cells):
                    box = QRectF(left + place * width, line.y(), width, height)
                    if cell.score is not None:
                        length = width - metrics.horizontalAdvance(cell.text) - height
                        draw_bar(
                            painter,
                            QRectF(box.x(), box.center().y() - 0.2 * height, length, 0.4 * height),
                            cell.score,
                            cell.reliable,
                            cell.was,
                        )
                        box.setLeft(box.x() + length + 6)
                    painter.setPen(colour(cell.ink))
                    painter.drawText(box, LEFT, cell.text)
