"""As more is hidden: a cover slides over this face, beside the accuracy that was measured on many."""

import functools
import html
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent

from splitface_gui.analysis.comparison import Change, change, claim_of, title_of_model
from splitface_gui.analysis.sweep import FRACTIONS, SIDES, Sweep, sliding_box, sweep
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.evaluation.curves import shipped_curves
from splitface_gui.face import affine
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.controls import Selector
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.plots import LINES, Plot, ScorePlot
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.paint import Paint, Stroke
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.session import Session
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.detected_face import DetectedFace

_GREY = "#8a94a3"
_INKS = LINES[0], LINES[1]  # ours and the rival's
_KEY_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_ENDINGS = {Change.LOST: "can't tell at", Change.FLIPPED: "flips at"}


def first_change(scores: np.ndarray, reliable: np.ndarray) -> str:
    """What a sweep does to a network's answer, in the fair score's words."""
    claims = list(map(claim_of, scores, reliable))
    if claims[0] is None:
        return "can't tell from the start"
    outcomes = [change(claims[0], claim) for claim in claims]
    events = sorted((outcomes.index(each), words) for each, words in _ENDINGS.items() if each in outcomes)
    return ", ".join(f"{words} {FRACTIONS[step]:.0%}" for step, words in events) or "keeps its answer"


def _add_curve(plot: Plot, ink: str, width: float, dash: list[int] | None = None) -> pg.PlotCurveItem:
    plot.addItem(curve := pg.PlotCurveItem(pen=pg.mkPen(ink, width=width, dash=dash)))
    return curve


class MeasuredPlot(Plot):
    """The shipped models' accuracy as the cover advances."""

    def __init__(self) -> None:
        super().__init__()
        self.ours, self._theirs = shipped_curves(DEFAULT_MODEL), shipped_curves(RIVAL)
        self._curves = [_add_curve(self, *pen) for pen in ((_GREY, 1.5), (_INKS[0], 3), (_INKS[1], 3))]
        guessing = {"label": "guessing", "labelOpts": {"position": 0.2, "color": _GREY, "anchors": [(0.5, 1)] * 2}}
        self.addItem(pg.InfiniteLine(self.ours.guessing, angle=0, pen=pg.mkPen(_GREY, dash=[4, 4]), **guessing))
        self.getAxis("left").setTicks([[(percent, f"{percent}%") for percent in range(60, 100, 5)]])
        self.setAccessibleName("Accuracy on many faces as more is hidden")
        self.setToolTip("The thin grey line is SplitFace's whole-face network alone, without the parts' votes.")

    def show_side(self, side: str) -> None:
        lines = self.ours.full[side], self.ours.committee[side], self._theirs.committee[side]
        for curve, line in zip(self._curves, lines, strict=True):
            curve.setData(100 * np.array(self.ours.fractions), np.array(line))


class SweepPlot(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job = Job(self)
        self.result: tuple[Sweep, Sweep] | None = None  # ours and the rival's
        self._subject: object = None
        self._rival: AttributeClassifier | None = None
        self._load_rival = functools.lru_cache(1)(Setup.rival_classifier)
        self._step: int | None = None  # of the sweep, under the pointer
        self.plot, self.measured = ScorePlot(), MeasuredPlot()
        self.plot.setAccessibleName("This face's score as more is hidden")
        self.plot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for plot in (self.plot, self.measured):
            plot.setXRange(0, 100, padding=0.07)
            plot.getAxis("bottom").setTicks([[(0, "0"), (50, "50% hidden"), (100, "all")]])
        self._unsure = [_add_curve(self.plot, ink, 1.5, [1, 2]) for ink in _INKS]
        self.curves = [_add_curve(self.plot, ink, 3) for ink in _INKS]
        self._cursor = pg.InfiniteLine(0, pen=pg.mkPen(_GREY))
        self.plot.addItem(self._cursor)
        self._cursor.hide()
        sides = {side: f"from the {side}" for side in SIDES}
        self.side = Selector("Where the cover comes from", sides, lambda _: self.refresh())
        self.freeze = push_button("Freeze and sweep", session.freeze_wanted.emit)
        self.title = label(role="heading")
        self.key = label()
        self.key.setTextFormat(Qt.TextFormat.RichText)
        many = label(f"Right on {self.measured.ours.faces:,} test faces", "heading")
        plots = row(column(self.title, self.plot, grows=self.plot), column(many, self.measured, grows=self.measured))
        plots.setStretch(0, 5)
        plots.setStretch(1, 4)
        foot = row(self.key, self.freeze, self.side, grows=self.key)
        self.set_content(column(plots, foot, grows=plots, margin=4, spacing=2))
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self.plot.scene().sigMouseClicked.connect(self._keep)
        self.plot.installEventFilter(self)
        self.job.succeeded.connect(self._swept)
        self.job.failed.connect(lambda message: session.noticed.emit(message))

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        assert session.response
        side = self.side.currentData()
        subject = view.evidence.detected, session.response.classifier, view.evidence.committee, side
        if session.playing or (subject, session.setup.rival) != self._subject:
            self._subject = None if session.playing else (subject, session.setup.rival)
            self.result = None
            self.job.cancel()
            if not session.playing:
                self.job.start(lambda progress: self._sweep(*subject, progress))
        self.freeze.setVisible(session.playing)
        self.title.setText(f"{view.label}, on this face")
        self.measured.show_side(side)
        self._draw(view)

    def _sweep(
        self,
        detected: "DetectedFace",
        classifier: "AttributeClassifier",
        committee: str,
        side: str,
        progress: ProgressCallback,
    ) -> tuple[Sweep, Sweep]:
        """Sweep the unpainted face with our model and with the rival. This runs in the job's thread."""
        self._rival = self._load_rival(self.session.setup)
        ours = sweep(classifier, detected, committee, side, progress)
        return ours, sweep(self._rival, detected, DEFAULT_COMMITTEE, side, progress)

    def _swept(self, result: tuple[Sweep, Sweep]) -> None:
        self.result = result
        self.refresh()

    def _draw(self, view: AttributeView) -> None:
        """A line is solid where its network answers, and dotted where it cannot tell."""
        assert self.session.comparison
        keys = []
        outputs = view.evidence.attributes, self._rival.attributes if self._rival else ()
        for side, title in enumerate((self.session.comparison.title, title_of_model(self.session.setup.rival))):
            scores, reliable, story = np.zeros(0), np.zeros(0, bool), ""
            if self.result and view.name in outputs[side]:
                index = outputs[side].index(view.name)
                scores, reliable = (
                    view.oriented(self.result[side].scores[:, index]),
                    self.result[side].reliable[:, index],
                )
                story = first_change(scores, reliable)
            percents = 100 * FRACTIONS[: len(scores)]
            self.curves[side].setData(percents, scores, connect=reliable & np.roll(reliable, -1))
            self._unsure[side].setData(percents, scores)
            muted = f'<font color="{colour("muted").name()}">{story}</font>'
            keys.append(f'<font color="{_INKS[side]}">━</font> {html.escape(title)} {muted}')
        self.key.setText("<br>".join(keys))

    def _hover(self, position: QPointF) -> None:
        self.show_step(int(np.abs(100 * FRACTIONS - self.plot.getViewBox().mapSceneToView(position).x()).argmin()))

    def show_step(self, step: int) -> None:
        """The picture, the tiles and the answers show the face under that cover."""
        if step != self._step and self.result and self.session.slot is not None and not self.session.playing:
            self._step = step
            self._cursor.setPos(100 * FRACTIONS[step])
            self._cursor.show()
            outline = affine.corners(sliding_box(self.side.currentData(), FRACTIONS[step]))
            self.session.try_out(Paint((Stroke(outline, 0, slot=self.session.slot),) * (step > 0)))

    def _keep(self) -> None:
        """A click makes that cover the paint."""
        session = self.session
        if session.preview is not None and session.slot is not None:
            outlines = [stroke.points for stroke in session.preview.strokes]
            session.workspace.fill(outlines, session.slot, session.placements, afresh=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._step = None
            self._cursor.hide()
            self.session.try_out(None)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _KEY_STEPS:
            self.show_step(min(max((self._step or 0) + _KEY_STEPS[event.key()], 0), len(FRACTIONS) - 1))
        return False

    def shut_down(self) -> None:
        super().shut_down()
        self.job.shut_down()
