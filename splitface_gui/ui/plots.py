"""pyqtgraph plots in the window's colours."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize

from splitface_gui.drawing.charts import SERIES
from splitface_gui.ui.saving import offer_saving
from splitface_gui.ui.theme import colour

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

# For lines that are attributes or networks. Orange and blue are kept for yes and no.
LINES = ("#12a37f", "#d6569d", "#8f76e8", "#a39b1d", "#8a94a3", "#9c6644")

__all__ = ["LINES", "SERIES", "Plot", "ScorePlot"]


class Plot(pg.PlotWidget):
    """A plot that cannot be dragged out of place, and follows the theme. Labels take markup, so escape names."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumHeight(30)
        offer_saving(self)
        self.restyle()

    def sizeHint(self) -> QSize:
        """A plot asks for little and takes the room that is left, or a page with wrapped text would scroll."""
        return QSize(200, self.minimumHeight())

    def restyle(self) -> None:
        self.setBackground(colour("panel"))
        for side in ("left", "bottom", "top", "right"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(colour("line"))
            axis.setTextPen(colour("muted"))
            axis.setTickFont(self.font())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and vars(self).get("plotItem"):
            self.restyle()
        super().changeEvent(event)


class ScorePlot(Plot):
    """Scores from no to yes go up its side, with a line at 0.5."""

    def __init__(self) -> None:
        super().__init__()
        self.setYRange(0, 1, padding=0.06)
        self.getAxis("left").setTicks([[(0, "no"), (0.5, ""), (1, "yes")]])
        self.addItem(pg.InfiniteLine(0.5, angle=0, pen=pg.mkPen("#8a94a380", dash=[4, 4])))
