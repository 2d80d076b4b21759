"""The chosen and the pinned attributes over time, with the occluded spans shaded."""

import html

import numpy as np
import pyqtgraph as pg

from splitface_gui.analysis.names import naming
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column
from splitface_gui.ui.plots import SERIES, ScorePlot
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.history import SECONDS
from splitface_gui.workspace.session import Session

_HINT = "In seconds; shaded where occluded. P pins the chosen attribute."


class TimePlot(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self._key = ScorePlot(), label()
        self._key.setTextFormat(self._key.textFormat().RichText)
        self.shade = pg.BarGraphItem(x0=[], x1=[], y0=0, height=1, pen=pg.mkPen(None))
        self.curves = [pg.PlotCurveItem(pen=pg.mkPen(ink, width=2), connect="finite") for ink in SERIES]
        for item in (self.shade, *self.curves):
            self.plot.addItem(item)
        self.set_content(column(self._key, self.plot, grows=self.plot, margin=6, spacing=0))

    def show_face(self, view: AttributeView) -> str | None:
        session, history = self.session, self.session.history
        if not history.moments:
            return "Open a video or a camera to see scores over time. Samples has one in motion."
        pinned = [name for name in session.selection.pinned if name in session.attributes]
        names = list(dict.fromkeys([view.name, *pinned]))[: len(SERIES)]
        for number, curve in enumerate(self.curves):
            series = history.series(view.evidence.attributes.index(names[number])) if number < len(names) else ([], [])
            curve.setData(*series, connect="finite")
        spans = np.array(history.occluded_spans()).reshape(-1, 2)
        self.shade.setOpts(x0=spans[:, 0], x1=spans[:, 1], brush=colour("absent", 80))
        start = max(history.moments[0].time, history.moments[-1].time - SECONDS)
        self.plot.setXRange(start, max(history.moments[-1].time, start + 5), padding=0.01)
        keys = [
            f'<font color="{ink}">■</font> {html.escape(naming(name).label)}'
            for name, ink in zip(names, SERIES, strict=False)
        ]
        hint = f'<font color="{colour("muted").name()}">{_HINT}</font>'
        self._key.setText(" &nbsp; ".join([*keys, hint]))
        return None
