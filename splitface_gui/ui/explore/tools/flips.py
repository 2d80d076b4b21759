"""What flips it: the smallest change of an answer, and tests of its heatmap by hiding things."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import Experiment, box_mask, hottest
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.predictor_names import REGIONS
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import tinted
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
_HINT = "Search for the least that changes this answer, or test its heatmap by hiding what it points at."


class MapView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._face: np.ndarray | None = None
        self.heat: np.ndarray | None = None  # in logits
        self.hide()

    def show_map(self, face: np.ndarray | None, heat: np.ndarray | None) -> None:
        self._face = face
        self.heat = heat
        self.setFixedWidth(9 * self.fontMetrics().height())
        self.setVisible(heat is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._face is not None and self.heat is not None:
            picture = to_qimage(tinted(self._face, self.heat / max(_PLAIN_FALL, np.abs(self.heat).max())))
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


class Flips(ExperimentTool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sensitivity = MapView()
        self.outcome = label(_HINT, wrap=True)
        self._done: tuple[Paint, str, str, float] | None = None  # a test's paint, attribute, deed and score before
        self.buttons = {
            "paint": push_button(
                "Flip with the least paint", lambda: self.run(Experiment.least_paint, self._flip_by_paint)
            ),
            "segments": push_button(
                "Flip with the fewest regions", lambda: self.run(Experiment.fewest_segments, self._flip_by_segments)
            ),
            "hide": push_button(
                "Hide the evidence", self._hide, "Paint the tenth of the face that argues most for the answer"
            ),
            "sensitivity": push_button("Hide each patch in turn", self._measure, "Map how far each moves the answer"),
        }
        words = column(self.outcome, self.progress, None, margin=4)
        self.set_content(row(column(*self.buttons.values(), None), self.sensitivity, words, grows=words, margin=8))

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        self.sensitivity.show_map(view.evidence.image, self.sensitivity.heat)
        self.buttons["hide"].setEnabled(view.heatmap(session.selection.heatmap) is not None)
        if self._done and self._done[:2] == (session.workspace.paint, view.name) and session.settled:
            what, before, now = *self._done[2:], view.score
            ending = "flipped the answer" if (before >= 0.5) != (now >= 0.5) else "left the answer as it was"
            self.outcome.setText(
                f"{what} moved {view.label} from {before:.2f} to {now:.2f}, and {ending}. Undo takes it back."
            )

    def forget(self) -> None:
        self.sensitivity.show_map(None, None)
        self.outcome.setText(_HINT)

    def _measure(self) -> None:
        def show(heat: np.ndarray) -> None:
            self.sensitivity.heat = heat
            self.outcome.setText(
                "Orange: hiding that patch moves the answer towards no, so it was evidence for. Blue: against."
            )
            self.refresh()

        self.run(Experiment.sensitivity, show)

    def _hide(self) -> None:
        chosen = self.session.selection

        def find(experiment: Experiment, _progress: ProgressCallback) -> np.ndarray | None:
            heat = heatmap(experiment.evidence, experiment.attribute, chosen.heatmap, chosen.map_kind)
            return None if heat is None else hottest(heat, experiment.present)

        self.run(
            find, lambda mask: None if mask is None else self._apply("Hiding the hottest tenth of the face", mask=mask)
        )

    def _flip_by_paint(self, mask: np.ndarray | None) -> None:
        if mask is None:
            self.outcome.setText(
                "No paint flipped this answer. Even with everything hidden, the network leans the same way."
            )
        else:
            self._apply(
                f"The least paint found, {mask.sum() / box_mask(FACE_BOX).sum():.0%} of the face's area,", mask=mask
            )

    def _flip_by_segments(self, segments: Sequence[str] | None) -> None:
        if segments is None:
            self.outcome.setText(
                "Switching regions off does not flip this answer, since the whole face still votes. Try paint."
            )
        else:
            self._apply(f"Switching off {'; '.join(REGIONS[name] for name in segments)}", segments=segments)

    def _apply(self, what: str, mask: np.ndarray | None = None, segments: Sequence[str] = ()) -> None:
        session, workspace = self.session, self.session.workspace
        if (view := session.view) and session.slot is not None:
            if mask is None:
                workspace.commit(replace(workspace.paint, dropped=workspace.paint.dropped.union(segments)))
            else:
                workspace.fill(outlines(mask), session.slot, session.placements)
            self._done = workspace.paint, view.name, what, view.score
