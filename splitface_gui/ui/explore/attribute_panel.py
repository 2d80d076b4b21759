"""The score line and the bars, with their search box and their order."""

import itertools
import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QSizePolicy, QWidget

from splitface_gui.analysis.attributes import record_of
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.explore.bars import Bars, Titles
from splitface_gui.ui.explore.rows import CAVEAT
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.session import Session

_SECONDS_BETWEEN_SORTS = 1  # on playing video, rows that moved with every frame could not be read or clicked


class AttributePanel(QWidget):
    judgemental_toggled = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._sorted_at = 0.0
        self._known: list[str] = []
        self.headline = label(role="heading", wrap=True)
        self.footnote = label(role="muted")
        self.headline.setAlignment(Qt.AlignmentFlag.AlignTop)
        for words in (self.headline, self.footnote):  # or the bars would jump as the words change
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bars = Bars(session)
        self._titles = Titles(session, self.bars)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self.bars)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.search = QLineEdit(placeholderText="Search attributes", clearButtonEnabled=True)
        self.orders = QActionGroup(self)
        for order in ("By group", "By score", "By name"):
            self.orders.addAction(action(self, order, self._rearrange, checked=order == "By group"))
        self.judgemental = QCheckBox("Show judgemental attributes")
        self.judgemental.setToolTip("Looks male, Looks young, Attractive, Chubby and the like")
        self.judgemental.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        finding = row(self.search, menu_button(self, "Sort", "", self.orders.actions()), grows=self.search)
        top = column(self.headline, self.footnote, margin=8, spacing=0)
        bottom = column(finding, self.judgemental, label(CAVEAT, "muted", wrap=True), margin=6, spacing=2)
        self.setLayout(column(top, self._titles, self._scroll, bottom, grows=self._scroll, spacing=0))

        session.changed.connect(self._refresh)
        self.search.textChanged.connect(self._rearrange)
        self.search.returnPressed.connect(lambda: self.step(0))
        self.judgemental.clicked.connect(self.judgemental_toggled)
        self._refresh()

    def step(self, by: int) -> None:
        """Choose the attribute above or below."""
        if names := self.bars.names:
            place = names.index(self._session.attribute) + by if self._session.attribute in names else 0
            self.reveal(names[place % len(names)])

    def reveal(self, name: str) -> None:
        self._session.pick(name)
        if name in self.bars.names:
            self._scroll.ensureVisible(0, self.bars.place_of(name).y())

    def resizeEvent(self, event: QResizeEvent) -> None:
        lines = 2 if self.width() > 27 * self.fontMetrics().height() else 3
        self.headline.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 4)

    def _matching(self) -> list[str]:
        words = self.search.text().casefold().replace("_", " ").split()
        texts = {name: " ".join((name, *record_of(name)[:2])).casefold().replace("_", " ") for name in self._known}
        return [name for name, text in texts.items() if all(word in text for word in words)]

    def _refresh(self) -> None:
        session = self._session
        self.judgemental.setChecked(session.settings.show_judgemental)
        recent = session.playing and time.monotonic() - self._sorted_at < _SECONDS_BETWEEN_SORTS
        if not (recent and session.attributes == self._known):
            self._rearrange()
        if scores := session.comparison:
            self.headline.setText(scores.headline)
            self.footnote.setText(scores.footnote)
        else:
            self.headline.setText("No face" if session.response else "")
            self.footnote.clear()
        self._titles.refresh()
        self.bars.update_changed()

    def _rearrange(self) -> None:
        """What the paint flipped comes first, since that is the point of painting."""
        self._known = self._session.attributes
        self._sorted_at = time.monotonic()
        names = self._matching()
        rows = scores.rows if (scores := self._session.comparison) else {}
        order = self.orders.checkedAction().text()
        if order == "By name":
            names.sort(key=lambda name: record_of(name).label.casefold())
        elif order == "By score" and rows:
            names.sort(key=lambda name: -rows[name].ours.now.score)
        flipped = [name for name in names if name in rows and rows[name].flipped]
        rest = itertools.groupby(
            (name for name in names if name not in flipped),
            lambda name: record_of(name).group if order == "By group" else "Attributes",
        )
        groups = {heading: list(members) for heading, members in rest}
        self.bars.show_groups(({"Flipped by the paint": flipped} if flipped else {}) | groups)
