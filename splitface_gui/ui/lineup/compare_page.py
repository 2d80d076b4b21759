"""Answering the comparison graph's questions."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.annotation import Annotation
from splitface_gui.lineup.gallery import Ballot
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.question import Question


class ComparePage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.changed = False  # since the gallery was last read
        self._annotation: Annotation | None = None
        self._asking: tuple[int, int, int] | None = None
        self.annotator, self.question = QLineEdit(placeholderText="Your name", maxLength=80), Question()
        self.annotator.setFixedWidth(220)
        self.count, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self.setLayout(
            column(row(label("Answering as"), self.annotator, None, self.count), self._bar, self.question, margin=10)
        )
        self.annotator.textChanged.connect(self.refresh)
        self.annotator.returnPressed.connect(self.question.setFocus)
        self.question.answered.connect(self._answer)
        self.question.undone.connect(self._undo)
        self.job.succeeded.connect(self._begin)

    def show_gallery(self, opened: OpenGallery) -> None:
        self.job.cancel()
        self._annotation, self.changed = None, False
        super().show_gallery(opened)
        if self.isVisible():
            self._prepare()

    def showEvent(self, event: QShowEvent) -> None:
        self._prepare()

    def _prepare(self) -> None:
        """Planning writes to the gallery, so it waits until somebody comes to this page."""
        if self.opened and self._annotation is None and not self.job.busy:
            gallery = self.opened.gallery
            self.job.start(lambda _: Annotation(gallery))

    def _begin(self, annotation: Annotation) -> None:
        self._annotation = annotation
        self.refresh()

    @property
    def _name(self) -> str:
        return " ".join(self.annotator.text().split())

    def refresh(self) -> None:
        annotation, self._asking = self._annotation, None
        self.setFocusProxy(self.question if self._name else self.annotator)
        done, total = annotation.progress(self.attributes) if annotation else (0, 0)
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(done)
        self.count.setText(f"{done:,} of {total:,} questions answered, and saved as you go" if total else "")
        self.question.undo.setEnabled(bool(annotation and annotation.can_undo))
        if annotation is None or self.opened is None:
            self.question.rest("")
        elif not total:
            self.question.rest("A comparison needs two people", "Add more photos first.")
        elif not self._name:
            self.question.rest(
                "Who is answering?", "Type your name above and press Enter. It is saved with each answer."
            )
        elif (asking := annotation.question(self._name, self.attributes)) is None:
            self.question.rest(
                "You have answered every question", "Someone else can answer them too, under their own name."
            )
        else:
            first, second, attribute = self._asking = asking
            faces = (self.opened.portrait(first), "Person A"), (self.opened.portrait(second), "Person B")
            again = " Someone else has answered this; yours is a second opinion." if done == total else ""
            self.question.ask(attribute, f"How does person A compare with person B?{again}", *faces)

    def _answer(self, answer: int) -> None:
        if (annotation := self._annotation) and self._asking:
            first, second, attribute = self._asking
            self._save(lambda: annotation.answer(Ballot(first, second, self._name, attribute, answer)))

    def _undo(self) -> None:
        if self._annotation:
            self._save(self._annotation.undo)

    def _save(self, change: Callable[[], None]) -> None:
        try:
            change()
        except SplitFaceError as error:
            self.failed.emit(f"Not saved. {error}")
        else:
            self.changed = True
            self.refresh()
