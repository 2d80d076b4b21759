"""pyqtgraph plots in the window's colours."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent

from splitface_gui.ui.theme import colour

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

# Okabe and Ito's colours, which people with any common colour vision tell apart.
SERIES = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#b8a900")


class Plot(pg.PlotWidget):
    """A plot that cannot be dragged out of place, and follows the theme. Labels take markup, so escape names."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.restyle()

    def restyle(self) -> None:
        self.setBackground(colour("panel"))
        for side in ("left", "bottom", "top", "right"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(colour("line"))
            axis.setTextPen(colour("muted"))
            axis.setTickFont(self.font())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and "plotItem" in vars(self):
            self.restyle()
        super().changeEvent(event)
