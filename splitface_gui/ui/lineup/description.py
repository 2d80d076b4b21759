"""The form on which a witness marks each trait yes or no, or leaves it blank."""

import itertools
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QGridLayout, QScrollArea

from splitface_gui.analysis.attributes import in_groups, record_of
from splitface_gui.lineup.clues import NO, NOBODY, TOPICS, TRAIT_TOPICS, YES
from splitface_gui.lineup.interview import Interview
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.phrases import as_titled, hidden_pointer, title_of
from splitface_gui.ui.lineup.widgets import name_label
from splitface_gui.ui.theme import colour

_FIRST = ("Hair", "Facial hair", "Wearing")  # the groups that people start a description with


class _Toggle(QAbstractButton):
    def __init__(self, word: str, about: str) -> None:
        """`word` is yes or no, and also names its colour."""
        super().__init__()
        self.setCheckable(True)
        self.setText(word)
        self.setAccessibleName(f"{about}: {word}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("yes") + 12, self.fontMetrics().height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent" if self.hasFocus() else "line"))
            painter.setBrush(colour(self.text() if self.isChecked() else "panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.setPen(colour("on_accent" if self.isChecked() else "muted"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())


class Description(QScrollArea):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.toggles: dict[tuple[int, int], _Toggle] = {}  # by topic and answer
        self._interview: Interview | None = None

    def show_topics(self, topics: list[int]) -> None:
        self.toggles = {}
        traits = [
            each.name for each in in_groups(record_of(TOPICS[topic]) for topic in topics if topic in TRAIT_TOPICS)
        ]
        groups = {group: list(names) for group, names in itertools.groupby(traits, lambda name: record_of(name).group)}
        page = column(margin=4)
        if pointer := hidden_pointer(topics):
            page.addWidget(label(pointer, "muted", wrap=True))
        for group in dict.fromkeys([*_FIRST, *groups]):
            grid = QGridLayout()
            grid.setSpacing(3)
            for place, name in enumerate(groups[group]):
                grid.addLayout(self._row(TOPICS.index(name)), *divmod(place, 2))
            for side in range(2):
                grid.setColumnStretch(side, 1)
            page.addLayout(column(label(group, "heading"), grid))
        page.addStretch()
        self.setWidget(as_widget(page))

    def _row(self, topic: int) -> QBoxLayout:
        title = name_label()
        title.setText(title_of(topic))
        title.setIndent(4)
        toggles = []
        for word, titled in (("yes", YES), ("no", NO)):
            answer = as_titled(topic, titled)
            toggles.append(_Toggle(word, title_of(topic)))
            toggles[-1].clicked.connect(partial(self._say, topic, answer))
            self.toggles[topic, answer] = toggles[-1]
        return row(*toggles, title, grows=title, spacing=3)

    def show_interview(self, interview: Interview | None) -> None:
        self._interview = interview
        for (topic, answer), toggle in self.toggles.items():
            toggle.setChecked(interview is not None and interview.answer_to(NOBODY, topic) == answer)

    def _say(self, topic: int, answer: int, *_: object) -> None:
        if interview := self._interview:
            interview.set_answer(NOBODY, topic, None if interview.answer_to(NOBODY, topic) == answer else answer)
        self.changed.emit()
