"""The bars, with their search box and their order."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QWidget

from splitface_gui.analysis.names import naming
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.explore.bars import Bars
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.session import Session

_ORDERS = ("By group", "By score", "By change", "By name")
_SECONDS_BETWEEN_SORTS = 1  # on playing video, rows that moved with every frame could not be read or clicked


class AttributePanel(QWidget):
    judgemental_toggled = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._sorted_at, self._known = session, 0.0, list[str]()
        self.bars, self.search, self.order = Bars(session), QLineEdit(), QComboBox()
        self.search.setPlaceholderText("Search attributes")
        self.search.setClearButtonEnabled(True)
        self.order.addItems(_ORDERS)
        self.order.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.judgemental = QCheckBox("Show judgemental attributes")
        self.judgemental.setToolTip("Attractive, Chubby, Big nose and the like")
        self.judgemental.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self.bars)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        caveat = label("Labellers' impressions, not facts about a person.", "muted", wrap=True)
        top, bottom = (
            row(self.search, self.order, grows=self.search, margin=6),
            column(self.judgemental, caveat, margin=6, spacing=2),
        )
        self.setLayout(column(top, self._scroll, bottom, grows=self._scroll, spacing=0))

        session.changed.connect(self._refresh)
        self.search.textChanged.connect(self._rearrange)
        self.search.returnPressed.connect(lambda: self.step(0))
        self.order.activated.connect(self._rearrange)
        self.judgemental.clicked.connect(self.judgemental_toggled)
        self._refresh()

    def step(self, by: int) -> None:
        """Choose the attribute above or below."""
        if names := self.bars.names:
            place = names.index(self._session.attribute) + by if self._session.attribute in names else 0
            self._session.select(attribute=(name := names[place % len(names)]))
            self._scroll.ensureVisible(0, self.bars.place_of(name).y())

    def _matching(self) -> list[str]:
        words = self.search.text().casefold().replace("_", " ").split()
        texts = {
            name: " ".join((name, *naming(name)[:2])).casefold().replace("_", " ") for name in self._session.attributes
        }
        return [name for name, text in texts.items() if all(word in text for word in words)]

    def _refresh(self) -> None:
        self.judgemental.setChecked(self._session.settings.show_judgemental)
        recent = self._session.playing and time.monotonic() - self._sorted_at < _SECONDS_BETWEEN_SORTS
        if recent and self._session.attributes == self._known:
            self.bars.update_changed()
        else:
            self._rearrange()

    def _rearrange(self) -> None:
        names, order, face, unpainted = (
            self._matching(),
            self.order.currentText(),
            self._session.evidence,
            self._session.unpainted,
        )
        if order == "By name":
            names.sort(key=lambda name: naming(name).label.casefold())
        elif order != "By group" and face:
            was = {name: AttributeView(unpainted or face, name).score * (order != "By score") for name in names}
            names.sort(key=lambda name: -abs(AttributeView(face, name).score - was[name]))
        self.bars.show_names(names, grouped=order == "By group")
        self._sorted_at, self._known = time.monotonic(), self._session.attributes
