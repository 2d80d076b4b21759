"""The vote: how the pieces add up to the chosen answer, under a committee of the user's choice."""

import functools

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QActionGroup, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from splitface_gui.analysis.view import OFFSET
from splitface_gui.choices import COMMITTEES
from splitface_gui.drawing.tiles import TILES
from splitface_gui.drawing.vote_rows import SUM
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.explore.draw.shapes import unit_of
from splitface_gui.ui.explore.draw.vote import draw_pieces, draw_verdict
from splitface_gui.ui.explore.throttle import on_change
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.snapshot import Snapshot

_TIPS = {
    OFFSET: "A constant for this attribute, fitted so that scores match how often they are right.",
    SUM: "The pieces are log odds. The score is the sigmoid of their sum.",
}


class VoteView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.places: dict[str, QRectF] = {}  # of the pieces
        group = QActionGroup(self)
        self.committees = {
            name: group.addAction(action(self, text, functools.partial(session.select, committee=name), checked=False))
            for name, text in COMMITTEES.items()
        }
        self._chooser = menu_button(self, "Committee", "", group.actions())
        self._shown: Snapshot | None = None
        self.setLayout(column(row(None, self._chooser), None))
        self.setMouseTracking(True)
        self.setAccessibleName("The vote")
        on_change(self, session, self._refresh)
        session.pointed.connect(lambda: self.update())

    def _refresh(self) -> None:
        session = self._session
        self.committees[session.selection.committee].setChecked(True)
        self._chooser.setText(f"{COMMITTEES[session.selection.committee]} ▾")
        self._chooser.setVisible(bool(session.view and session.view.has_segments and not session.presenting))
        self.setAccessibleDescription(f"{view.label}: {view.verdict}. {view.reason}" if (view := session.view) else "")
        if session.snapshot is not self._shown:
            self._shown = session.snapshot
            self.update()

    def _piece_at(self, position: QPointF) -> str | None:
        return next((name for name, bar in self.places.items() if bar.adjusted(0, -2, 1, 2).contains(position)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = self._piece_at(event.position())
        self._session.point_at(name if name in TILES else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._session.point_at(None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            snapshot, name = self._session.snapshot, self._piece_at(QPointF(event.pos()))
            lines = [] if not (snapshot and name) else [_TIPS[name]] if name in _TIPS else snapshot.about(name)
            QToolTip.showText(event.globalPos(), tooltip(*lines) if lines else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        snapshot, unit = self._shown, unit_of(self)
        self.places = {}
        if snapshot and snapshot.view:
            area = QRectF(self.rect()).adjusted(0.3 * unit, 0, -0.3 * unit, 0)
            with QPainter(self) as painter:
                draw_verdict(painter, snapshot.view, area, unit, self._chooser.isVisible() * self._chooser.width())
                if not self._session.presenting:
                    self.places = draw_pieces(painter, snapshot, area, unit, self._session.highlight)
