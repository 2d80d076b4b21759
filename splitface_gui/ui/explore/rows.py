"""One attribute as a row with a bar, for the window, figures and video."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.names import naming
from splitface_gui.analysis.view import CANT_TELL, AttributeView
from splitface_gui.ui.theme import colour

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def row_height(metrics: QFontMetrics) -> int:
    return round(metrics.height() * 1.3)


def draw_bar(painter: QPainter, track: QRectF, score: float | None, reliable: bool, was: float | None = None) -> None:
    """With a notch at 0.5, and a mark for the unpainted score."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("hover"))
    painter.drawRoundedRect(track, 2, 2)
    if score is not None:
        painter.setBrush(colour("line" if not reliable else "accent" if score >= 0.5 else "absent"))
        painter.drawRoundedRect(QRectF(track.x(), track.y(), track.width() * score, track.height()), 2, 2)
    painter.fillRect(QRectF(track.center().x() - 0.5, track.y(), 1, track.height()), colour("panel"))
    if was is not None:
        x = track.x() + track.width() * was
        painter.setPen(QPen(colour("text"), 2))
        painter.drawLine(QLineF(x, track.top() - 2, x, track.bottom() + 2))


def draw_row(painter: QPainter, box: QRectF, name: str, face: Evidence | None, unpainted: Evidence | None) -> None:
    metrics, unit = painter.fontMetrics(), painter.fontMetrics().height()
    label, value = min(8 * unit, 0.45 * box.width()), metrics.horizontalAdvance(CANT_TELL) + 8
    track = QRectF(box.x() + label, box.center().y() - 0.26 * unit, box.width() - label - value, 0.52 * unit)
    score, reliable, was = None, False, None
    if face:
        view = AttributeView(face, name)
        score = view.score
        reliable = view.reliable
        was = AttributeView(unpainted, name).score if unpainted else None
    draw_bar(painter, track, score, reliable, was)
    painter.setPen(colour("text" if reliable else "muted"))
    painter.drawText(box, LEFT, metrics.elidedText(naming(name).label, Qt.TextElideMode.ElideRight, int(label) - 4))
    painter.drawText(box, RIGHT, "–" if score is None else f"{score:.2f}" if reliable else CANT_TELL)
