"""The tiles of the split face, which fade as they drop out and can be pointed at and enlarged."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.predictor_names import as_seen
from splitface_gui.drawing.tiles import GRID, TILES
from splitface_gui.ui.explore.close_up import CloseUp
from splitface_gui.ui.explore.draw.shapes import unit_of
from splitface_gui.ui.explore.draw.split import SplitDrawing
from splitface_gui.ui.explore.throttle import on_change
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session

_FADE_INTERVAL, _FADE_STEP = 40, 0.2  # milliseconds between the steps of a fade, and the brightness that each adds
_KEY_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -len(GRID[0]), Qt.Key.Key_Down: len(GRID[0])}


class SplitView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawing = SplitDrawing(None)
        self.brightness = self._drawing.voting
        self.close_up = CloseUp(self, session)
        self._fading = QTimer(self, singleShot=True, interval=_FADE_INTERVAL)
        self._fading.timeout.connect(self._fade)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("The parts of the face and their votes")
        on_change(self, session, self._refresh)
        session.pointed.connect(self._pointed)

    def cells(self) -> dict[str, QRectF]:
        return self._drawing.cells(QRectF(self.rect()), unit_of(self))

    def _refresh(self) -> None:
        if (snapshot := self._session.snapshot) is not self._drawing.snapshot:
            self._drawing = SplitDrawing(snapshot)
            if not self._fading.isActive():
                self._fade()
            self.update()
        self.close_up.refresh()

    def _fade(self) -> None:
        wanted = self._drawing.voting
        self.brightness = {
            name: min(max(wanted[name], now - _FADE_STEP), now + _FADE_STEP) for name, now in self.brightness.items()
        }
        if self.brightness != wanted:
            self._fading.start()
        self.update()

    def _pointed(self) -> None:
        snapshot, name = self._session.snapshot, self._session.highlight
        self.setAccessibleDescription(" ".join(snapshot.about(name)) if snapshot and snapshot.view and name else "")
        self.update()

    def _tile_at(self, position: QPointF) -> str | None:
        """None while there is no face, or while a close-up lies over the tiles."""
        cells = self.cells() if self._session.view and not self._session.enlarged else {}
        return next((name for name, cell in cells.items() if cell.contains(position)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = self._tile_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if name else Qt.CursorShape.ArrowCursor)
        self._session.point_at(name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.close_up.isVisible() or not self.close_up.geometry().contains(event.position().toPoint()):
            self._session.enlarge(self._tile_at(event.position()))
            self._session.point_at(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._session.point_at("FULL")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._session.point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, key = self._session, Qt.Key(event.key())
        if key in _KEY_STEPS and len(self.cells()) > 1:
            place = TILES.index(as_seen(session.highlight or "FULL", session.mirrored)) + _KEY_STEPS[key]
            session.point_at(as_seen(TILES[place % len(TILES)], session.mirrored))
            if session.enlarged:
                session.enlarge(session.highlight)
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            session.enlarge(None if session.enlarged else session.highlight)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            snapshot, name = self._session.snapshot, self._tile_at(QPointF(event.pos()))
            text = tooltip(*snapshot.about(name), "Click to see it up close.") if snapshot and name else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        across, down = self.width() // 14, self.height() // 14
        self.close_up.setGeometry(self.rect().adjusted(across, down, -across, -down))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("window"))
            self._drawing.draw(painter, QRectF(self.rect()), unit_of(self), self.brightness, self._session.highlight)
            if self.close_up.isVisible():
                painter.fillRect(self.rect(), colour("window", 170))
