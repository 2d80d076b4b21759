"""Answers as bars and words, the same in the window, the presenter's view, slides and video.

A bar grows from the middle: orange to the right for yes, blue to the left for no. It is solid when the answer is
seen, striped when it is inferred, and an empty outline when the network cannot tell.
"""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from splitface_gui.analysis.comparison import Comparison, NetworkAnswer, Row
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.theme import colour

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
CAVEAT = "Labellers' impressions, not facts about a person."
_LONGEST = "yes, inferred"
_LONGEST_NAME = "Receding hairline "


def row_height(metrics: QFontMetrics) -> int:
    return round(metrics.height() * 1.35)


def draw_words(painter: QPainter, box: QRectF, text: str, ink: str = "text", flags: Qt.AlignmentFlag = LEFT) -> None:
    """On one line, cut short where they do not fit."""
    painter.setPen(colour(ink))
    painter.drawText(
        box, flags, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    )


def draw_bar(painter: QPainter, track: QRectF, view: AttributeView, was: AttributeView | None = None) -> None:
    """With a mark where the score was without paint."""
    radius = track.height() / 4
    thin = max(1.0, track.height() / 9)
    if not view.reliable:
        painter.setPen(QPen(colour("muted", 190), thin, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(track, radius, radius)
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("hover"))
    painter.drawRoundedRect(track, radius, radius)
    bar = QRectF(track.center().x(), track.y(), track.width() * (view.score - 0.5), track.height()).normalized()
    painter.setBrush(colour("yes" if view.present else "no"))
    painter.drawRoundedRect(bar, radius, radius)
    if not view.seen:
        painter.save()
        painter.setClipRect(
            bar, Qt.ClipOperation.IntersectClip if painter.hasClipping() else Qt.ClipOperation.ReplaceClip
        )
        step = 0.75 * bar.height()
        starts = (bar.left() + step * number for number in range(-1, int(bar.width() / step) + 1))
        painter.setPen(QPen(colour("panel"), step / 3.2))
        painter.drawLines([QLineF(x, bar.bottom() + 1, x + bar.height(), bar.top() - 1) for x in starts])
        painter.restore()
    if was and abs(was.score - view.score) > 0.1:
        x = track.x() + track.width() * was.score
        painter.setPen(QPen(colour("text"), 1.6 * thin))
        painter.drawLine(QLineF(x, track.top() - thin, x, track.bottom() + thin))


def _draw_answer(painter: QPainter, cell: QRectF, answer: NetworkAnswer) -> None:
    """In a narrow cell the words shrink, and are never cut."""
    unit = painter.fontMetrics().height()
    needed = painter.fontMetrics().horizontalAdvance(_LONGEST)
    words = min(needed, cell.width() - 2.9 * unit)
    if answer.flipped:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("flipped"))
        painter.drawRoundedRect(cell.adjusted(0, 1, -2, -1), unit / 4, unit / 4)
    track = QRectF(cell.x() + 0.3 * unit, cell.center().y() - 0.28 * unit, cell.width() - words - unit, 0.56 * unit)
    draw_bar(painter, track, answer.now, answer.was)
    text = ("no → yes" if answer.now.present else "yes → no") if answer.flipped else answer.now.verdict
    painter.save()
    if (share := words / painter.fontMetrics().horizontalAdvance(text)) < 1:
        font = painter.font()
        font.setPixelSize(max(1, int(share * painter.fontInfo().pixelSize())))
        painter.setFont(font)
    painter.setPen(colour("warning" if answer.flipped else "text" if answer.now.reliable else "muted"))
    painter.drawText(cell.adjusted(cell.width() - words - 0.4 * unit, 0, 0, 0), LEFT, text)
    painter.restore()


def _cells(painter: QPainter, box: QRectF, compared: bool) -> list[QRectF]:
    """For the name, our answer and, if `compared`, the rival's."""
    name = min(painter.fontMetrics().horizontalAdvance(_LONGEST_NAME), (0.38 if compared else 0.5) * box.width())
    width = (box.width() - name) / (1 + compared)
    answers = [QRectF(box.x() + name + place * width, box.y(), width, box.height()) for place in range(1 + compared)]
    return [QRectF(box.x(), box.y(), name - 2, box.height()), *answers]


def draw_row(painter: QPainter, box: QRectF, row: Row, compared: bool) -> None:
    name, *cells = _cells(painter, box, compared)
    draw_words(painter, name, row.ours.now.label, "text" if row.ours.now.reliable else "muted")
    for cell, answer in zip(cells, row, strict=False):
        if answer:
            _draw_answer(painter, cell, answer)


def draw_titles(painter: QPainter, box: QRectF, scores: Comparison) -> None:
    """The names of the networks, over their columns."""
    _, *cells = _cells(painter, box, scores.rival is not None)
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    for cell, title in zip(cells, (scores.title, "Ordinary"), strict=False):
        draw_words(painter, cell.adjusted(0.3 * painter.fontMetrics().height(), 0, 0, 0), title)
    painter.restore()


def draw_table(painter: QPainter, area: QRectF, scores: Comparison, names: list[str], chosen: str | None) -> None:
    """Titles and rows, spread over an area in the painter's font."""
    unit = painter.fontMetrics().height()
    pitch = min(area.height() / (len(names) + 1), 2.4 * unit)
    draw_titles(painter, QRectF(area.x(), area.y(), area.width(), pitch), scores)
    for number, name in enumerate(names, 1):
        box = QRectF(area.x(), area.y() + number * pitch, area.width(), pitch)
        if name == chosen:
            painter.fillRect(box.adjusted(-unit / 2, 0, unit / 4, 0), colour("selected"))
        draw_row(painter, box, scores.rows[name], scores.rival is not None)
