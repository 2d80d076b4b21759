"""Charts for reports, as matplotlib figures. matplotlib is slow to import, so it loads with the first chart."""

import io
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which people with any common kind of colour vision can tell apart.
SERIES = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#b8a900")
Numbers = Sequence[float] | np.ndarray
_NOT_IN_SVG = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _literal(texts: Iterable[str]) -> list[str]:
    """Escape labels for matplotlib, which would read the text between two dollar signs as mathematics."""
    return [_NOT_IN_SVG.sub(" ", text).replace("$", r"\$") for text in texts]


def _axes(width: float, height: float, x_label: str = "", y_label: str = "") -> "tuple[Figure, Axes]":
    """An empty chart, with its size in inches."""
    from matplotlib.figure import Figure

    figure = Figure((width, height), layout="constrained")
    axes = figure.add_subplot(xlabel=_literal([x_label])[0], ylabel=_literal([y_label])[0], axisbelow=True)
    axes.set_prop_cycle(color=SERIES)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _rows(names: Sequence[str], row_height: float, label: str) -> "tuple[Figure, Axes]":
    """An empty chart with a row for each name, from the top down."""
    figure, axes = _axes(7.5, 0.8 + row_height * len(names), label)
    axes.set_yticks(range(len(names)), _literal(names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(axis="x", alpha=0.4)
    return figure, axes


def line_chart(
    series: Mapping[str, tuple[Numbers, Numbers]], x_label: str, y_label: str, guessing: float | None = None
) -> "Figure":
    """A line for each named pair of x and y values, and a dashed one at the level of `guessing`."""
    figure, axes = _axes(7.5, 3.6, x_label, y_label)
    lines = [axes.plot(x, y, linewidth=2)[0] for x, y in series.values()]
    labels = _literal(series)
    if guessing is not None:
        lines.append(axes.axhline(guessing, color="grey", linestyle="--"))
        labels.append("guessing")
    axes.grid(alpha=0.4)
    figure.legend(lines, labels, loc="outside right upper", frameon=False)
    return figure


def bar_chart(names: Sequence[str], series: Mapping[str, Numbers], label: str) -> "Figure":
    """A row for each name, with a bar for each series."""
    figure, axes = _rows(names, 0.18 + 0.02 * len(series), label)
    height = 0.8 / len(series)
    bars = [
        axes.barh(np.arange(len(names)) - 0.4 + height * index, values, height, align="edge")
        for index, values in enumerate(series.values())
    ]
    if len(series) > 1:
        figure.legend([each[0] for each in bars], _literal(series), loc="outside right upper", frameon=False)
    return figure


def box_chart(names: Sequence[str], five_numbers: np.ndarray, label: str) -> "Figure":
    """A box plot for each name, from its minimum, three quartiles and maximum."""
    figure, axes = _rows(names, 0.22, label)
    rows = np.arange(len(names))
    least, low, median, high, greatest = five_numbers.T
    axes.hlines(rows, least, greatest, "grey", zorder=1)
    axes.barh(rows, high - low, 0.6, low, color=SERIES[1], zorder=2)
    axes.vlines(median, rows - 0.3, rows + 0.3, "black", zorder=3)
    return figure


def grid_chart(
    rows: Sequence[str], columns: Sequence[str], shades: np.ndarray, texts: np.ndarray | None = None
) -> "Figure":
    """A cell for each row and column: blue for a shade of 1, white for 0, orange for -1 and grey for NaN."""
    from matplotlib.colors import LinearSegmentedColormap

    width = 0.5 + 0.09 * max(map(len, rows)) + 0.26 * len(columns)
    figure, axes = _axes(width, 0.5 + 0.09 * max(map(len, columns)) + 0.2 * len(rows))
    colours = LinearSegmentedColormap.from_list("", [SERIES[4], "white", SERIES[5]]).with_extremes(bad="lightgrey")
    axes.pcolormesh(shades, cmap=colours, vmin=-1, vmax=1)
    axes.set_xticks(np.arange(len(columns)) + 0.5, _literal(columns), rotation=90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, _literal(rows))
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    for (row, column), text in np.ndenumerate([] if texts is None else texts):
        ink = "white" if abs(shades[row, column]) > 0.6 else "black"
        axes.text(column + 0.5, row + 0.5, text, color=ink, ha="center", va="center_baseline", size=8)
    return figure


def to_svg(figure: "Figure") -> str:
    """Text is kept as text, so that the reader's own fonts draw any letters that matplotlib's font lacks."""
    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(text := io.StringIO(), format="svg", metadata={"Date": None})
    return text.getvalue()
