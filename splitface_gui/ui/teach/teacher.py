"""What the Teach page does, without its widgets: it changes the draft and the user's files, one task at a time."""

import functools
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.taught_head import TaughtHead
from splitface_gui.teaching import store
from splitface_gui.teaching.draft import Draft, merged
from splitface_gui.teaching.examples import FULL_SIDE, Example, new_take, room_in
from splitface_gui.teaching.gathering import Gathered, gather, largest_face
from splitface_gui.teaching.wording import accuracy_in_words
from splitface_gui.ui.job import ProgressCallback
from splitface_gui.ui.teach.task_queue import Task, TaskQueue

log = logging.getLogger(__name__)


class Teacher(QObject):
    """Edits and teaches a draft. Its methods run in the window's thread, queue their work and return at once."""

    changed = Signal()  # the draft has changed
    taught_changed = Signal()  # the user's stored attributes have changed
    noted = Signal(str)

    def __init__(self, parent: QObject, model: Callable[[], str]) -> None:
        super().__init__(parent)
        self.draft = Draft()
        self.tasks = TaskQueue(self, lambda: self.draft)
        self._model = model
        self._corrections = new_take()  # Frames added from Explore may well be of one recording.
        self._edited = False
        self._recording = False
        self.tasks.changed.connect(self._catch_up)

    @functools.cached_property
    def _pipeline(self) -> FacePipeline:
        return FacePipeline()

    def _run(self, title: str, work: Callable[[Draft, ProgressCallback], Any], done: Callable[[Any], None]) -> None:
        self.tasks.add(Task(title, work, done, self.noted.emit))

    def _show(self, draft: Draft) -> None:
        self.draft = draft
        self.changed.emit()

    def _show_stored(self, draft: Draft) -> None:
        self._show(draft)
        self.taught_changed.emit()

    def _edit(self, examples: list[Example]) -> None:
        self._edited = True
        self._show(replace(self.draft, examples=examples))

    def _catch_up(self) -> None:
        """A taught attribute follows its examples, once the changes have stopped."""
        if self._edited and not self.tasks.busy and not self._recording:
            self._edited = False
            if self.draft.saved and not self.draft.up_to_date and not self.draft.lack():
                self.teach(self.draft.name)

    def begin(self, name: str | None) -> None:
        """Open a taught attribute, or with None begin a new one."""
        self._run("", lambda *_: Draft.of(name) if name else Draft(), self._show)

    def add_files(self, names: Sequence[str], present: bool) -> None:
        def work(draft: Draft, progress: ProgressCallback) -> Gathered:
            room = room_in(draft.examples, present)
            return gather(self._pipeline, names, present, progress, room) if room else Gathered([], [FULL_SIDE])

        def done(gathered: Gathered) -> None:
            notes = gathered.notes
            if notes:  # An empty note would wipe out the one about an earlier folder.
                self.noted.emit(
                    " ".join([*notes[:2], f"{len(notes) - 2} more could not be used."] if notes[3:] else notes)
                )
            self._edit(self.draft.examples + gathered.examples)

        self._run("Finding faces", work, done)

    def set_recording(self, recording: bool) -> None:
        self._recording = recording
        self._catch_up()

    def _example(self, draft: Draft, image: np.ndarray, present: bool, take: int) -> Example:
        if not room_in(draft.examples, present):
            raise SplitFaceError(FULL_SIDE)
        if (detected := largest_face(self._pipeline, image)) is None:
            raise SplitFaceError("No face is in view.")
        return Example.of(detected, present, take, from_file=False)

    def add_frame(self, image: np.ndarray, present: bool, take: int) -> None:
        def done(example: Example) -> None:
            self.noted.emit("")
            self._edit([*self.draft.examples, example])

        self._run("", lambda draft, _: self._example(draft, image, present, take), done)

    def remove(self, examples: Sequence[Example]) -> None:
        self._edit([example for example in self.draft.examples if example not in examples])
        self._catch_up()

    def teach(self, name: str) -> None:
        model = self._model()

        def done(outcome: tuple[Draft, Draft]) -> None:
            before, after = outcome
            # The user may have removed faces while it was learning.
            self._show_stored(replace(after, examples=merged(before.examples, self.draft.examples, after.examples)))
            if not after.name:
                self.noted.emit(f"“{before.name}” was forgotten or renamed elsewhere. Name these faces to teach them.")

        self._run("Teaching", lambda draft, progress: (draft, draft.taught(name, model, progress)), done)

    def correct(self, name: str, image: np.ndarray, present: bool) -> None:
        """Add one frame to any taught attribute and teach it again. The page is not on show, so this logs."""
        model = self._model()

        def work(shown: Draft, progress: ProgressCallback) -> Draft:
            draft = shown if shown.name == name and shown.saved else Draft.of(name)
            if not draft.saved:
                raise SplitFaceError(draft.damage or f"“{name}” came without its examples, so none can be added")
            example = self._example(draft, image, present, self._corrections)
            return replace(draft, examples=[*draft.examples, example]).taught(name, model, progress)

        def done(draft: Draft) -> None:
            if draft.head:
                log.info("“%s” is taught again: %s.", name, accuracy_in_words(draft.head.record))
            self._show_stored(draft if self.draft.name == name else self.draft)

        self.tasks.add(Task("Teaching", work, done, lambda cause: log.warning("%s", cause)))

    def rename(self, new_name: str) -> None:
        def done(head: TaughtHead) -> None:
            self._show_stored(replace(self.draft, name=head.name, head=head))

        self._run("", lambda draft, _: store.rename(draft.name, new_name), done)

    def share(self, target: Path, with_examples: bool) -> None:
        self._run("", lambda draft, _: store.share(draft.name, target, with_examples), lambda _: None)

    def import_file(self, source: Path) -> None:
        self._run("", lambda *_: Draft.of(store.import_file(source).name), self._show_stored)

    def forget(self) -> None:
        self._run("", lambda draft, _: store.forget(draft.name), lambda _: self._show_stored(Draft()))

    def shut_down(self) -> None:
        self.tasks.shut_down()
        self.draft = Draft()
