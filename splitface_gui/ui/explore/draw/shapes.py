"""Words and rounded boxes in the theme's colours."""

import functools

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QWidget

from splitface_gui.drawing.answer_rows import Layout
from splitface_gui.ui.theme import colour

_LINE_SPACING = 1.2
_ALIGN = {
    name: flag | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    for name, flag in zip(
        ("left", "centre", "right"),
        (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight),
        strict=True,
    )
}
_TAG_GROUND = QColor(15, 17, 21, 205)  # over a photo, the theme's colours would not stand out


def unit_of(widget: QWidget) -> float:
    return _LINE_SPACING * widget.fontInfo().pixelSize()


@functools.cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


@functools.lru_cache(maxsize=1024)
def _elided(text: str, pixels: int, bold: bool, width: int) -> str:
    return QFontMetrics(_font(pixels, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def _pixels(unit: float) -> int:
    return max(1, round(unit / _LINE_SPACING))


def draw_words(
    painter: QPainter, box: QRectF, text: str, ink: str, unit: float, align: str = "left", bold: bool = False
) -> None:
    """One line, cut short with an ellipsis if it does not fit."""
    painter.setFont(_font(_pixels(unit), bold))
    painter.setPen(colour(ink))
    painter.drawText(box, _ALIGN[align], _elided(text, _pixels(unit), bold, round(box.width())))


def draw_box(painter: QPainter, box: QRectF, ink: str, radius: float = 0, outline: str = "") -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(outline), 2) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink))
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1) if outline else box, radius, radius)


def draw_tag(painter: QPainter, anchor: QPointF, text: str, unit: float) -> None:
    """White words on a dark ground, placed by their top left corner."""
    painter.setFont(_font(_pixels(unit), False))
    box = QRectF(anchor.x(), anchor.y(), painter.fontMetrics().horizontalAdvance(text) + 0.9 * unit, 1.4 * unit)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_TAG_GROUND)
    painter.drawRoundedRect(box, 0.35 * unit, 0.35 * unit)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_banner(painter: QPainter, area: QRectF, text: str, unit: float) -> None:
    """A tag that wraps, at the top of an area."""
    painter.setFont(_font(_pixels(unit), False))
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    box = painter.boundingRect(area.adjusted(unit, unit, -unit, 0), flags, text)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_TAG_GROUND)
    painter.drawRoundedRect(box.adjusted(-0.5 * unit, -0.3 * unit, 0.5 * unit, 0.3 * unit), 0.35 * unit, 0.35 * unit)
    painter.setPen(QColor("white"))
    painter.drawText(box, flags, text)


def draw_layout(painter: QPainter, layout: Layout, corner: QPointF, unit: float) -> None:
    for shape in layout.shapes:
        box = QRectF(*(unit * length for length in shape.box)).translated(corner)
        if shape.text is None:
            draw_box(painter, box, shape.ink, min(0.45 * unit, box.height() / 4))
        else:
            draw_words(painter, box, shape.text, shape.ink, shape.size * unit, shape.align, shape.bold)
