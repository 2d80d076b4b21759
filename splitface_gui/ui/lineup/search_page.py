"""Twenty questions: the witness on the left, and the ranking as it narrows on the right."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.attributes import ATTRIBUTES, LESS, MORE, SAME, UNKNOWN
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.search import best_first, elo_search
from splitface_gui.lineup.sheets import read_clues, write_clues
from splitface_gui.lineup.witness import Clue
from splitface_gui.ui.dialogs import ask_save
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.parts import button, csv_to_open
from splitface_gui.ui.lineup.people_list import Entry, PeopleList
from splitface_gui.ui.lineup.question import Question


def _told(clue: Clue, names: list[str]) -> str:
    words = ATTRIBUTES[clue.attribute]
    said = {LESS: f"{words.less} than", SAME: "the same as", MORE: f"{words.more} than", UNKNOWN: "not known, beside"}
    return f"{words.title}: {said[clue.answer]} {names[clue.reference]}"


def _percent(chance: float) -> str:
    """The model of a witness is rough, so it never says certain or impossible."""
    return "over 99%" if chance > 0.99 else "< 0.1%" if chance < 0.001 else f"{chance:.{0 if chance >= 0.1 else 1}%}"


def _candidate(opened: OpenGallery, interview: Interview, person: int, title: str) -> Entry:
    reasons = [(ATTRIBUTES[attribute].title, factor) for attribute, factor in interview.reasons(person)]
    sides = {
        "For": [name for name, factor in reasons if factor > 1],
        "Against": [name for name, factor in reasons if factor < 1],
    }
    lines = [f"{side}: {', '.join(names).lower()}" for side, names in sides.items() if names]
    details = [
        f"{name}: {max(factor, 1 / factor):.1f} to 1 {'for' if factor > 1 else 'against'}" for name, factor in reasons
    ]
    chance = interview.belief.chances[person]
    return Entry(opened.portrait_of(person), title, lines, _percent(chance), chance, details)


class SearchPage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.interview: Interview | None = None
        self._elo: EloSearch | None = None
        self.question, self.answers, self.candidates = Question(), QListWidget(), PeopleList()
        self.attribute, self.reference, self.method = QComboBox(), QComboBox(), QComboBox()
        self.method.addItems(["Likelihood", "Elo, as in the paper"])
        self.reference.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.reference.setMinimumContentsLength(14)
        self.status, self._meaning = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.again, self.save = button("Start again", self._start_again), button("Save answers…", self._save)
        self.open = button("Open answers…", self._open)
        for widget in (self.answers, self.candidates, self.attribute, self.reference, self.method):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.answers.setFrameShape(QListWidget.Shape.NoFrame)
        self.answers.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.answers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        asking = row(label("Ask about"), self.attribute, label("beside"), self.reference, None)
        witness = column(asking, self.question, self.answers, row(self.again, None, self.open, self.save))
        witness.setStretch(1, 5)
        witness.setStretch(2, 1)
        ranking = column(row(self.status, self.method, grows=self.status), self.candidates, self._meaning)
        layout = row(witness, ranking, margin=10, spacing=20)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.question)

        self.question.answered.connect(self._answer)
        self.question.undone.connect(self._undo)
        self.attribute.activated.connect(self._ask_another)
        self.reference.activated.connect(self._ask_another)
        self.method.currentIndexChanged.connect(self._show_ranking)
        self.job.succeeded.connect(self._use_elo)

    def show_gallery(self, opened: OpenGallery) -> None:
        """The answers so far outlast a change to the gallery, but for those about someone who has left it."""
        clues = []
        if self.opened and self.interview and self.opened.gallery.path == opened.gallery.path:
            now, ids = {person: place for place, person in enumerate(opened.roster.ids)}, self.opened.roster.ids
            clues = [
                clue._replace(reference=now[ids[clue.reference]])
                for clue in self.interview.clues
                if ids[clue.reference] in now
            ]
        self.job.cancel()
        self.opened, self._elo = opened, None
        self.reference.clear()
        self.reference.addItems(opened.roster.names)
        self._begin(clues)

    def refresh(self) -> None:
        self._begin(self.interview.clues if self.interview else [])

    def _begin(self, clues: list[Clue]) -> None:
        self.attribute.clear()
        self.attribute.addItems([ATTRIBUTES[attribute].title for attribute in self.attributes])
        self.interview = (
            Interview(self.opened.search, self.attributes, clues)
            if self.opened and len(self.opened.roster) > 1
            else None
        )
        self._show()

    def _show(self) -> None:
        interview, opened = self.interview, self.opened
        clues = interview.clues if interview else []
        for widget in (self.attribute, self.reference, self.method, self.open):
            widget.setEnabled(interview is not None)
        self.again.setEnabled(bool(clues))
        self.save.setEnabled(bool(clues))
        self.question.undo.setEnabled(bool(interview and interview.can_undo))
        self.answers.clear()
        if interview is None or opened is None:
            self.question.rest("A search needs two people", "Add more photos first.")
        else:
            names = opened.roster.names
            told = [
                f"{n}.  {_told(clue, names)}" for n, clue in enumerate(clues, 1) if clue.attribute in self.attributes
            ]
            self.answers.addItems(told[::-1] or ["Think of someone in the gallery. Your answers will be listed here."])
            if interview.question is None:
                self.question.rest("There is nothing left to ask")
            else:
                reference, attribute = interview.question
                self.attribute.setCurrentIndex(self.attributes.index(attribute))
                self.reference.setCurrentIndex(reference)
                faces = (None, "The person you saw"), (opened.portrait_of(reference), names[reference])
                self.question.ask(attribute, "How does the person you saw compare with this one?", *faces)
        self._show_ranking()

    def _show_ranking(self) -> None:
        interview, opened, by_elo = self.interview, self.opened, self.method.currentIndex() == 1
        if interview is None or opened is None or (by_elo and self._elo is None):
            self.candidates.show_people([], self.candidates.entries.describe)
            self.status.setText("Rating everyone…" if interview else "")
            if interview and opened and not self.job.busy:
                self.job.start(lambda _: elo_search(opened.roster.automatic, opened.roster.given))
            return
        elo = self._elo if by_elo else None
        scores = elo.scores(interview.clues) if elo else interview.belief.chances
        ascending = np.sort(scores)

        def describe_person(person: int) -> Entry:
            rank = len(scores) - np.searchsorted(ascending, scores[person] + 1e-12) + 1
            title = f"{rank}.  {opened.roster.names[person]}" if interview.clues else opened.roster.names[person]
            if elo:
                return Entry(opened.portrait_of(person), title, figure=f"r = {scores[person]:.2f}")
            return _candidate(opened, interview, person, title)

        self.candidates.show_people(best_first(scores), describe_person)
        self.candidates.scrollToTop()
        count = f"{len(interview.clues):,} answer{'' if len(interview.clues) == 1 else 's'}"
        if elo:
            self.status.setText(count)
            self._meaning.setText("Pearson's r between Elo signatures. It needs answers about most attributes.")
        else:
            narrowed = f"{count}  ·  {interview.shortlist():,} of {len(scores):,} people still likely"
            self.status.setText(narrowed if interview.clues else "No answers yet: everyone is as likely")
            self._meaning.setText("The chances are estimates, and assume that the person is in this gallery.")

    def _use_elo(self, elo: EloSearch) -> None:
        self._elo = elo
        self._show_ranking()

    def _answer(self, answer: int) -> None:
        if self.interview:
            self.interview.answer(answer)
            self._show()

    def _undo(self) -> None:
        if self.interview:
            self.interview.undo()
            self._show()

    def _ask_another(self) -> None:
        if self.interview:
            self.interview.question = self.reference.currentIndex(), self.attributes[self.attribute.currentIndex()]
            self._show()

    def _start_again(self) -> None:
        if self.interview:
            self.interview.replace([])
            self._show()

    def _open(self) -> None:
        if self.opened and self.interview and (path := csv_to_open(self, "Open a witness's answers")):
            try:
                self.interview.replace(read_clues(path, self.opened.roster))
            except (SplitFaceError, OSError) as error:
                self.failed.emit(describe(error))
            self._show()

    def _save(self) -> None:
        if self.opened and self.interview and (path := ask_save(self, "Save the answers", "answers", {".csv": "CSV"})):
            try:
                write_clues(path, self.opened.roster, self.interview.clues)
            except (SplitFaceError, OSError) as error:
                self.failed.emit(describe(error))
            else:
                self.told.emit(f"Saved {path}.")
