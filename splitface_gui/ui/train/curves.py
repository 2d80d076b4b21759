"""A run's loss and validation accuracy."""

from typing import Any

from PySide6.QtWidgets import QWidget

from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column
from splitface_gui.ui.plots import SERIES, Plot


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        losses, accuracies = Plot(), Plot()
        for plot in (losses, accuracies):
            plot.setXRange(0, 100, padding=0.02)
            plot.getAxis("bottom").setTicks([[(share, f"{share}%") for share in range(0, 101, 20)]])
            plot.getAxis("left").setWidth(48)
            plot.getPlotItem().layout.setContentsMargins(0, 12, 8, 4)
        self.loss = losses.plot(pen={"color": SERIES[0], "width": 2})
        self.accuracy = accuracies.plot(
            pen={"color": SERIES[1], "width": 2}, symbol="o", symbolSize=7, symbolPen=None, symbolBrush=SERIES[1]
        )
        titles = (
            label("Training loss", "heading"),
            label("FULL's accuracy on a few validation faces, in percent", "heading"),
        )
        self.setLayout(column(titles[0], losses, titles[1], accuracies, margin=10))

    def show_progress(self, lines: list[dict[str, Any]]) -> None:
        for curve, figure, scale in ((self.loss, "loss", 1), (self.accuracy, "accuracy", 100)):
            points = sorted(
                (100 * line["share"], scale * line[figure]) for line in lines if figure in line and "loss" in line
            )
            curve.setData([x for x, _ in points], [y for _, y in points])
