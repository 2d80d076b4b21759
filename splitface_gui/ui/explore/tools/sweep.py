"""Slide an occluder across the face, and plot the committee and each predictor."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF

from splitface_gui.analysis import experiments
from splitface_gui.analysis.view import AttributeView
from splitface_gui.model.inputs import FIRST_SEGMENT, PREDICTORS
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.tools.tool import ExperimentTool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.plots import SERIES, ScorePlot
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


class SweepTool(ExperimentTool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: experiments.Sweep | None = None
        self.plot, self._title, self.reading = ScorePlot(), label(role="heading"), label(role="muted")
        self.plot.setXRange(0, 100, padding=0.01)
        self.plot.getAxis("bottom").setTicks([[(share, f"{share}%") for share in range(0, 100, 20)]])
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self._items: list[pg.GraphicsObject] = []
        self._cursor = pg.InfiniteLine(0, pen=pg.mkPen("#8a94a3"))
        self.plot.addItem(self._cursor)
        self.buttons = {side: push_button(side.capitalize(), partial(self._sweep, side)) for side in experiments.SIDES}
        header = row(self._title, *self.buttons.values(), self.progress, None, spacing=6)
        self.set_content(column(header, self.plot, self.reading, grows=self.plot, margin=6, spacing=2))
        self.forget()

    def show_face(self, view: AttributeView) -> None:
        self._title.setText(f"Sweep over {view.label} from the")

    def forget(self) -> None:
        self.result = None
        while self._items:
            self.plot.removeItem(self._items.pop())
        self._cursor.hide()
        self.reading.setText("Choose a side. The plot shows the score against the share of the head that is covered.")

    def _sweep(self, side: str) -> None:
        self.run(lambda experiment, progress: experiment.sweep(side, progress), self._plot)

    def _plot(self, result: experiments.Sweep) -> None:
        self.forget()
        self.result, shares = result, 100 * result.shares
        for number, scores in enumerate(result.predictors.T):
            ink, seen = (
                SERIES[number] if number < FIRST_SEGMENT else colour("absent"),
                np.flatnonzero(np.isfinite(scores)),
            )
            if len(seen):
                self._items.append(
                    pg.PlotCurveItem(
                        shares[seen], scores[seen], pen=pg.mkPen(ink, width=1.5 if number < FIRST_SEGMENT else 1)
                    )
                )
                self._items.append(
                    pg.ScatterPlotItem(shares[seen[-1:]], scores[seen[-1:]], size=6, brush=ink, pen=None)
                )
        self._items.append(pg.PlotCurveItem(shares, result.scores, pen=pg.mkPen(colour("text"), width=3)))
        for item in self._items:
            self.plot.addItem(item)
        self.reading.setText(
            "Thick: the committee. Orange: FULL. Blue: GP. Grey: segments, up to where each drops. Point at the plot."
        )

    def _hover(self, position: QPointF) -> None:
        if result := self.result:
            point = self.plot.getViewBox().mapSceneToView(position)
            step = int(np.abs(100 * result.shares - point.x()).argmin())
            nearest = int(np.nanargmin(np.abs(result.predictors[step] - point.y())))
            self._cursor.setPos(100 * result.shares[step])
            self._cursor.show()
            segments = np.isfinite(result.predictors[step, FIRST_SEGMENT:]).sum()
            self.reading.setText(
                f"{result.shares[step]:.0%} covered: the committee gives {result.scores[step]:.2f}, "
                f"with {segments} segments left. "
                f"The nearest line is {PREDICTORS[nearest]}, at {result.predictors[step, nearest]:.2f}."
            )
            mask = experiments.box_mask(experiments.curtain(result.side, result.shares[step]))
            self.session.point_at(PREDICTORS[nearest] if nearest >= FIRST_SEGMENT else None, mask)

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor.hide()
        self.session.point_at()
