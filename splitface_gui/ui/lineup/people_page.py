"""Who is in the gallery, and how each is rated."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QMessageBox, QScrollArea, QWidget

from splitface_gui.lineup.attributes import ATTRIBUTES
from splitface_gui.lineup.roster import name_key
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.parts import button, name_label
from splitface_gui.ui.lineup.people_list import Entry, PeopleList
from splitface_gui.ui.theme import colour

_REACH = 3  # standard deviations from the middle of a scale to its end


class RatingScales(QWidget):
    """For each attribute, a mark between its two ends and where the rating came from."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, float, str]] = []

    def show_rows(self, rows: list[tuple[int, float, str]]) -> None:
        self.rows = rows
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, len(self.rows) * (self.fontMetrics().height() + 3) + 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, sides = self.fontMetrics(), Qt.AlignmentFlag
        title, less, more, origin = (
            metrics.horizontalAdvance(text) + 12
            for text in ("Eye-to-eyebrow distance", "more feminine", "more masculine", "model-labelled")
        )
        length = self.width() - 20 - title - less - more - origin
        if length < 50:  # large type: the ends' names give way to the scale
            length, less, more = length + less + more, 0, 0
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (attribute, rating, source) in enumerate(self.rows):
                words, area = (
                    ATTRIBUTES[attribute],
                    QRectF(10, 7 + number * (metrics.height() + 3), self.width() - 20, metrics.height()),
                )
                left, y, answered = area.left() + title + less, area.center().y(), source == "answered"
                painter.setPen(colour("text"))
                painter.drawText(area, sides.AlignLeft, words.title)
                painter.setPen(colour("accent" if answered else "muted"))
                painter.drawText(area, sides.AlignRight, source)
                if np.isnan(rating):
                    continue
                if less:
                    painter.setPen(colour("muted"))
                    painter.drawText(
                        QRectF(left - less, area.top(), less - 8, area.height()), sides.AlignRight, words.less
                    )
                    painter.drawText(
                        QRectF(left + length + 8, area.top(), more, area.height()), sides.AlignLeft, words.more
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
            self.people.show_people(people, lambda person: Entry(opened.portrait_of(person), names[person]))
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
