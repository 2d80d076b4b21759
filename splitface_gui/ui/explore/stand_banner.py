"""The top of the stand's screen, which tells visitors what to do. While it shows, the stand runs."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from splitface_gui.ui.actions import push_button
from splitface_gui.ui.job import Job
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.demonstration import demonstration
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.stand import DEMO_RATE, Stand


class StandBanner(QFrame):
    def __init__(self, session: Session, open_camera: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.stand = Stand(session)
        self.setObjectName("notice")
        self.title, self.hint = label(role="prompt"), label()
        for line in (self.title, self.hint):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.camera = push_button("Use the camera", open_camera)
        self.camera.setShortcut(Qt.Key.Key_Return)
        words = column(self.title, self.hint, spacing=0)
        self.setLayout(row(words, self.camera, grows=words, margin=8))
        self._awake = contextlib.ExitStack()
        self._ticks = QTimer(self, interval=1000 // DEMO_RATE)
        self._ticks.timeout.connect(self.stand.tick)
        self._rehearsal = Job(self)
        self._rehearsal.succeeded.connect(lambda snapshots: setattr(self.stand, "demonstration", snapshots))
        self.stand.changed.connect(self._refresh)
        self.hide()

    def start(self) -> None:
        from wakepy import keep

        setup = self._session.setup
        self._rehearsal.start(lambda progress: demonstration(setup, progress))
        self._awake.enter_context(keep.presenting(on_fail="pass"))
        self._ticks.start()
        self.stand.start()
        self.show()

    def stop(self) -> None:
        self.hide()
        self.shut_down()
        self.stand.stop()

    def shut_down(self) -> None:
        self._ticks.stop()
        self._awake.close()
        self._rehearsal.shut_down()

    def _refresh(self) -> None:
        title, hint = self.stand.words
        self.title.setText(title)
        self.hint.setText(hint or " ")
        self.camera.setVisible(not self._session.live)
