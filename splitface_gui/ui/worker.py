"""The thread that analyses. It takes only the newest request, so on a slow machine frames drop and never queue."""

import logging
import threading

from PySide6.QtCore import QObject, Qt, Signal

from splitface_gui.errors import describe
from splitface_gui.sources.newest import Newest
from splitface_gui.workspace.requests import Failure, Request, Response
from splitface_gui.workspace.responder import Responder

log = logging.getLogger(__name__)
_DEBOUNCE = 0.04  # seconds with no new request after which a draft is finished


class Worker(QObject):
    answered = Signal(object)  # a Response or a Failure, in the window's thread
    _ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._requests: Newest[Request] = Newest()
        self._answers: Newest[Response | Failure] = Newest()
        self._ready.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="analysis", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        self._requests.put(request)

    def shut_down(self) -> None:
        self._requests.close()
        self._answers.close()
        self._thread.join(3)

    def _deliver(self) -> None:
        if answer := self._answers.take():
            self.answered.emit(answer)

    def _run(self) -> None:
        responder = Responder()
        unfinished: Request | None = None  # one that was answered with a draft, and is finished unless another comes
        while request := self._requests.take(_DEBOUNCE if unfinished else None) or unfinished:
            answer: Response | Failure
            loaded = False
            try:
                loaded = bool(responder.load(request.setup))
                answer = responder.respond(request, draft=request is not unfinished)
            except Exception as error:
                log.debug("analysis failed", exc_info=True)
                answer = Failure(request, describe(error), in_setup=not loaded)
            unfinished = request if isinstance(answer, Response) and answer.draft else None
            if self._answers.put(answer):
                self._ready.emit()
        responder.close()
