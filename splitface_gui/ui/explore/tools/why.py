"""Why this answer: who voted, in rank order, with their crops, scores and thresholds."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QSizePolicy

from splitface_gui.analysis.view import STANDINGS, AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.ui.explore.status import Selector
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.explore.tools.voter_strip import VoterStrip
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.plots import Plot
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


class Why(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title, self.detail, self.strip = label(role="heading"), label(role="muted"), VoterStrip(session)
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        sources = dict.fromkeys([ALL_VOTERS, *(name for name in PREDICTORS if name != "GP")], "")
        self.source = Selector(lambda: sources, lambda name: session.select(heatmap=name))
        self._plot = plot = Plot()
        plot.setToolTip("Each predictor's score, moved so that its threshold is the line")
        plot.hideAxis("left")
        plot.hideAxis("bottom")
        plot.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
        plot.setRange(xRange=(0, len(PREDICTORS)), yRange=(-0.55, 1.04), padding=0)
        self._places = np.arange(len(PREDICTORS)) + 0.5
        self._tracks, self._bars = (
            pg.BarGraphItem(x=self._places, height=1, width=0.5, pen=pg.mkPen(None)) for _ in range(2)
        )
        self._thresholds = pg.InfiniteLine(0.5, angle=0)
        self._texts = [pg.TextItem(anchor=(0.5, 0.5)) for _ in PREDICTORS]
        for item in (self._tracks, self._bars, self._thresholds, *self._texts):
            plot.addItem(item)
        header = row(self.title, self.detail, label("Map from", "muted"), self.source, grows=self.detail)
        self.set_content(column(header, self.strip, plot, grows=plot, margin=6, spacing=2))

    def show_face(self, view: AttributeView) -> None:
        states = [voter.standing for voter in view.voters.values()]
        scores = [(voter.lean + 1) / 2 * (voter.standing in STANDINGS[:2]) for voter in view.voters.values()]
        self.title.setText(f"{view.label}: {view.verdict}, {view.score:.2f}")
        counts = [f"{states.count(state)} {state}" for state in STANDINGS if state in states]
        self.detail.setText(f"{', '.join(counts)}; best ranked first. {view.reason}")
        self.source.show_choice(self.session.selection.heatmap)
        self.strip.show_face(view)
        inks = np.where(np.array(states) != "voted", "absent", np.where(np.array(scores) >= 0.5, "yes", "no"))
        self._tracks.setOpts(brush=colour("hover"))
        self._bars.setOpts(height=scores, brushes=[colour(ink) for ink in inks])
        font = self.font()
        room = (self.width() / len(PREDICTORS) - 4) / self.fontMetrics().horizontalAdvance("dropped")
        font.setPointSizeF(min(0.85, max(room, 0.5)) * font.pointSizeF())
        for text, place, state, score in zip(self._texts, self._places, states, scores, strict=True):
            text.setText(
                f"{score:.2f}" if state in STANDINGS[:2] else state, colour("text" if state == "voted" else "muted")
            )
            text.setFont(font)
            text.setPos(place, -0.28)
