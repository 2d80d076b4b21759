"""The chosen and the pinned attributes over time, with the occluded spans shaded."""

import html

import numpy as np
import pyqtgraph as pg

from splitface_gui.analysis.view import OPPOSITES, AttributeView
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column
from splitface_gui.ui.plots import LINES, ScorePlot
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.history import SECONDS
from splitface_gui.workspace.session import Session

_HINT = "Shaded where hidden. P pins an answer."


class OverTime(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self._key = ScorePlot(), label(wrap=True)
        self._key.setTextFormat(self._key.textFormat().RichText)
        self.plot.setAccessibleName("Scores over the last seconds")
        self.shade = pg.BarGraphItem(x0=[], x1=[], y0=0, height=1, pen=pg.mkPen(None))
        self.curves = [pg.PlotCurveItem(pen=pg.mkPen(ink, width=2), connect="finite") for ink in LINES]
        for item in (self.shade, *self.curves):
            self.plot.addItem(item)
        self.set_content(column(self._key, self.plot, grows=self.plot, margin=2, spacing=0))

    def show_face(self, view: AttributeView) -> str | None:
        return self.show_no_face()

    def show_no_face(self) -> str | None:
        """The lines go on, with a gap, while the face is away."""
        session, history = self.session, self.session.history
        if not (history.moments and session.response):
            return "Open a video or a camera to see scores over time. Open has a sample in motion."
        names = session.featured[: len(LINES)]
        classifier = session.response.classifier
        for curve in self.curves[len(names) :]:
            curve.setData([], [])
        for name, curve in zip(names, self.curves, strict=False):
            times, scores = history.series(classifier.attributes.index(name))
            curve.setData(times, 1 - scores if name in OPPOSITES else scores, connect="finite")
        spans = np.array(history.occluded_spans()).reshape(-1, 2)
        self.shade.setOpts(x0=spans[:, 0], x1=spans[:, 1], brush=colour("absent", 80))
        start = max(history.moments[0].time, history.moments[-1].time - SECONDS)
        self.plot.setXRange(start, max(history.moments[-1].time, start + 5), padding=0.01)
        keys = [
            f'<font color="{ink}">■</font> {html.escape(OPPOSITES.get(name, classifier.records[name].label))}'
            for name, ink in zip(names, LINES, strict=False)
        ]
        hint = f'<font color="{colour("muted").name()}">{_HINT}</font>'
        self._key.setText(" &nbsp; ".join([*keys, hint]))
        return None
