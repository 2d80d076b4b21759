"""Pieces of work that run one after another, off the window's thread."""

import functools
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from splitface_gui.teaching.draft import Draft
from splitface_gui.ui.job import Job, ProgressCallback


class Task(NamedTuple):
    title: str  # empty for one too short to show
    work: Callable[[Draft, ProgressCallback], Any]  # it gets the draft as it is when its turn comes
    done: Callable[[Any], None]
    failed: Callable[[str], None]


class TaskQueue(QObject):
    """Each task sees all that the earlier ones did. The owner calls `shut_down` before it goes."""

    changed = Signal()

    def __init__(self, parent: QObject, draft: Callable[[], Draft]) -> None:
        super().__init__(parent)
        self._draft = draft
        self.job = Job(self)
        self._queue: deque[Task] = deque()  # the first is running
        self.job.succeeded.connect(lambda outcome: self._end(self._queue[0].done, outcome))
        self.job.failed.connect(lambda cause: self._end(self._queue[0].failed, cause))

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    @property
    def waiting(self) -> int:
        """How many have not started."""
        return max(len(self._queue) - 1, 0)

    @property
    def title(self) -> str:
        return self._queue[0].title if self._queue else ""

    def add(self, task: Task) -> None:
        self._queue.append(task)
        if len(self._queue) == 1:
            self._start()

    def shut_down(self) -> None:
        self._queue.clear()
        self.job.shut_down()

    def _start(self) -> None:
        if self._queue:
            self.job.start(functools.partial(self._queue[0].work, self._draft()))
        self.changed.emit()

    def _end(self, handler: Callable[[Any], None], outcome: Any) -> None:
        try:
            handler(outcome)
        finally:
            self._queue.popleft()
            self._start()
