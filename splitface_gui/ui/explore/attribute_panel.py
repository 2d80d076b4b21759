"""The bars, with their search box and their order."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QWidget

from splitface_gui.analysis.names import naming
from splitface_gui.ui.explore.bars import Bars
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row

_ORDERS = ("By group", "By score", "By change", "By name")
_SECONDS_BETWEEN_SORTS = 1  # on playing video, rows that moved with every frame could not be read or clicked


class AttributePanel(QWidget):
    judgemental_toggled = Signal(bool)

    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self._explorer, self._sorted_at, self._known = explorer, 0.0, list[str]()
        self.bars, self.search, self.order = Bars(explorer), QLineEdit(), QComboBox()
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

        explorer.changed.connect(self._refresh)
        self.search.textChanged.connect(self._rearrange)
        self.search.returnPressed.connect(lambda: self.step(0))
        self.order.activated.connect(self._rearrange)
        self.judgemental.clicked.connect(self.judgemental_toggled)
        self._refresh()

    def step(self, by: int) -> None:
        """Choose the attribute above or below."""
        if names := self.bars.names:
            place = names.index(self._explorer.attribute) + by if self._explorer.attribute in names else 0
            self._explorer.select(attribute=(name := names[place % len(names)]))
            self._scroll.ensureVisible(0, self.bars.place_of(name).y())

    def _matching(self) -> list[str]:
        words = self.search.text().casefold().replace("_", " ").split()
        texts = {
            name: " ".join((name, *naming(name)[:2])).casefold().replace("_", " ") for name in self._explorer.attributes
        }
        return [name for name, text in texts.items() if all(word in text for word in words)]

    def _refresh(self) -> None:
        self.judgemental.setChecked(self._explorer.settings.show_judgemental)
        recent = self._explorer.player.playing and time.monotonic() - self._sorted_at < _SECONDS_BETWEEN_SORTS
        if recent and self._explorer.attributes == self._known:
            self.bars.update_changed()
        else:
            self._rearrange()

    def _rearrange(self) -> None:
        names, order, face, unpainted = (
            self._matching(),
            self.order.currentText(),
            self._explorer.evidence,
            self._explorer.unpainted,
        )
        if order == "By name":
            names.sort(key=lambda name: naming(name).label.casefold())
        elif order != "By group" and face:
            values = face.scores if order == "By score" else abs(face.scores - (unpainted or face).scores)
            names.sort(key=lambda name: -values[face.attributes.index(name)])
        self.bars.show_names(names, grouped=order == "By group")
        self._sorted_at, self._known = time.monotonic(), self._explorer.attributes
