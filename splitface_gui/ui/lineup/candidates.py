"""The ranked list of candidates, with the reasons for each and the witness's feedback on them."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, NO, NOBODY, PERSON, SIMILAR, Clue, answered_clues
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.interview import Interview, Reason
from splitface_gui.lineup.search import best_first, elo_search
from splitface_gui.ui.job import Job
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.people_list import PeopleList, PersonTile
from splitface_gui.ui.lineup.phrases import as_titled, clue_text, title_of
from splitface_gui.ui.lineup.widgets import button, name_label


def _percent(prob: float) -> str:
    """Format a probability. The model of a witness is rough, so this never claims certainty."""
    return "over 99%" if prob > 0.99 else "< 0.1%" if prob < 0.001 else f"{prob:.{0 if prob >= 0.1 else 1}%}"


def _named(interview: Interview, topic: int) -> str:
    """Name a topic, and add "(no)" if that was the answer. Otherwise "For: beard" could be said of a bare chin."""
    said = interview.answer_to(NOBODY, topic)
    return title_of(topic) + (" (no)" if said is not None and as_titled(topic, said) == NO else "")


def _weighed(reason: Reason) -> str:
    if reason.contradicted:
        return "against, as the model reads their photo"
    return f"{max(reason.ratio, 1 / reason.ratio):.1f} to 1 {'for' if reason.in_favour else 'against'}"


class Candidates(QWidget):
    changed = Signal()

    def __init__(self, job: Job) -> None:
        """The job computes the Elo ratings when they are first needed."""
        super().__init__()
        self._job = job
        self._opened: OpenGallery | None = None
        self._interview: Interview | None = None
        self._elo: EloSearch | None = None
        self.status = label(role="heading", wrap=True)
        self.status.setToolTip("The chances are estimates, and assume that the person is in this gallery.")
        self.method = QComboBox()
        self.method.addItems(["Likelihood", "Elo"])
        self.method.setAccessibleName("Rank by")
        self.method.setToolTip("Likelihood uses every answer. Elo, as in chess, uses only comparisons, and needs many.")
        self.note = label(role="muted", wrap=True)
        self.people = PeopleList(lines=1)
        self.reasons = {side: name_label("muted") for side in ("For", "Against")}
        self.verdicts = {
            NO: button("Not this one", partial(self._judge, NO)),
            SIMILAR: button("More like this one", partial(self._judge, SIMILAR)),
        }
        for widget in self.verdicts.values():
            widget.setCheckable(True)
        self.last_verdict = name_label("muted")
        self.undo = button("Undo", self._take_back)
        for each in (self.people, self.method):  # A click must not take the arrow keys from the question.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        heading = row(self.status, label("Rank by", "muted"), self.method, grows=self.status)
        below = column(*self.reasons.values(), self.last_verdict, spacing=0)
        buttons = row(*self.verdicts.values(), None, self.undo)
        self.setLayout(column(heading, self.note, self.people, below, buttons, grows=self.people))
        self.method.currentIndexChanged.connect(self._rank)
        self.people.selectionModel().currentChanged.connect(self._show_chosen)
        job.succeeded.connect(self._use_elo)

    def show_interview(self, interview: Interview | None, opened: OpenGallery) -> None:
        if opened is not self._opened:
            self._job.cancel()
            self._elo = None
        self._opened = opened
        self._interview = interview
        self._rank()

    def _use_elo(self, elo: EloSearch) -> None:
        self._elo = elo
        self._rank()

    def _rank(self) -> None:
        interview, opened = self._interview, self._opened
        by_elo = self.method.currentIndex() == 1
        self.method.setEnabled(interview is not None)
        self.people.show_people([], self.people.entries.describe)
        status = note = ""
        if interview and opened:
            if not by_elo:
                self._list(interview, opened, interview.posterior.probs, by_elo)
                likely = f"{interview.posterior.shortlist.sum():,} of {len(opened.roster):,} people still likely"
                status = likely if interview.clues else "So far everyone is as likely"
                note = "Nobody's photo fits every word, as the model reads them." if interview.nobody_fits else ""
            elif not answered_clues(ATTRIBUTE_TOPICS, interview.clues).size:
                status = "Elo needs a comparison"
                note = "It cannot use plain words. Choose a comparison under Questions, or rank by likelihood."
            elif self._elo:
                self._list(interview, opened, self._elo.scores(interview.clues), by_elo)
                status = "By comparisons alone"
            else:
                status = "Rating everyone…"
                if not self._job.busy:
                    self._job.start(lambda _: elo_search(opened.roster.automatic_ratings, opened.roster.given))
        self.status.setText(status)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        verdict = self._last_verdict()
        self.last_verdict.setText(f"You said: {clue_text(verdict, opened.roster.names)}" if verdict and opened else "")
        for widget in (self.last_verdict, self.undo):
            widget.setVisible(verdict is not None)
        self._show_chosen()

    def _list(self, interview: Interview, opened: OpenGallery, scores: np.ndarray, by_elo: bool) -> None:
        def tile(person: int) -> PersonTile:
            name = opened.roster.names[person]
            title = f"{(scores > scores[person] + 1e-12).sum() + 1}.  {name}" if interview.clues else name
            if by_elo:
                return PersonTile(opened.portrait(person), title, [f"r = {scores[person]:.2f}"])
            details = [f"{_named(interview, each.topic)}: {_weighed(each)}" for each in interview.reasons(person)]
            line = "not this one" if interview.answer_to(person, PERSON) == NO else _percent(scores[person])
            return PersonTile(opened.portrait(person), title, [line], details)

        self.people.show_people(best_first(scores), tile)

    def _show_chosen(self) -> None:
        person = self.people.chosen
        titles: dict[str, list[str]] = {side: [] for side in self.reasons}
        said = None
        by_likelihood = self.method.currentIndex() == 0
        usable = person is not None and by_likelihood
        if usable and self._interview and person is not None:
            for reason in self._interview.reasons(person):
                titles["For" if reason.in_favour else "Against"].append(_named(self._interview, reason.topic).lower())
            said = self._interview.answer_to(person, PERSON)
        for side, line in self.reasons.items():
            line.setText(f"{side}: {', '.join(titles[side][:4])}" if titles[side] else "")
        if self._interview and by_likelihood and person is None:
            self.reasons["For"].setText("Click a face to see why it is there, or to rule it out.")
        for verdict, widget in self.verdicts.items():
            widget.setEnabled(usable)
            widget.setChecked(said == verdict)

    def _judge(self, verdict: int) -> None:
        if (interview := self._interview) and (person := self.people.chosen) is not None:
            place = self.people.currentIndex().row()
            scrolled = self.people.verticalScrollBar().value()
            interview.set_answer(person, PERSON, None if interview.answer_to(person, PERSON) == verdict else verdict)
            self.changed.emit()
            if verdict == NO:  # The others keep their order, so select whoever moved into this place.
                self.people.setCurrentIndex(self.people.entries.index(place))
                self.people.verticalScrollBar().setValue(scrolled)
            else:
                self.people.choose(person)

    def _last_verdict(self) -> Clue | None:
        clues = self._interview.clues if self._interview else []
        return next((clue for clue in reversed(clues) if clue.topic == PERSON), None)

    def _take_back(self) -> None:
        if self._interview and (verdict := self._last_verdict()):
            self._interview.set_answer(verdict.reference, PERSON, None)
            self.changed.emit()
            self.people.choose(verdict.reference)
