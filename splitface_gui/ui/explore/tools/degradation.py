"""How it degrades: a cover slides over this face, beside the accuracy that was measured on many."""

import html
import json
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF

from splitface_gui.analysis.sweep import FRACTIONS, SIDES, Sweep, curtain, sweep
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.face import affine
from splitface_gui.places import RESOURCES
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
from splitface_gui.zoo.models import RIVAL

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.detected_face import DetectedFace

_MEASURED = json.loads((RESOURCES / "degradation.json").read_bytes())
_GREY = "#8a94a3"
_PENS = {"committee": (LINES[0], 3), "full": (LINES[2], 1.5), RIVAL: (LINES[1], 3)}
_CAUSE = "Most of the gain is from training on partly hidden faces; the vote adds a little."


def _curves(plot: Plot, dotted: bool = False) -> dict[str, pg.PlotCurveItem]:
    plot.setXRange(0, 100, padding=0.06)
    plot.getAxis("bottom").setTicks([[(0, "0"), (50, "50% hidden"), (100, "all")]])
    plot.setMinimumHeight(90)
    curves = {
        name: pg.PlotCurveItem(pen=pg.mkPen(ink, width=1.5, dash=[1, 2]) if dotted else pg.mkPen(ink, width=width))
        for name, (ink, width) in _PENS.items()
    }
    for curve in curves.values():
        plot.addItem(curve)
    return curves


class Degradation(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job = Job(self)
        self.result: tuple[Sweep, Sweep] | None = None  # ours and the rival's
        self._subject: object = None
        self._rival: AttributeClassifier | None = None
        self._step: int | None = None
        self.plot = ScorePlot()
        self.measured = Plot()
        self._unsure = _curves(self.plot, dotted=True)
        self.curves = _curves(self.plot)
        self._measured_curves = _curves(self.measured)
        self._cursor = pg.InfiniteLine(0, pen=pg.mkPen(_GREY))
        self.plot.addItem(self._cursor)
        self._cursor.hide()
        self.measured.addItem(pg.InfiniteLine(_MEASURED["guessing"], angle=0, pen=pg.mkPen(_GREY, dash=[4, 4])))
        self.measured.getAxis("left").setTicks([[(fraction, f"{fraction}%") for fraction in range(70, 100, 10)]])
        self.side = Selector("Where the cover comes from", {side: f"from {side}" for side in SIDES}, self._turn)
        self.side.setMinimumContentsLength(9)
        self.freeze = push_button("Freeze and sweep", session.freeze_wanted.emit)
        self.title = label(role="heading", wrap=True)
        many = label(f"Right on {_MEASURED['faces']:,} CelebA test faces", "heading", wrap=True)
        self._key = label(wrap=True)
        self._key.setTextFormat(self._key.textFormat().RichText)
        left = column(row(self.title, self.freeze, self.side, grows=self.title), self.plot, grows=self.plot, spacing=0)
        plots = row(left, column(many, self.measured, grows=self.measured, spacing=4))
        plots.setStretch(0, 5)
        plots.setStretch(1, 4)
        self.set_content(column(plots, self._key, grows=plots, margin=6, spacing=2))
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self.plot.scene().sigMouseClicked.connect(self._keep)
        self.plot.installEventFilter(self)
        self.job.succeeded.connect(self._swept)
        self.job.failed.connect(lambda message: session.noticed.emit(message))

    def _turn(self, _side: str) -> None:
        self.refresh()

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        assert session.response and session.comparison
        side = self.side.currentData()
        subject = (
            None
            if session.playing
            else (view.evidence.detected, session.response.classifier, view.evidence.committee, side)
        )
        if subject != self._subject:
            self._subject = subject
            self.result = None
            self.job.cancel()
            if subject:
                self.job.start(lambda progress: self._sweep(*subject, progress))
        self.freeze.setVisible(session.playing)
        self.title.setText(f"{view.label}, on this face")
        self._draw(view, side)
        names = session.comparison.title, "its whole-face part alone", "ordinary network"
        keys = [
            f'<font color="{ink}">━</font>&nbsp;{html.escape(name)}'
            for (ink, _), name in zip(_PENS.values(), names, strict=True)
        ]
        self._key.setText(
            " &nbsp; ".join(
                [
                    *keys,
                    "dotted:&nbsp;can't&nbsp;tell",
                    "dashed:&nbsp;guessing.",
                    f'<font color="{colour("muted").name()}">{_CAUSE}</font>',
                ]
            )
        )

    def _sweep(
        self,
        detected: "DetectedFace",
        classifier: "AttributeClassifier",
        committee: str,
        side: str,
        progress: ProgressCallback,
    ) -> tuple[Sweep, Sweep]:
        """In the job's thread, and on the face without its paint."""
        self._rival = self._rival or Setup(RIVAL, self.session.setup.device, taught=()).classifier()
        return sweep(classifier, detected, committee, side, progress), sweep(
            self._rival, detected, DEFAULT_COMMITTEE, side, progress
        )

    def _swept(self, result: tuple[Sweep, Sweep]) -> None:
        self.result = result
        self.refresh()

    def _draw(self, view: AttributeView, side: str) -> None:
        lines = {}
        if self.result and self._rival:
            ours, theirs = self.result
            lines["committee"] = ours.scores[:, view.index], ours.reliable[:, view.index]
            lines["full"] = ours.full[:, view.index], ours.reliable[:, view.index]
            if view.name in self._rival.attributes:
                column = self._rival.attributes.index(view.name)
                lines[RIVAL] = theirs.scores[:, column], theirs.reliable[:, column]
        for name, curve in self.curves.items():
            scores, clear = lines.get(name, (np.zeros(0), np.zeros(0, bool)))
            fractions = 100 * FRACTIONS[: len(scores)]
            curve.setData(fractions, scores, connect=clear & np.roll(clear, -1))
            self._unsure[name].setData(fractions, scores)
            self._measured_curves[name].setData(100 * np.array(_MEASURED["shares"]), np.array(_MEASURED[side][name]))

    def _hover(self, position: QPointF) -> None:
        """The picture and the bars show the cover under the pointer."""
        if not self.result or self.session.slot is None or self.session.playing:
            return
        step = int(np.abs(100 * FRACTIONS - self.plot.getViewBox().mapSceneToView(position).x()).argmin())
        if step != self._step:
            self._step = step
            self._cursor.setPos(100 * FRACTIONS[step])
            self._cursor.show()
            outline = affine.corners(curtain(self.side.currentData(), FRACTIONS[step]))
            self.session.try_out(Paint((Stroke(outline, 0, slot=self.session.slot),) * (step > 0)))

    def _keep(self) -> None:
        """A click makes that cover the paint."""
        session = self.session
        if session.preview is not None and session.slot is not None:
            outlines = [stroke.points for stroke in session.preview.strokes]
            session.workspace.fill(outlines, session.slot, session.placements, afresh=True)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._step = None
            self._cursor.hide()
            self.session.try_out(None)
        return False

    def shut_down(self) -> None:
        super().shut_down()
        self.job.shut_down()
