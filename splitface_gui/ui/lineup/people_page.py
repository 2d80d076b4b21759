"""Who is in the gallery, and how each is rated."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMessageBox, QScrollArea, QWidget

from splitface_gui.lineup.attributes import ATTRIBUTES
from splitface_gui.lineup.roster import name_key
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.people_list import PeopleList, PersonTile
from splitface_gui.ui.lineup.widgets import button, name_label
from splitface_gui.ui.theme import colour

_REACH = 3  # Each scale runs this many standard deviations to either side.
_LONGEST_END = "more masculine"


class RatingScales(QWidget):
    """Draws each rating as a mark on a scale, and says where the rating came from."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, float, str]] = []

    def show_rows(self, rows: list[tuple[int, float, str]]) -> None:
        self.rows = rows
        self._fit_height()
        self.update()

    def _width_of(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 12

    def scale_area(self, number: int) -> QRectF:
        """Place a row's scale beside its title, or under the title if there is no room."""
        line = self.fontMetrics().height()
        title = self._width_of("Eye-to-eyebrow distance")
        beside = self.width() - 20 - title - self._width_of("model-labelled")
        if beside >= 2 * self._width_of(_LONGEST_END) + 50:
            return QRectF(10 + title, 7 + number * (line + 3), beside, line)
        return QRectF(10, 7 + line + number * (2 * line + 8), self.width() - 20, line)

    def _fit_height(self) -> None:
        self.setMinimumHeight(round(self.scale_area(len(self.rows) - 1).bottom()) + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        sides = Qt.AlignmentFlag
        end = self._width_of(_LONGEST_END)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (attribute, rating, source) in enumerate(self.rows):
                words = ATTRIBUTES[attribute]
                answered = source == "answered"
                scale = self.scale_area(number)
                heading = QRectF(10, scale.top(), self.width() - 20, scale.height())
                if scale.left() == heading.left():
                    heading.translate(0, -scale.height())
                painter.setPen(colour("text"))
                painter.drawText(heading, sides.AlignLeft, words.title)
                painter.setPen(colour("accent" if answered else "muted"))
                painter.drawText(heading, sides.AlignRight, source)
                if np.isnan(rating):
                    continue
                left = scale.left() + end
                length = max(scale.width() - 2 * end, 20)
                y = scale.center().y()
                painter.setPen(colour("muted"))
                painter.drawText(
                    QRectF(scale.left(), scale.top(), end - 8, scale.height()), sides.AlignRight, words.less
                )
                painter.drawText(
                    QRectF(left + length + 8, scale.top(), end, scale.height()), sides.AlignLeft, words.more
                )
                painter.fillRect(QRectF(left, y - 1, length, 2), colour("line"))
                painter.fillRect(QRectF(left + length / 2 - 0.5, y - 4, 1, 8), colour("absent"))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("accent" if answered else "muted"))
                painter.drawEllipse(
                    QRectF(np.interp(rating, (-_REACH, _REACH), (left, left + length)) - 4, y - 4, 8, 8)
                )


class PeoplePage(GalleryPage):
    forget_asked = Signal(int)  # the gallery's id

    def __init__(self) -> None:
        super().__init__()
        self.filter = QLineEdit(placeholderText="Find a name", clearButtonEnabled=True)
        self.people = PeopleList()
        self.name = name_label("heading")
        self.facts = name_label("muted")
        self.scales = RatingScales()
        self.forget = button("Forget this person…", self._ask_to_forget)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.scales)
        note = label(
            "Model-labelled ratings are guesses from photos. Answers under Compare overrule them.", "muted", wrap=True
        )
        words = column(self.name, self.facts, spacing=2)
        person = column(row(words, self.forget, grows=words), scroll, note)
        layout = row(column(self.filter, self.people), person, margin=10, spacing=16)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.filter.textChanged.connect(self.refresh)
        self.people.selectionModel().currentChanged.connect(self._show_person)

    def refresh(self) -> None:
        if opened := self.opened:
            names, wanted, before = opened.roster.names, name_key(self.filter.text()), self.name.text()
            people = [person for person, name in enumerate(names) if wanted in name_key(name)]
            self.people.show_people(people, lambda person: PersonTile(opened.portrait(person), names[person]))
            place = next((place for place, person in enumerate(people) if names[person] == before), 0)
            self.people.setCurrentIndex(self.people.entries.index(place))
            self._show_person()

    def _show_person(self) -> None:
        person = self.people.chosen
        self.forget.setEnabled(person is not None)
        if person is None or self.opened is None or self.opened.search is None:
            self.name.setText("Nobody by that name" if self.filter.text() else "Nobody here yet")
            self.facts.setText("" if self.filter.text() else "Add photos to begin.")
            self.scales.show_rows([])
            return
        roster = self.opened.roster
        ratings = self.opened.search.ratings
        answers = roster.asked[(roster.given.pairs == person).any(axis=1)].sum()
        self.name.setText(roster.names[person])
        self.facts.setText(f"Photos: {(roster.owners == person).sum():,}  ·  Answers about them: {answers:,}")
        self.scales.show_rows(
            [(each, ratings.values[person, each], ratings.source(person, each)) for each in self.attributes]
        )

    def _ask_to_forget(self) -> None:
        if self.opened and (person := self.people.chosen) is not None:
            roster, choices = self.opened.roster, QMessageBox.StandardButton
            box = QMessageBox(QMessageBox.Icon.Warning, "Forget", "", choices.Yes | choices.Cancel, self)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setText(
                f"Forget {roster.names[person]}?\n\nTheir portrait, ratings and comparisons leave the gallery for good."
                " Your photos, and any files that you exported, stay as they are."
            )
            box.button(choices.Yes).setText("Forget")
            box.setDefaultButton(choices.Cancel)
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.button(choices.Yes).clicked.connect(lambda: self.forget_asked.emit(int(roster.ids[person])))
            box.open()
