"""What the tools share: they refresh only while on show, and say so when there is no face."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import Experiment
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.job import Job, Progress
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import holding
from splitface_gui.ui.notice import JobBar
from splitface_gui.workspace.session import Session

# Plots cost more to draw than the picture and the bars, which must never wait for them. A tool refreshes once the
# changes rest, and while they do not, at a slow beat. All in milliseconds.
_REST, _BEAT_PLAYING, _BEAT_PAINTING = 90, 250, 1000


class Tool(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.absence = label(role="muted", wrap=True)
        self.absence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.absence)
        self._rest, self._beat = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.refresh)
        self._beat.timeout.connect(self.refresh)
        session.changed.connect(self._changed)

    def set_content(self, layout: QLayout) -> None:
        self._pages.addWidget(holding(layout))

    def show_face(self, view: AttributeView) -> str | None:
        """Bring the content up to date, or return why there is none."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._beat.stop()
        if view := self.session.view:
            absence = self.show_face(view)
        else:
            absence = "No face" if self.session.response and not self.session.evidence else " "
        self.absence.setText(absence or "")
        self._pages.setCurrentIndex(0 if absence else 1)

    def _changed(self) -> None:
        if self.isVisible() and not self.session.evidence:
            self.refresh()
        elif self.isVisible():
            if not self.session.playing:
                self._rest.start(_REST)
            if not self._beat.isActive():
                self._beat.start(_BEAT_PLAYING if self.session.playing else _BEAT_PAINTING)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.point_at()

    def shut_down(self) -> None:
        self._rest.stop()
        self._beat.stop()


class ExperimentTool(Tool):
    """Runs experiments in the background, on a picture that stands still, and drops them when the face changes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job = Job(self)
        self.progress = JobBar(self.job)
        self._subject: tuple[Evidence | None, str | None] = None, None
        self._waiting: Callable[[Experiment, Progress], Any] | None = None
        self._then: Callable[[Any], None] = lambda _: None
        self.job.succeeded.connect(lambda result: self._then(result))
        self.job.failed.connect(lambda message: session.noticed.emit(message))
        session.changed.connect(self._follow)
        self._follow()

    def forget(self) -> None:
        """The results on show are of another face, paint or attribute."""

    def run(self, work: Callable[[Experiment, Progress], Any], then: Callable[[Any], None]) -> None:
        self.job.cancel()
        self._waiting, self._then = work, then
        self.session.freeze_wanted.emit()
        self._follow()

    def _follow(self) -> None:
        session = self.session
        subject = session.evidence, session.attribute
        if subject != self._subject:
            known, self._subject = self._subject != (None, None), subject
            self.job.cancel()
            if known:
                self.forget()
        if self._waiting and session.settled:
            work, self._waiting = self._waiting, None
            if session.response and (view := session.view):
                experiment = Experiment(session.response.reader, view.evidence, view.index)
                self.job.start(lambda progress: work(experiment, progress))

    def shut_down(self) -> None:
        super().shut_down()
        self._waiting = None
        self.job.shut_down()
