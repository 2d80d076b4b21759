"""One tile, enlarged over the others, with either kind of map (SPLITFACE Fig. 5)."""

import functools

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QActionGroup, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from splitface_gui.ui.actions import action, push_button, tool_button
from splitface_gui.ui.explore.draw.split import SplitDrawing
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.pictures import to_rect
from splitface_gui.workspace.session import Session

_KINDS = {
    "detail": ("Detail", "The evidence traced back to a fine layer"),
    "cam": ("CAM", "The paper's class activation map, which is coarse but exact"),
}


def map_kind_buttons(owner: QWidget, session: Session) -> list[QWidget]:
    group = QActionGroup(owner)
    for kind, (text, tip) in _KINDS.items():
        group.addAction(action(owner, text, functools.partial(session.select, map_kind=kind), checked=False, tip=tip))

    def refresh() -> None:
        group.actions()[list(_KINDS).index(session.selection.map_kind)].setChecked(True)

    session.changed.connect(refresh)
    refresh()
    return [label("Map", "muted"), *map(tool_button, group.actions())]


class _Crop(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("The part's pixels under its map")

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        if (view := session.view) and (name := session.enlarged) and session.response:
            size = to_rect(view.voters[name].box).size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            heat = session.response.maps.get(session.map_key(name))
            place = QRectF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, *size.toTuple())
            picture = SplitDrawing(session.snapshot).picture(name, size, self.devicePixelRatioF(), heat)
            with QPainter(self) as painter:
                painter.setOpacity(1 if view.voters[name].visible else 0.35)
                painter.drawImage(place.topLeft(), picture)


class CloseUp(QFrame):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.setObjectName("close_up")
        self.title = label(role="heading", wrap=True)
        self.facts = label(wrap=True)
        self.facts.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._crop = _Crop(session)
        self.switch = push_button("", self._toggle, "Drop this part from the vote without painting")
        close = tool_button(action(self, "Close", lambda: session.enlarge(None), icon="close"), text=False)
        kinds = row(*map_kind_buttons(self, session), None, spacing=4)
        words = column(row(self.title, close, grows=self.title), self.facts, kinds, self.switch, grows=self.facts)
        halves = row(self._crop, words, margin=12, spacing=14)
        halves.setStretch(0, 6)
        halves.setStretch(1, 5)
        self.setLayout(halves)
        self.hide()

    def _toggle(self) -> None:
        if name := self._session.enlarged:
            self._session.workspace.toggle_segment(name)

    def refresh(self) -> None:
        snapshot, name = self._session.snapshot, self._session.enlarged
        self.setVisible(bool(name and self._session.view))
        if snapshot and snapshot.view and name:
            title, *facts = snapshot.about(name)
            self.title.setText(title)
            self.facts.setText("\n\n".join(facts))
            self.switch.setText("Switch it on" if name in snapshot.switched_off else "Switch it off")
            self.switch.setVisible(name != "FULL")
            self._crop.update()
