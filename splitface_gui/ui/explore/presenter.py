"""The score line and a few answers, large enough for the back of a room."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.ui.explore.figure import type_of
from splitface_gui.ui.explore.rows import CAVEAT, draw_table, draw_words
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


class Presenter(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: list[str] = []
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        """A row that stays on show keeps its place, and on playing video none changes unless the user asks."""
        session = self._session
        if scores := session.comparison if self.isVisible() else None:
            kept = self.names if session.playing else []
            wanted = scores.highlights([*session.featured, *kept])
            fresh = iter([name for name in wanted if name not in self.names])
            places = [name if name in wanted else next(fresh, "") for name in self.names]
            self.names = [name for name in (*places, *fresh) if name]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scores = self._session.comparison
        unit = min(self.width() / 29, self.height() / 24)
        page = QRectF(self.rect()).adjusted(unit, unit, -0.6 * unit, -0.4 * unit)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("text"))
            painter.setFont(type_of(1.2 * unit, bold=True))
            painter.drawText(page, Qt.TextFlag.TextWordWrap, scores.headline if scores else "No face")
            if scores:
                painter.setFont(type_of(unit))
                draw_words(
                    painter, QRectF(page.x(), page.y() + 4.4 * unit, page.width(), 1.5 * unit), scores.footnote, "muted"
                )
                names = [name for name in self.names if name in scores.rows]
                draw_table(painter, page.adjusted(0, 6 * unit, 0, -1.5 * unit), scores, names, self._session.attribute)
            painter.setFont(type_of(0.6 * unit))
            draw_words(painter, page.adjusted(0, page.height() - unit, 0, 0), f"{CAVEAT}  Esc leaves.", "muted")
