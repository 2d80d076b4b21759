"""One self-contained HTML page, plain enough for Qt's text browser too. All text is escaped here."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Literal

import numpy as np
from PIL import Image

from splitface_gui.drawing.charts import to_svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font-family: sans-serif; font-size: 14px; color: #1b2028; background: #ffffff; margin: 24px; }
p { max-width: 52em; }
p.verdict { font-size: 16px; }
p.note { color: #8a4b00; }
h2 { margin-top: 32px; }
table { border-collapse: collapse; margin: 10px 0; }
th, td { border-bottom: 1px solid #d5d9e0; padding: 3px 8px; font-size: 13px; }
"""


def _row(cells: Iterable[object], tag: str) -> str:
    parts = (f'<{tag} align="{"right" if n else "left"}">{escape(str(cell))}</{tag}>' for n, cell in enumerate(cells))
    return f"<tr>{''.join(parts)}</tr>"


def _image(content: bytes, kind: str, description: str) -> str:
    return f'<img src="data:image/{kind};base64,{base64.b64encode(content).decode()}" alt="{escape(description)}">'


def _photo(picture: np.ndarray, description: str) -> str:
    Image.fromarray(picture).save(content := io.BytesIO(), "JPEG", quality=88)
    return _image(content.getvalue(), "jpeg", description)


class Page:
    def __init__(self, title: str) -> None:
        self._title = escape(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escape(text)}</h{level}>")

    def paragraph(self, text: str, role: Literal["", "verdict", "note"] = "") -> None:
        self._parts.append(f'<p class="{role}">{escape(text)}</p>' if role else f"<p>{escape(text)}</p>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self._parts += ["<table>", _row(header, "th"), *(_row(row, "td") for row in rows), "</table>"]

    def chart(self, figure: "Figure", description: str) -> None:
        self._parts.append(f"<div>{_image(to_svg(figure).encode(), 'svg+xml', description)}</div>")

    def pictures(self, rows: Iterable[tuple[str, np.ndarray]]) -> None:
        """Add RGB pictures, each with its caption beside it."""
        self._parts.append("<table>")
        for caption, picture in rows:
            image = _photo(picture, caption)
            self._parts.append(f'<tr><td valign="middle">{escape(caption)}</td><td>{image}</td></tr>')
        self._parts.append("</table>")

    def gallery(self, items: Iterable[tuple[np.ndarray, Sequence[str]]]) -> None:
        """Add RGB pictures, four to a row, each with lines of text under it."""
        cells = [
            f'<td valign="top">{"<br>".join([_photo(picture, lines[0]), *map(escape, lines)])}</td>'
            for picture, lines in items
        ]
        rows = (f"<tr>{''.join(cells[start : start + 4])}</tr>" for start in range(0, len(cells), 4))
        self._parts += ["<table>", *rows, "</table>"]

    def html(self) -> str:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        return "\n".join(
            ["<!DOCTYPE html>", f'<html lang="en"><head>{head}</head><body>', *self._parts, "</body></html>\n"]
        )
