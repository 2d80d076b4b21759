"""Why this answer: who voted, in rank order, with their crops, scores and thresholds."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QSizePolicy

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import ALL_VOTERS
from splitface_gui.analysis.names import naming
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.committees import thresholds_of
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import Doubt
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.explore.rows import verdict
from splitface_gui.ui.explore.status import Selector
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.explore.tools.voter_strip import VoterStrip, standing
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.plots import Plot
from splitface_gui.ui.theme import colour

_ORDER = ("voted", "unused", "pruned", "dropped")
_BRIEFLY = {Doubt.CLOSE_CALL: "Too close to call.", Doubt.HIDDEN: "The telling parts are hidden."}


class Why(Tool):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.title, self.detail, self.strip = label(role="heading"), label(role="muted"), VoterStrip(explorer)
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        sources = dict.fromkeys([ALL_VOTERS, *(name for name in PREDICTORS if name != "GP")], "")
        self.source = Selector(lambda: sources, lambda name: explorer.select(heatmap=name))
        self._plot = plot = Plot()
        plot.setToolTip("Each predictor's score, and a line at its threshold")
        plot.hideAxis("left")
        plot.hideAxis("bottom")
        plot.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
        plot.setRange(xRange=(0, len(PREDICTORS)), yRange=(-0.55, 1.04), padding=0)
        self._places = np.arange(len(PREDICTORS)) + 0.5
        self._tracks, self._bars = (
            pg.BarGraphItem(x=self._places, height=1, width=0.5, pen=pg.mkPen(None)) for _ in range(2)
        )
        self._thresholds = pg.PlotCurveItem(connect="pairs")
        self._texts = [pg.TextItem(anchor=(0.5, 0.5)) for _ in PREDICTORS]
        for item in (self._tracks, self._bars, self._thresholds, *self._texts):
            plot.addItem(item)
        header = row(self.title, self.detail, label("Map from", "muted"), self.source, grows=self.detail)
        self.set_content(column(header, self.strip, plot, grows=plot, margin=6, spacing=2))

    def show_face(self, face: Evidence, attribute: int) -> None:
        states = [standing(face, attribute, number) for number in range(len(PREDICTORS))]
        rows = sorted(
            range(len(PREDICTORS)), key=lambda n: (_ORDER.index(states[n]), face.calibration.ranks[n, attribute])
        )
        self.title.setText(
            f"{naming(face.attributes[attribute]).label}: {verdict(face, attribute)}, {face.scores[attribute]:.2f}"
        )
        counts = [f"{states.count(state)} {state}" for state in _ORDER if state in states]
        self.detail.setText(f"{', '.join(counts)}; best ranked first. {_BRIEFLY.get(face.doubts[attribute], '')}")
        self.source.show_choice(self.explorer.workspace.heatmap)
        self.strip.show_face(face, attribute, rows)

        states = [states[number] for number in rows]
        scored = np.isin(states, _ORDER[:2])
        scores = sigmoid(face.prediction.logits[rows, attribute]) * scored
        thresholds = thresholds_of(face.committee, face.calibration)[rows, attribute]
        inks = np.where(np.array(states) != "voted", "absent", np.where(scores >= thresholds, "supports", "opposes"))
        self._tracks.setOpts(brush=colour("hover"))
        self._bars.setOpts(height=scores, brushes=[colour(ink) for ink in inks])
        ends = np.add.outer(self._places[scored], (-0.34, 0.34)).ravel()
        self._thresholds.setData(ends, thresholds[scored].repeat(2), pen=pg.mkPen(colour("text")), connect="pairs")
        font = self.font()
        room = (self.width() / len(PREDICTORS) - 4) / self.fontMetrics().horizontalAdvance("dropped")
        font.setPointSizeF(min(0.85, max(room, 0.5)) * font.pointSizeF())
        for text, place, state, score in zip(self._texts, self._places, states, scores, strict=True):
            text.setText(
                f"{score:.2f}" if state in _ORDER[:2] else state, colour("text" if state == "voted" else "muted")
            )
            text.setFont(font)
            text.setPos(place, -0.28)
