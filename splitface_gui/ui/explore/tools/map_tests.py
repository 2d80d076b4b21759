"""Testing a heatmap: against occlusion sensitivity, by hiding what it points to, and by the smallest flip."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.experiments import Experiment, box_mask, hottest
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import coloured
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import FACE_BOX
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.tools.tool import ExperimentTool
from splitface_gui.ui.job import Progress
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.paint import Paint, outlines
from splitface_gui.workspace.session import Session

_HINT = "A map claims that some pixels matter. Hide them, and see whether they did."


class MapView(QWidget):
    def __init__(self, title: str, scale: float) -> None:
        super().__init__()
        self._title, self._scale = f"{title}, ±{scale:g}", scale
        self._face: np.ndarray | None = None
        self.heat: np.ndarray | None = None

    def show_map(self, face: np.ndarray | None, heat: np.ndarray | None) -> None:
        self._face, self.heat = face, heat
        self.setFixedWidth(8 * self.fontMetrics().height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = min(self.height() - self.fontMetrics().height() - 2, self.width() * ALIGNED_SIZE[1] / ALIGNED_SIZE[0])
        box = QRectF(0, 0, height * ALIGNED_SIZE[0] / ALIGNED_SIZE[1], height)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(0, height + 2, self.width(), self.height()), Qt.AlignmentFlag.AlignTop, self._title)
            if self._face is not None:
                painter.setOpacity(0.25 if self.heat is None else 1)
                painter.drawImage(box, to_qimage(self._face))
            if self.heat is not None:
                painter.setOpacity(0.7)
                painter.drawImage(box, to_qimage(coloured(self.heat / self._scale)))


class MapTests(ExperimentTool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.activation, self.sensitivity = (
            MapView("Activation", 1),
            MapView("Sensitivity", 3),
        )
        self.outcome = label(_HINT, wrap=True)
        self._done: tuple[Paint, str, str, float] | None = None  # a test's paint, attribute, deed and score before
        self.buttons = {
            "sensitivity": push_button(
                "Measure sensitivity", self._measure, "Hide each small patch in turn, and map how far the logit falls"
            ),
            "hide": push_button(
                "Hide the evidence", self._hide, "Paint the tenth of the face that argues most for the answer"
            ),
            "paint": push_button(
                "Flip with least paint", lambda: self.run(Experiment.least_paint, self._flip_by_paint)
            ),
            "segments": push_button(
                "Flip with fewest segments", lambda: self.run(Experiment.fewest_segments, self._flip_by_segments)
            ),
        }
        words = column(self.outcome, self.progress, None, margin=4)
        self.set_content(
            row(self.activation, self.sensitivity, column(*self.buttons.values(), None), words, grows=words, margin=8)
        )

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        self.activation.show_map(view.evidence.image, view.heatmap(session.selection.heatmap))
        self.sensitivity.show_map(view.evidence.image, self.sensitivity.heat)
        self.buttons["hide"].setEnabled(self.activation.heat is not None)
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
                "Warm: hiding that patch lowers the score. Cool: hiding it raises the score. Both scales are logits."
            )
            self.refresh()

        self.run(Experiment.sensitivity, show)

    def _hide(self) -> None:
        source = self.session.selection.heatmap

        def find(experiment: Experiment, _progress: Progress) -> np.ndarray | None:
            heat = heatmap(experiment.evidence, experiment.attribute, source)
            return None if heat is None else hottest(heat, experiment.present)

        self.run(
            find, lambda mask: None if mask is None else self._apply("Hiding the hottest tenth of the face", mask=mask)
        )

    def _flip_by_paint(self, mask: np.ndarray | None) -> None:
        if mask is None:
            self.outcome.setText(
                "No paint that the search tried flips this answer: with everything hidden, the model still gives it."
            )
        else:
            self._apply(
                f"The least paint found, {mask.sum() / box_mask(FACE_BOX).sum():.0%} of the face's area,", mask=mask
            )

    def _flip_by_segments(self, segments: Sequence[str] | None) -> None:
        if segments is None:
            self.outcome.setText(
                "No segments that the search dropped flip this answer: FULL and GP still see the whole face. Try paint."
            )
        else:
            self._apply(f"Dropping {', '.join(segments)}", segments=segments)

    def _apply(self, what: str, mask: np.ndarray | None = None, segments: Sequence[str] = ()) -> None:
        session, workspace = self.session, self.session.workspace
        if (view := session.view) and session.seat is not None:
            if mask is None:
                workspace.commit(replace(workspace.paint, dropped=workspace.paint.dropped.union(segments)))
            else:
                workspace.cover(outlines(mask), session.seat, session.placements)
            self._done = workspace.paint, view.name, what, view.score
