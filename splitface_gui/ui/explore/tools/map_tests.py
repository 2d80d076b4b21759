"""Test the map: hide what a heatmap points at, and see whether the answer really depends on it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.comparison import Change, change, claim_of
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import Experiment, box_mask, hottest
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.drawing.colours import with_heat
from splitface_gui.face.segments import FACE_BOX
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.notice import JobBar
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.workspace.paint import Paint, outlines
from splitface_gui.workspace.session import Session

_PLAIN_FALL = 3.0  # logits; a smaller one looks weak
_HINT = "A heatmap is only a claim. Test it by hiding what it points at, or search for what really changes this answer."
_OUTCOMES = {
    Change.KEPT: "The answer was kept.",
    Change.LOST: "The answer was lost to “can't tell”.",
    Change.FLIPPED: "The answer flipped.",
    None: "It could not tell before, either.",
}


class MapView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._face: np.ndarray | None = None
        self.heat: np.ndarray | None = None  # in logits
        self.hide()

    def show_map(self, face: np.ndarray | None, heat: np.ndarray | None) -> None:
        self._face = face
        self.heat = heat
        self.setFixedWidth(7 * self.fontMetrics().height())
        self.setVisible(heat is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._face is not None and self.heat is not None:
            picture = to_qimage(with_heat(self._face, self.heat / max(_PLAIN_FALL, np.abs(self.heat).max())))
            size = picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(QRectF(0, 0, size.width(), size.height()), picture)


class ExperimentTool(Tool):
    """Runs experiments in the background, on a picture that stands still, and drops them when the face changes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job = Job(self)
        self.progress = JobBar(self.job)
        self._subject: tuple[Evidence | None, str | None] = None, None
        self._waiting: Callable[[Experiment, ProgressCallback], Any] | None = None
        self._then: Callable[[Any], None] = lambda _: None
        self.job.succeeded.connect(lambda result: self._then(result))
        self.job.failed.connect(lambda message: session.noticed.emit(message))
        session.changed.connect(self._follow)
        self._follow()

    def forget(self) -> None:
        """The results on show are of another face, paint or attribute."""

    def run(self, work: Callable[[Experiment, ProgressCallback], Any], then: Callable[[Any], None]) -> None:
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
                experiment = Experiment(session.response.classifier, view.evidence, view.index)
                self.job.start(lambda progress: work(experiment, progress))

    def shut_down(self) -> None:
        super().shut_down()
        self._waiting = None
        self.job.shut_down()


class MapTests(ExperimentTool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sensitivity = MapView()
        self.outcome = label(_HINT, wrap=True)
        self._done: tuple[Paint, str, AttributeView] | None = None  # a test's paint, its name and the answer before it
        self.buttons = {
            "hide": push_button("Hide the evidence", self._hide, "Paint the tenth of the face that argues most"),
            "sensitivity": push_button("Hide each patch in turn", self._measure, "Map how far each moves the answer"),
            "paint": push_button("Find the least paint", self._search, "Search for the least that changes the answer"),
        }
        words = column(self.outcome, self.progress, None)
        buttons = column(*self.buttons.values(), None)
        self.set_content(row(buttons, self.sensitivity, words, grows=words, margin=6, spacing=12))

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        self.sensitivity.show_map(view.evidence.image, self.sensitivity.heat)
        if self._done and session.settled:
            paint, what, before = self._done
            if (paint, before.name) == (session.workspace.paint, view.name):
                outcome = change(*(claim_of(each.score, each.reliable) for each in (before, view)))
                moved = f"{what} moved “{view.label}” from {before.score:.2f} to {view.score:.2f}."
                self.outcome.setText(f"{moved} {_OUTCOMES[outcome]} Undo takes the paint off.")

    def forget(self) -> None:
        self.sensitivity.show_map(None, None)
        self.outcome.setText(_HINT)

    def _measure(self) -> None:
        def show(heat: np.ndarray) -> None:
            assert self.session.view
            self._done = None
            self.sensitivity.heat = self.session.view.sign * heat
            self.outcome.setText("Hiding an orange patch moves the answer towards no, and a blue one towards yes.")
            self.refresh()

        self.run(Experiment.sensitivity, show)

    def _hide(self) -> None:
        kind = self.session.selection.map_kind

        def find(experiment: Experiment, _progress: ProgressCallback) -> np.ndarray | None:
            heat = heatmap(experiment.evidence, experiment.attribute, ALL_VOTERS, kind)
            return None if heat is None else hottest(heat, experiment.present)

        self.run(find, lambda mask: self._apply(mask, "Hiding the hottest", "This answer has no heatmap."))

    def _search(self) -> None:
        self.run(Experiment.least_paint, lambda mask: self._apply(mask, "Painting", "No paint changed this answer."))

    def _apply(self, mask: np.ndarray | None, what: str, otherwise: str) -> None:
        session = self.session
        if mask is None:
            self.outcome.setText(otherwise)
        elif (view := session.view) and session.slot is not None:
            session.workspace.fill(outlines(mask), session.slot, session.placements)
            self._done = (
                session.workspace.paint,
                f"{what} {mask.sum() / box_mask(FACE_BOX).sum():.0%} of the head",
                view,
            )
