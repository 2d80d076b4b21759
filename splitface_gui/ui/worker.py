"""The thread that analyses. It takes only the newest request, so on a slow machine frames drop and never queue."""

import logging
import threading

from PySide6.QtCore import QObject, Qt, Signal

from splitface_gui.errors import describe
from splitface_gui.sources.newest import Newest
from splitface_gui.workspace.requests import Failure, Request, Response
from splitface_gui.workspace.responder import Responder

log = logging.getLogger(__name__)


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
        while request := self._requests.take(None):
            answer: Response | Failure
            loaded = False
            try:
                loaded = bool(responder.load(request.setup))
                answer = responder.respond(request)
            except Exception as error:
                log.debug("analysis failed", exc_info=True)
                answer = Failure(request, describe(error), in_setup=not loaded)
            if self._answers.put(answer):
                self._ready.emit()
