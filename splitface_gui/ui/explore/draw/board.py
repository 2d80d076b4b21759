"""All of Explore as one 16:9 picture, for slides, the clipboard and video."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from splitface_gui.drawing.answer_rows import CAVEAT, lay_out_highlights, lay_out_score
from splitface_gui.ui.explore.draw import vote
from splitface_gui.ui.explore.draw.picture import draw_picture
from splitface_gui.ui.explore.draw.shapes import draw_box, draw_layout, draw_words
from splitface_gui.ui.explore.draw.split import SplitDrawing
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.snapshot import TAGLINE, Snapshot

SLIDE, VIDEO = QSize(1920, 1080), QSize(1280, 720)
COLUMNS = (31, 44, 25)  # percent of the width
_LINES = 42  # units from the top to the bottom


def _draw_split(painter: QPainter, snapshot: Snapshot, area: QRectF, unit: float) -> None:
    panel = area.adjusted(0, area.height() - (vote.HEIGHT + 0.6) * unit, 0, 0)
    SplitDrawing(snapshot).draw(painter, area.adjusted(0, 0, 0, -panel.height() - 0.4 * unit), unit)
    draw_box(painter, panel, "panel", 0.45 * unit)
    if snapshot.view:
        inner = panel.adjusted(0.7 * unit, 0.3 * unit, -0.7 * unit, 0)
        vote.draw_verdict(painter, snapshot.view, inner, unit)
        vote.draw_pieces(painter, snapshot, inner, unit)


def _draw_answers(painter: QPainter, snapshot: Snapshot, area: QRectF, unit: float) -> None:
    if comparison := snapshot.comparison:
        score = lay_out_score(comparison, area.width() / unit)
        room = area.height() / unit - score.height
        rows = lay_out_highlights(comparison.rows, score.width, room, chosen=snapshot.attribute, pinned=snapshot.pinned)
        draw_layout(painter, rows, area.topLeft(), unit)
        draw_layout(painter, score, area.bottomLeft() - QPointF(0, score.height * unit), unit)


def draw_board(snapshot: Snapshot, size: QSize) -> QImage:
    """Draw the three columns as one picture. It is not mirrored, so left and right agree with the segments' names."""
    snapshot = replace(snapshot, mirrored=False, live=False)
    board = QImage(size, QImage.Format.Format_RGB32)
    board.fill(colour("window"))
    unit = size.height() / _LINES
    page = QRectF(board.rect()).adjusted(1.2 * unit, 0.8 * unit, -1.2 * unit, -0.4 * unit)
    headline = snapshot.comparison.headline if snapshot.comparison else "No face"
    with QPainter(board) as painter:
        top = QRectF(page.x(), page.y(), page.width(), 2.2 * unit)
        draw_words(painter, top, headline or TAGLINE, "text", 1.3 * unit, bold=True)
        foot = page.adjusted(0, page.height() - 1.5 * unit, 0, 0)
        draw_words(painter, foot, "Orange is evidence for, and blue is against.", "muted", 0.9 * unit)
        draw_words(painter, foot, f"SplitFace. {CAVEAT}", "muted", 0.9 * unit, "right")
        left = page.x()
        for percent, title, draw in zip(
            COLUMNS, snapshot.titles, (draw_picture, _draw_split, _draw_answers), strict=True
        ):
            width = (page.width() - 2 * unit) * percent / 100
            draw_words(painter, QRectF(left, top.bottom(), width, 2 * unit), title, "muted", 1.1 * unit, bold=True)
            area = QRectF(QPointF(left, top.bottom() + 2 * unit), QPointF(left + width, foot.top() - 0.3 * unit))
            draw(painter, snapshot, QRectF(area.toRect()), unit)
            left += width + unit
    return board
