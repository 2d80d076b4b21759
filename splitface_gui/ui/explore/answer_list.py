"""The rows of answers. A click chooses the one whose vote and maps are on show."""

import functools
import time

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from splitface_gui.analysis.attributes import TAUGHT
from splitface_gui.analysis.comparison import Row
from splitface_gui.drawing.answer_rows import (
    FOLDED,
    Layout,
    Section,
    lay_out_highlights,
    lay_out_rows,
    row_in_full,
    section_of,
)
from splitface_gui.ui.explore.draw.shapes import draw_layout, draw_words, unit_of
from splitface_gui.ui.labels import tooltip
from splitface_gui.workspace.answer_order import AnswerOrder
from splitface_gui.workspace.session import Session


class AnswerList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.query = ""
        self.room = 0  # the height that shows without scrolling
        self.rows: list[Row] = []  # in the order of the list, with the folded ones
        self.shown = Layout(0)
        self.message = ""  # in place of the rows
        self._folded = set(FOLDED)
        self._order = AnswerOrder()
        self._pointer: float | None = None  # its height in the widget
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Answers")

    def refresh(self) -> None:
        session, comparison, unit = self._session, self._session.comparison, unit_of(self)
        rows = [] if not comparison else comparison.search(self.query) if self.query.strip() else comparison.rows
        wanted = {row.topic: section_of(row) for row in rows}
        self._order.update(wanted, time.monotonic(), session.playing and not session.demo, self._pointer is not None)
        self.rows = sorted(rows, key=lambda row: list(Section).index(self._order.sections[row.topic]))
        pointed = self._target_at(self._pointer)
        width, sections, pinned = self.width() / unit, self._order.sections, session.selection.pinned
        chosen = session.snapshot.attribute if session.snapshot else None
        if session.presenting:
            shown = lay_out_highlights(rows, width, self.room / unit, sections, chosen, pinned)
        else:
            folded = None if self.query.strip() else self._folded
            topic = pointed.topic if isinstance(pointed, Row) else None
            shown = lay_out_rows(rows, width, sections, folded, chosen, pinned, topic)
        message = "" if rows or not session.response else "No face to read."
        if comparison and not rows:
            message = f"No attribute matches “{self.query.strip()}”."
        if (shown.shapes, message) != (self.shown.shapes, self.message):
            self.setMinimumHeight(int(shown.height * unit))
            self.setAccessibleDescription("; ".join(f"{row.ours.now.label}: {row.ours.now.verdict}" for row in rows))
            self.update()
        self.shown, self.message = shown, message

    def place_of(self, target: str | Section) -> int | None:
        """The height of the middle of a section's heading or an attribute's row, if it is on show."""
        for top, bottom, each in self.shown.targets:
            if each is target or (isinstance(each, Row) and target in each.topic):
                return round((top + bottom) / 2 * unit_of(self))
        return None

    def step(self, by: int) -> None:
        """Choose the row above or below. From a row that is not listed, choose the first."""
        self.refresh()
        if self.rows:
            places = [place + by for place, row in enumerate(self.rows) if self._session.attribute in row.topic]
            self._choose(self.rows[places[0] % len(self.rows) if places else 0])

    def menu_for(self, row: Row) -> QMenu:
        session, name = self._session, row.ours.now.lead.name
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pinning = "Unpin" if name in session.selection.pinned else "Pin"
        menu.addAction(pinning, functools.partial(session.workspace.toggle_pin, name))
        for each in row.topic if len(row.topic) > 1 and session.comparison else ():
            assert session.comparison
            title = session.comparison.row((each,)).ours.now.label
            menu.addAction(f"Show the vote on “{title}”", functools.partial(session.select, attribute=each))
        if row.ours.now.lead.evidence.records[name].group == TAUGHT:
            for text, present in (
                ("Teach it that this face has it", True),
                ("Teach it that this face does not", False),
            ):
                menu.addAction(text, functools.partial(session.correct, name, present))
        return menu

    def _choose(self, row: Row) -> None:
        self._session.select(attribute=row.ours.now.lead.name)

    def _target_at(self, height: float | None) -> Row | Section | None:
        place = -1 if height is None else height / unit_of(self)
        return next((target for top, bottom, target in self.shown.targets if top <= place < bottom), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().y()
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._target_at(self._pointer) else Qt.CursorShape.ArrowCursor
        )
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event.position().y())
        if isinstance(target, Row):
            self._choose(target)
        elif target:
            self._folded ^= {target}
        self.refresh()
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.step(-1 if event.key() == Qt.Key.Key_Up else 1)
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._folded = set() if self._folded else set(FOLDED)
            self.refresh()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The keyboard's menu key opens the chosen row's menu."""
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        row = self._target_at(event.y() if by_mouse else self.place_of(self._session.attribute or ""))
        if isinstance(row, Row) and not self._session.presenting:
            self.menu_for(row).popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            row = self._target_at(event.y())
            QToolTip.showText(event.globalPos(), tooltip(*row_in_full(row)) if isinstance(row, Row) else "", self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        unit = unit_of(self)
        with QPainter(self) as painter:
            draw_layout(painter, self.shown, QPointF(), unit)
            draw_words(painter, QRectF(0.2 * unit, 0, self.width(), 2 * unit), self.message, "muted", unit)
