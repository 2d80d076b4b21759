"""A search: what the witness says on the left, and the ranking as it narrows on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QTabWidget

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.clues import NOBODY, PERSON, Clue
from splitface_gui.lineup.csv_files import read_clues, write_clues
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.questions import Question
from splitface_gui.ui.dialogs import ask_save
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.candidates import Candidates
from splitface_gui.ui.lineup.description import Description
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.phrases import clue_text, title_of
from splitface_gui.ui.lineup.question import InterviewCard
from splitface_gui.ui.lineup.widgets import button, centred, csv_to_open, plain_list

_ENOUGH = "More questions are unlikely to help. Look through the faces on the right."


class SearchPage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.interview: Interview | None = None
        self.description = Description()
        self.question = InterviewCard(blurred=False)
        self.answers = plain_list()
        self.candidates = Candidates(self.job)
        self.enough = centred(_ENOUGH, "heading")
        self.attribute = QComboBox(placeholderText="Choose a comparison")
        self.reference = QComboBox(placeholderText="with…")
        for box in (self.attribute, self.reference):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.again = button("Start again", self._start_again)
        self.save = button("Save answers…", self._save)
        self.open = button("Open answers…", self._open)

        self.steps = QTabWidget(documentMode=True)
        self.steps.tabBar().setDrawBase(False)
        self.steps.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.steps.setCornerWidget(self.again)
        onward = button("Go on to questions", lambda: self.steps.setCurrentIndex(1), primary=True)
        hint = label("Think of someone here. Mark only what you are sure of.", "muted", wrap=True)
        for title, layout in {
            "Describe": column(self.description, row(hint, onward, grows=hint)),
            "Questions": column(self.enough, self.question, row(self.attribute, self.reference), grows=self.question),
            "Answers": column(self.answers, row(self.open, self.save, None)),
        }.items():
            layout.setContentsMargins(0, 8, 0, 0)
            self.steps.addTab(as_widget(layout), title)
        layout = row(self.steps, self.candidates, margin=10, spacing=16)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        for source in (self.description, self.question, self.candidates):
            source.changed.connect(self._show)
        self.attribute.activated.connect(self._choose_attribute)
        self.reference.activated.connect(self._choose_reference)
        self.steps.currentChanged.connect(self._focus_step)
        self.description.show_topics(self.topics)

    def _focus_step(self) -> None:
        self.setFocusProxy(self.question if self.steps.currentIndex() == 1 else self.steps)
        self.setFocus()

    def show_gallery(self, opened: OpenGallery) -> None:
        """Keep the answers when the same gallery changes, except those about someone who has left it."""
        clues = []
        if self.opened and self.interview and self.opened.gallery.path == opened.gallery.path:
            indices = {person: index for index, person in enumerate(opened.roster.ids)}
            moved = {old: indices[person] for old, person in enumerate(self.opened.roster.ids) if person in indices}
            moved[NOBODY] = NOBODY
            kept = [clue for clue in self.interview.clues if clue.reference in moved]
            clues = [clue._replace(reference=moved[clue.reference]) for clue in kept]
        self.opened = opened
        self.reference.clear()
        self.reference.addItems(opened.roster.names)
        self._begin(clues)

    def refresh(self) -> None:
        self.description.show_topics(self.topics)
        self._begin(self.interview.clues if self.interview else [])

    def _begin(self, clues: list[Clue]) -> None:
        self.attribute.clear()
        self.attribute.addItems([title_of(attribute) for attribute in self.attributes])
        search = self.opened.search if self.opened and len(self.opened.roster) > 1 else None
        self.interview = Interview(search, self.topics, clues) if search else None
        self._show()

    def _show(self) -> None:
        if (opened := self.opened) is None:
            return
        interview = self.interview
        clues = interview.clues if interview else []
        for part in (self.question, self.candidates):
            part.show_interview(interview, opened)
        self.description.show_interview(interview)
        self.enough.setVisible(bool(interview and interview.question and interview.exhausted))

        question = interview.question if interview else None
        comparison = question if question and question.topic < NUM_ATTRIBUTES else None
        self.attribute.setCurrentIndex(self.attributes.index(comparison.topic) if comparison else -1)
        self.reference.setCurrentIndex(comparison.reference if comparison else -1)
        self.reference.setEnabled(comparison is not None)
        for widget in (self.description, self.attribute, self.open):
            widget.setEnabled(interview is not None)

        self.again.setEnabled(bool(clues))
        self.save.setEnabled(bool(clues))
        self.steps.setTabText(2, f"Answers ({len(clues):,})" if clues else "Answers")
        self.answers.clear()
        shown = {*self.topics, PERSON}
        self.answers.addItems([clue_text(clue, opened.roster.names) for clue in clues if clue.topic in shown])

    def _choose_attribute(self, place: int) -> None:
        if interview := self.interview:
            topic = self.attributes[place]
            clearest = Question(int(interview.search.clarity[:, topic].argmax()), topic)
            interview.question = next((offer for offer in interview.questions if offer.topic == topic), clearest)
            self._show()

    def _choose_reference(self, person: int) -> None:
        if self.interview and self.interview.question:
            self.interview.question = self.interview.question._replace(reference=person)
            self._show()

    def _start_again(self) -> None:
        if self.interview:
            self.interview.replace([])
            self._show()

    def _open(self) -> None:
        if self.opened and self.interview and (path := csv_to_open(self, "Open a witness's answers")):
            with self.reporting():
                self.interview.replace(read_clues(path, self.opened.roster))
            self._show()

    def _save(self) -> None:
        if self.opened and self.interview and (path := ask_save(self, "Save the answers", "answers", {".csv": "CSV"})):
            with self.reporting(f"Saved {path}."):
                write_clues(path, self.opened.roster, self.interview.clues)
