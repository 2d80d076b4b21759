"""What the Teach page does, without its widgets: it changes the draft and the user's files, one errand at a time."""

import functools
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.taught_head import TaughtHead
from splitface_gui.teaching import shelf
from splitface_gui.teaching.draft import Draft
from splitface_gui.teaching.examples import MAX_EXAMPLES, Example, new_take
from splitface_gui.teaching.gathering import Gathered, gather, largest_face
from splitface_gui.teaching.teach import teach
from splitface_gui.teaching.wording import accuracy_in_words
from splitface_gui.ui.job import ProgressCallback
from splitface_gui.ui.teach.errands import Errand, Errands
from splitface_gui.zoo.models import ModelFolder, open_model
from splitface_gui.zoo.taught import model_for

log = logging.getLogger(__name__)
_FULL = f"Each side holds at most {MAX_EXAMPLES} faces. Remove some to add more."
Work = Callable[[ProgressCallback], Any]


class Teacher(QObject):
    """Its methods are called in the window's thread, and return at once."""

    changed = Signal()  # the draft has
    taught_changed = Signal()  # the user's files have
    noted = Signal(str)

    def __init__(self, parent: QObject, model: Callable[[], str]) -> None:
        super().__init__(parent)
        self.draft = Draft()
        self.errands = Errands(self)
        self._model = model
        self._corrections = new_take()  # frames added from Explore may well be of one recording
        self._edited = False
        self.errands.changed.connect(self._catch_up)
        self._recording = False

    @functools.cached_property
    def _pipeline(self) -> FacePipeline:
        return FacePipeline()

    def _run(self, title: str, prepare: Callable[[], Work], done: Callable[[Any], None]) -> None:
        self.errands.add(Errand(title, prepare, done, self.noted.emit))

    def _edit(self, examples: list[Example]) -> None:
        self.draft.examples = examples
        self._edited = True
        self.changed.emit()

    def _catch_up(self) -> None:
        """A taught attribute follows its examples, once the changes have stopped."""
        if self._edited and not self.errands.busy and not self._recording:
            self._edited = False
            if self.draft.updates and not self.draft.lack():
                self.teach(self.draft.name)

    def _take_up(self, draft: Draft) -> None:
        self.draft = draft
        self._edited = False
        self.changed.emit()

    def _stored(self, draft: Draft) -> None:
        self._take_up(draft)
        self.taught_changed.emit()

    def begin(self, name: str | None) -> None:
        """On a taught attribute, or with None on a new one."""
        self._run("", lambda: lambda _: Draft.of(name) if name else Draft(), self._take_up)

    def add_files(self, names: Sequence[str], present: bool) -> None:
        def work(room: int, progress: ProgressCallback) -> Gathered:
            return gather(self._pipeline, names, present, progress, room) if room else Gathered([], [_FULL])

        def done(gathered: Gathered) -> None:
            more = [f"{len(gathered.notes) - 2} more could not be used."] if len(gathered.notes) > 3 else []
            if gathered.notes:  # or a second folder would wipe out why the first lost a photo
                self.noted.emit(" ".join(gathered.notes[:2] + more if more else gathered.notes))
            if gathered.examples:
                self._edit(self.draft.examples + gathered.examples)

        self._run("Finding faces", lambda: functools.partial(work, self.draft.room(present)), done)

    def set_recording(self, recording: bool) -> None:
        self._recording = recording
        self._catch_up()

    def _example(self, image: np.ndarray, present: bool, take: int, room: int) -> Example:
        if not room:
            raise SplitFaceError(_FULL)
        if (detected := largest_face(self._pipeline, image)) is None:
            raise SplitFaceError("No face is in view.")
        return Example.of(detected, present, take, from_file=False)

    def add_frame(self, image: np.ndarray, present: bool, take: int) -> None:
        def prepare() -> Work:
            room = self.draft.room(present)
            return lambda _: self._example(image, present, take, room)

        def done(example: Example) -> None:
            self.noted.emit("")
            self._edit([*self.draft.examples, example])

        self._run("", prepare, done)

    def remove(self, examples: Sequence[Example]) -> None:
        self._edit([example for example in self.draft.examples if example not in examples])
        self._catch_up()

    def _model_of(self, draft: Draft, chosen: str) -> ModelFolder:
        """An attribute stays with its own weights while the user has them."""
        return model_for(draft.head.record, chosen) if draft.head else open_model(chosen)

    def teach(self, name: str) -> None:
        def prepare() -> Work:
            draft = Draft(self.draft.examples, self.draft.head)
            chosen = self._model()

            def work(progress: ProgressCallback) -> TaughtHead:
                model = self._model_of(draft, chosen)
                own_name = draft.name or shelf.checked_name(name, model.attributes)
                if not draft.name:
                    shelf.check_free(own_name)
                return teach(own_name, draft.examples, model, progress)

            return work

        self._run("Teaching", prepare, self._learnt)

    def _learnt(self, head: TaughtHead) -> None:
        self.draft.head = head
        self.draft.updates = True
        self.changed.emit()
        self.taught_changed.emit()

    def correct(self, name: str, image: np.ndarray, present: bool) -> None:
        """Add one frame to any taught attribute and teach it again. The page is not on show, so it logs."""

        def prepare() -> Work:
            on_show = Draft(self.draft.examples, self.draft.head) if self.draft.name == name else None
            chosen = self._model()

            def work(progress: ProgressCallback) -> tuple[Example, TaughtHead]:
                if not shelf.has_examples(name):
                    raise SplitFaceError(f"“{name}” came without its examples, so none can be added to them")
                draft = on_show or Draft.of(name)
                example = self._example(image, present, self._corrections, draft.room(present))
                return example, teach(name, [*draft.examples, example], self._model_of(draft, chosen), progress)

            return work

        def done(outcome: tuple[Example, TaughtHead]) -> None:
            example, head = outcome
            log.info("“%s” is taught again: %s.", name, accuracy_in_words(head.record))
            if self.draft.name == name:
                self.draft.examples = [*self.draft.examples, example]
                self._learnt(head)
            else:
                self.taught_changed.emit()

        self.errands.add(Errand("Teaching", prepare, done, lambda cause: log.warning("%s", cause)))

    def rename(self, new_name: str) -> None:
        def prepare() -> Work:
            name = self.draft.name
            return lambda _: shelf.rename(name, new_name)

        self._run("", prepare, self._learnt_name)

    def _learnt_name(self, head: TaughtHead) -> None:
        self.draft.head = head
        self.changed.emit()
        self.taught_changed.emit()

    def share(self, target: Path, with_examples: bool) -> None:
        name = self.draft.name
        self._run("", lambda: lambda _: shelf.share(name, target, with_examples), lambda _: None)

    def import_file(self, source: Path) -> None:
        self._run("", lambda: lambda _: Draft.of(shelf.import_file(source).name), self._stored)

    def forget(self) -> None:
        name = self.draft.name
        self._run("", lambda: lambda _: shelf.forget(name), lambda _: self._stored(Draft()))
