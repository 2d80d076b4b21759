"""An evaluation's figures as plots."""

import numpy as np
import pyqtgraph as pg

from splitface_gui.lineup.experiments.figures import BarFigure, Boxes, GridFigure, Lines
from splitface_gui.ui.plots import SERIES, Plot
from splitface_gui.ui.theme import colour


def _name_rows(plot: Plot, names: list[str]) -> None:
    plot.invertY(True)
    plot.setYRange(-0.6, len(names) - 0.4, padding=0)
    plot.getAxis("left").setTicks([list(enumerate(names))])
    plot.getAxis("left").setStyle(tickLength=0, textFillLimits=[(0, 1.5)])
    plot.getAxis("left").setWidth(max(map(plot.fontMetrics().horizontalAdvance, names)) + 16)


def plotted(drawing: Lines | BarFigure | Boxes | GridFigure) -> Plot:
    plot = Plot()
    plot.getPlotItem().setContentsMargins(6, 10, 16, 6)
    for side in ("left", "bottom"):
        plot.getAxis(side).enableAutoSIPrefix(False)
    match drawing:
        case Lines(series, x_label, y_label):
            if len(series) > 1:
                plot.addLegend(offset=(-16, -48), labelTextColor=colour("text"), brush=colour("panel", 220))
            for (name, (xs, ys)), ink in zip(series.items(), SERIES, strict=False):
                symbol = "o" if len(xs) <= 12 else None
                plot.plot(
                    xs,
                    ys,
                    name=name,
                    pen=pg.mkPen(ink, width=2),
                    symbol=symbol,
                    symbolSize=7,
                    symbolBrush=ink,
                    symbolPen=None,
                )
            plot.setYRange(0, max(max(ys.max() for _, ys in series.values()), 1))
            plot.setLabels(bottom=x_label, left=y_label)
            plot.showGrid(x=True, y=True, alpha=0.4)
        case BarFigure(names, values, label):
            plot.addItem(
                pg.BarGraphItem(
                    x0=0,
                    x1=np.nan_to_num(values),
                    y=np.arange(len(names)),
                    height=0.7,
                    brush=colour("accent"),
                    pen=pg.mkPen(None),
                )
            )
            plot.setLabels(bottom=label)
            _name_rows(plot, names)
        case Boxes(names, values, label):
            rows, (least, low, median, high, greatest) = np.arange(len(names)), values.T
            plot.addItem(
                pg.ErrorBarItem(
                    x=median, y=rows, left=median - least, right=greatest - median, beam=0.3, pen=colour("muted")
                )
            )
            for start, end in ((low, median), (median, high)):
                plot.addItem(
                    pg.BarGraphItem(x0=start, x1=end, y=rows, height=0.65, brush=SERIES[1], pen=colour("text"))
                )
            plot.setLabels(bottom=label)
            _name_rows(plot, names)
        case GridFigure(names, values):
            image = pg.ImageItem(values, levels=(-1, 1), rect=(-0.5, -0.5, len(names), len(names)))
            shades = pg.ColorMap([0, 0.5, 1], [colour("muted"), colour("panel"), colour("accent")])
            plot.addItem(image)
            pg.ColorBarItem((-1, 1), colorMap=shades, interactive=False).setImageItem(image, plot.getPlotItem())
            plot.getAxis("bottom").setTicks([[(place, str(place + 1)) for place in range(len(names))]])
            _name_rows(plot, [f"{name}  {place}" for place, name in enumerate(names, 1)])
    return plot
