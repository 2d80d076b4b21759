"""Short rounds of comparisons between the gallery's people."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QStackedLayout

from splitface_gui.lineup.annotation import AnnotationSession, Round
from splitface_gui.lineup.attributes import ATTRIBUTES, LESS, MORE, SAME, UNKNOWN
from splitface_gui.plurals import counted
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.portraits import zoomed
from splitface_gui.ui.lineup.question import LEFT, MIDDLE, RIGHT, QuestionCard
from splitface_gui.ui.lineup.widgets import button, centred_column, headline, plain_list

_ANSWERS = {LEFT: MORE, MIDDLE: SAME, RIGHT: LESS, UNKNOWN: UNKNOWN}  # about the first person, who is on the left
_INTRODUCTION = "Correct the model, a few pairs at a time", "People's answers overrule its ratings in every search."


def _offer(annotation: AnnotationSession, offered: Round) -> str:
    words = ATTRIBUTES[offered.attribute]
    compared = f"{offered.rated_before:,} of {annotation.people:,} people compared"
    state = "a second opinion" if offered.second_opinion else compared
    return f"{words.who_has_more}   ·   {counted(len(offered.rows), 'pair')}   ·   {state}"


def _achieved(annotation: AnnotationSession, done: Round) -> tuple[str, str]:
    corrections = annotation.corrections(done)
    rated = annotation.rated(done.attribute)
    return (
        f"{ATTRIBUTES[done.attribute].title}: {rated:,} of {annotation.people:,} people compared",
        f"Before this round it was {done.rated_before:,}. You corrected the model on {corrections} of"
        f" {counted(len(done.answers), 'pair')}, and searches will use your answers.",
    )


class ComparePage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.changed = False  # whether answers were saved since the gallery was last read
        self._annotation: AnnotationSession | None = None
        self._offered: list[Round] = []
        self._round: Round | None = None  # the current round, or else the last one

        self.title = headline()
        self.about = label(wrap=True)
        self.annotator = QLineEdit(placeholderText="Your name, saved with each answer", maxLength=80)
        self.offers = plain_list(selectable=True)
        self.begin = button("Start the round", self._begin_round, primary=True)
        self.undo = button("Undo the last answer", self._undo)
        useful = label("Rounds, the most useful first", "heading")
        menu = column(
            self.title, self.about, useful, self.offers, row(self.annotator, self.begin, self.undo), spacing=10
        )
        self._choosing = as_widget(centred_column(menu))

        self.question = QuestionCard()
        self.count = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        heading = row(self.count, self._bar, button("End the round", self.refresh), grows=self._bar)
        self._playing = as_widget(column(heading, self.question, margin=10))
        self._steps = QStackedLayout(self)
        for step in (self._choosing, self._playing):
            self._steps.addWidget(step)

        self.annotator.textChanged.connect(self._offer_rounds)
        self.annotator.returnPressed.connect(self.begin.click)
        self.offers.activated.connect(self.begin.click)
        self.question.answered.connect(self._answer)
        self.question.portraits.clicked.connect(lambda place: self._answer((LEFT, RIGHT)[place]))
        self.question.undone.connect(self._undo)
        self.job.succeeded.connect(self._use)

    def show_gallery(self, opened: OpenGallery) -> None:
        self.job.cancel()
        self._annotation = None
        self._round = None
        self.changed = False
        super().show_gallery(opened)
        if self.isVisible():
            self._prepare()

    def showEvent(self, event: QShowEvent) -> None:
        self._prepare()

    def _prepare(self) -> None:
        """Planning writes to the gallery, so it waits until somebody comes to this page."""
        if self.opened and self._annotation is None and not self.job.busy:
            gallery = self.opened.gallery
            self.job.start(lambda _: AnnotationSession(gallery))

    def _use(self, annotation: AnnotationSession) -> None:
        self._annotation = annotation
        self.refresh()

    def refresh(self) -> None:
        """Show the rounds on offer, below what the last one achieved."""
        title, about = _INTRODUCTION
        if self.opened and len(self.opened.roster) < 2:
            title = "A comparison needs two people"
            about = "Add more photos first."
        elif self._annotation and self._round and self._round.answers:
            title, about = _achieved(self._annotation, self._round)
        self.title.setText(title)
        self.about.setText(about)
        self.undo.setVisible(bool(self._round and self._round.answers))
        self.offers.clear()
        self._offer_rounds()
        # The name field gets the focus, because a stray arrow key does nothing there and Enter starts a round.
        self.go_to(self._steps, self._choosing, self.annotator)

    def _offer_rounds(self) -> None:
        name = " ".join(self.annotator.text().split())
        place = max(self.offers.currentRow(), 0)
        self._offered = []
        self.offers.clear()
        if annotation := self._annotation:
            self._offered = annotation.rounds(name, self.attributes)
            lines = [_offer(annotation, each) for each in self._offered]
            self.offers.addItems(lines or ["None is left for you. Someone else can answer, under their own name."])
        self.offers.setCurrentRow(min(place, len(self._offered) - 1))
        self.offers.setEnabled(bool(self._offered))
        self.begin.setEnabled(bool(name and self._offered))

    def _begin_round(self) -> None:
        self._round = self._offered[self.offers.currentRow()]
        self._ask()

    def _ask(self) -> None:
        current = self._round
        if current is None or current.finished or self._annotation is None or self.opened is None:
            self.refresh()
            return
        words = ATTRIBUTES[current.attribute]
        faces = [(zoomed(self.opened.portrait(person), words.part), "") for person in self._annotation.pair(current)]
        self.question.ask(words.who_has_more, "", {LEFT: "Left", MIDDLE: "Same", RIGHT: "Right"}, *faces)
        self.question.undo.setEnabled(bool(current.answers))
        self.count.setText(f"Pair {len(current.answers) + 1} of {len(current.rows)}, saved as you go")
        self._bar.setRange(0, len(current.rows))
        self._bar.setValue(len(current.answers))
        self.go_to(self._steps, self._playing, self.question)

    def _answer(self, place: int) -> None:
        if self._annotation and self._round and not self._round.finished:
            self._save(partial(self._annotation.answer, self._round, _ANSWERS[place]))

    def _undo(self) -> None:
        if self._annotation and self._round:
            self._save(partial(self._annotation.undo, self._round))

    def _save(self, change: Callable[[], None]) -> None:
        with self.reporting(failure="Not saved."):
            change()
            self.changed = True
            self._ask()
