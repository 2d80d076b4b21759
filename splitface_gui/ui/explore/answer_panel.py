"""Explore's third column: the answers, the fair score and the search box."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from splitface_gui.drawing.answer_rows import Layout, lay_out_score
from splitface_gui.ui.explore.answer_list import AnswerList
from splitface_gui.ui.explore.draw.shapes import draw_layout, unit_of
from splitface_gui.ui.explore.throttle import on_change
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.layout import column
from splitface_gui.workspace.session import Session

_RIVAL = (
    "Both get the same picture, and the same rule for “can't tell”. The ordinary network learned from whole faces only."
)


class Score(QWidget):
    """The two networks' counts of kept answers. It lies under the rows, so that its appearing moves none of them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown = Layout(0)
        self.setAccessibleName("What became of each network's answers")
        self.setFixedHeight(0)

    def refresh(self) -> None:
        comparison, unit = self._session.comparison, unit_of(self)
        shown = lay_out_score(comparison, self.width() / unit) if comparison else Layout(0)
        if shown != self.shown:
            self.shown = shown
            self.setFixedHeight(round(shown.height * unit))
            self.setAccessibleDescription(comparison.headline if comparison else "")
            self.setToolTip(tooltip(self.accessibleDescription(), _RIVAL))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_layout(painter, self.shown, QPointF(), unit_of(self))


class AnswerPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.answers = AnswerList(session)
        self.score = Score(session)
        self.search = QLineEdit(placeholderText="Search attributes", clearButtonEnabled=True)
        self.search.setAccessibleName("Search attributes")
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self.answers)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._chosen: str | None = None
        self.setLayout(column(self._scroll, self.score, self.search, grows=self._scroll))
        on_change(self, session, self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(lambda: self.answers.step(0))

    def reveal(self, name: str) -> None:
        """Choose an attribute that a search might have hidden."""
        self.search.clear()
        self._session.select(attribute=name)

    def _refresh(self) -> None:
        self.search.setVisible(not self._session.presenting)
        self.answers.query = "" if self._session.presenting else self.search.text()
        self.score.refresh()
        self.answers.room = self.height() - self.score.height() - self.search.height() // 2
        self.answers.refresh()
        chosen = self._session.attribute
        if chosen and chosen != self._chosen and (place := self.answers.place_of(chosen)) is not None:
            self._chosen = chosen
            self._scroll.ensureVisible(0, place, 0, 12)
