"""Long work in a thread of its own, with progress and cancel."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from splitface_gui.errors import describe

log = logging.getLogger(__name__)
ProgressCallback = Callable[[float], None]


class Cancelled(BaseException):
    """Raised inside the work, by its next report of progress."""


class Job(QObject):
    """Runs one piece of work at a time: starting another cancels the last, which then emits nothing more.

    Signals arrive in the window's thread. The owner calls `shut_down` before it goes.
    """

    progressed = Signal(float)  # from 0 to 1
    succeeded = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)
    _event = Signal(object, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._token: threading.Event | None = None  # of the running work, which setting it cancels
        self._threads: list[threading.Thread] = []
        self._event.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._token is not None

    def start(self, work: Callable[[ProgressCallback], Any]) -> None:
        self.cancel()
        self._token = threading.Event()
        thread = threading.Thread(target=self._run, args=(work, self._token), name="job", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._token is not None:
            self._token.set()
            self._token = None
            self.busy_changed.emit(False)

    def shut_down(self) -> None:
        self.cancel()
        for thread in self._threads:
            thread.join(5)

    def _run(self, work: Callable[[ProgressCallback], Any], cancelled: threading.Event) -> None:
        def progress(fraction: float) -> None:
            if cancelled.is_set():
                raise Cancelled
            self._event.emit(cancelled, "progressed", fraction)

        try:
            outcome = "succeeded", work(progress)
        except Cancelled:
            return
        except Exception as error:
            log.debug("job failed", exc_info=True)
            outcome = "failed", describe(error)
        if not cancelled.is_set():
            self._event.emit(cancelled, *outcome)

    def _deliver(self, cancelled: threading.Event, signal: str, value: Any) -> None:
        if cancelled is self._token:
            if signal != "progressed":
                self.cancel()  # the work has ended, so this only clears `busy`
            getattr(self, signal).emit(value)
