"""Charts as SVG text, for reports. They use only what both browsers and Qt can draw."""

import html
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

# Okabe and Ito's colours, which people with any common colour vision tell apart.
SERIES = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#b8a900")
INK, GRID = "#1b2028", "#d5d9e0"
Numbers = Sequence[float] | np.ndarray
_LETTER = 6.6  # a generous mean width, in pixels


class Chart:
    def __init__(self, width: float, height: float) -> None:
        self._size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
        self._parts: list[str] = []
        self.rectangle(0, 0, width, height, "#ffffff")

    def rectangle(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._parts.append(f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>')

    def line(self, points: Iterable[tuple[float, float]], colour: str = GRID, width: float = 1) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>')

    def text(self, x: float, y: float, text: str, anchor: str = "start", angle: float = 0, colour: str = INK) -> None:
        """Centred on `y`. `anchor` is start, middle or end."""
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({angle})" y="4" text-anchor="{anchor}"'
        self._parts.append(f'<text {place} fill="{colour}">{html.escape(text)}</text>')

    def legend(self, x: float, y: float, names: Iterable[str]) -> None:
        for index, name in enumerate(names):
            self.rectangle(x, y + 18 * index - 5, 10, 10, SERIES[index % len(SERIES)])
            self.text(x + 15, y + 18 * index, name)

    def svg(self) -> str:
        style = 'font-family="sans-serif" font-size="11"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {self._size} {style}>{"".join(self._parts)}</svg>'


def room_for(names: Iterable[str]) -> float:
    return _LETTER * max(map(len, names), default=0) + 12


def ticks(low: float, high: float) -> np.ndarray:
    """A few round numbers, from at most `low` to at least `high`."""
    span = (high - low) or 1
    step = min(size for size in 10 ** np.floor(np.log10(span / 6)) * np.array([1, 2, 5, 10]) if span / size <= 6)
    first = np.floor(low / step + 1e-9)
    return np.arange(first, max(np.ceil(high / step - 1e-9), first + 1) + 1) * step + 0.0


def _finite_ticks(values: Iterable[Numbers]) -> np.ndarray:
    numbers = np.concatenate([np.asarray(part, float) for part in values])
    numbers = numbers[np.isfinite(numbers)]
    return ticks(numbers.min(), numbers.max()) if len(numbers) else ticks(0, 1)


def line_chart(series: Mapping[str, tuple[Numbers, Numbers]], x_label: str, y_label: str) -> str:
    """A line for each named pair of x and y values."""
    left, top, right, bottom = 56, 14, 476, 264
    canvas = Chart(right + 36 + room_for(series), bottom + 44)
    x_ticks, y_ticks = (_finite_ticks(pair[axis] for pair in series.values()) for axis in (0, 1))
    for value, x in zip(x_ticks, np.linspace(left, right, len(x_ticks)), strict=True):
        canvas.line([(x, top), (x, bottom)])
        canvas.text(x, bottom + 12, f"{value:g}", "middle")
    for value, y in zip(y_ticks, np.linspace(bottom, top, len(y_ticks)), strict=True):
        canvas.line([(left, y), (right, y)])
        canvas.text(left - 6, y, f"{value:g}", "end")
    for index, (xs, ys) in enumerate(series.values()):
        places = np.interp(xs, x_ticks[[0, -1]], (left, right)), np.interp(ys, y_ticks[[0, -1]], (bottom, top))
        canvas.line(
            [(x, y) for x, y in zip(*places, strict=True) if np.isfinite(x + y)], SERIES[index % len(SERIES)], 2
        )
    canvas.text((left + right) / 2, bottom + 32, x_label, "middle")
    canvas.text(12, (top + bottom) / 2, y_label, "middle", -90)
    canvas.legend(right + 16, top + 6, series)
    return canvas.svg()


def bar_chart(names: Sequence[str], series: Mapping[str, Numbers], label: str) -> str:
    """A row for each name, with a bar from zero for each series."""
    left, top, thickness = room_for(names), 8, 12 if len(series) == 1 else 5
    pitch = thickness * len(series) + 5
    right, bottom = left + 420, top + pitch * len(names)
    canvas = Chart(right + 36 + room_for(series), max(bottom + 44, top + 18 * len(series)))
    marks = _finite_ticks([[0], *series.values()])
    for value, x in zip(marks, np.linspace(left, right, len(marks)), strict=True):
        canvas.line([(x, top), (x, bottom)], GRID if value else INK)
        canvas.text(x, bottom + 12, f"{value:g}", "middle")
    for row, name in enumerate(names):
        canvas.text(left - 6, top + pitch * (row + 0.5), name, "end")
        for index, values in enumerate(series.values()):
            start, end = np.interp(sorted([0, np.nan_to_num(values[row])]), marks[[0, -1]], (left, right))
            y = top + pitch * row + 2.5 + thickness * index
            canvas.rectangle(start, y, end - start, thickness, SERIES[index % len(SERIES)])
    canvas.text((left + right) / 2, bottom + 32, label, "middle")
    if len(series) > 1:
        canvas.legend(right + 16, top + 6, series)
    return canvas.svg()


def grid_chart(rows: Sequence[str], columns: Sequence[str], shades: np.ndarray, texts: np.ndarray | None = None) -> str:
    """A cell for each row and column: blue for a shade of 1, white for 0, orange for -1 and grey for NaN."""
    left, top, side = room_for(rows), room_for(columns), 20
    canvas = Chart(left + side * len(columns) + 8, top + side * len(rows) + 8)
    for column, name in enumerate(columns):
        canvas.text(left + side * (column + 0.5), top - 6, name, angle=-90)
    for row, name in enumerate(rows):
        y = top + side * row
        canvas.text(left - 6, y + side / 2, name, "end")
        for column, shade in enumerate(shades[row]):
            levels = (
                int(np.interp(shade, (-1, 0, 1), stops)) for stops in ((213, 255, 0), (94, 255, 114), (0, 255, 178))
            )
            colour = GRID if np.isnan(shade) else f"#{bytes(levels).hex()}"
            canvas.rectangle(left + side * column, y, side - 1, side - 1, colour)
            if texts is not None:
                ink = "#ffffff" if abs(shade) > 0.6 else INK
                canvas.text(left + side * (column + 0.48), y + side / 2, str(texts[row, column]), "middle", colour=ink)
    return canvas.svg()
