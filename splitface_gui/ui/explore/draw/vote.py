"""The chosen answer, over the pieces of its vote."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPen

from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.vote_rows import SUM, VoteRow, vote_rows
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.ui.explore.draw.shapes import draw_box, draw_words
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.snapshot import Snapshot

HEIGHT = 9.4  # in units
TITLE = 1.8  # the height of the line that has the answer
_ROW = 1.02
_LABEL, _NOTE, _END = 7.2, 5.6, 1.9  # the widths of the two columns of words, and of "no" and "yes"
_LEAST_REACH = 2.5  # log odds that the axis spans on each side at least, so that a weak vote looks weak


def _explanation(view: AttributeView) -> str:
    parts = sum(view.voters[name].weight > 0 for name in SEGMENTS)
    return view.reason or (f"{parts} of the {len(SEGMENTS)} parts voted." if view.has_segments else "")


def _reach(snapshot: Snapshot, rows: list[VoteRow]) -> float:
    """The axis holds the vote before the paint too, so painting makes the bars shrink and not the axis."""
    if snapshot.comparison and snapshot.attribute and (unpainted := snapshot.comparison.unpainted):
        rows = rows + vote_rows(AttributeView.for_people(unpainted, snapshot.attribute))
    return max(_LEAST_REACH, *(abs(piece.end) for row in rows for piece in row.pieces))


def draw_verdict(painter: QPainter, view: AttributeView, area: QRectF, unit: float, reserved: float = 0) -> None:
    """The answer and its reason. `reserved` pixels at the right of the first line are left clear."""
    ink = "muted" if not view.reliable else "yes" if view.present else "no"
    title = QRectF(area.x(), area.y(), area.width() - reserved, TITLE * unit)
    draw_words(painter, title, f"{view.label}: {view.verdict}", ink, 1.4 * unit, bold=True)
    draw_words(painter, QRectF(area.x(), title.bottom(), area.width(), unit), _explanation(view), "muted", 0.92 * unit)


def draw_pieces(
    painter: QPainter, snapshot: Snapshot, area: QRectF, unit: float, pointed: str | None = None
) -> dict[str, QRectF]:
    """The waterfall, under the verdict in the same `area`. Returns where each piece is."""
    assert snapshot.view
    rows = vote_rows(snapshot.view, snapshot.mirrored)
    top = area.y() + (TITLE + 1.3) * unit
    axis = QRectF(area.x(), top, area.width(), len(rows) * _ROW * unit).adjusted((_LABEL + _NOTE) * unit, 0, 0, 0)
    zero, scale = axis.center().x(), (axis.width() / 2 - _END * unit) / _reach(snapshot, rows)
    places = {}
    painter.setPen(QPen(colour("absent"), 1))
    painter.drawLine(QLineF(zero, axis.top(), zero, axis.bottom()))
    for number, row in enumerate(rows):
        line = QRectF(area.x(), top + number * _ROW * unit, _LABEL * unit, _ROW * unit)
        last = row is rows[-1]
        draw_words(painter, line, row.label, "text" if row.pieces else "muted", 0.92 * unit, bold=last)
        draw_words(painter, line.translated(line.width(), 0), row.note, "muted", 0.85 * unit)
        for piece in row.pieces:
            left, right = sorted((zero + scale * piece.start, zero + scale * piece.end))
            bar = QRectF(left, line.y() + 0.1 * unit, max(right - left - 1, 1), line.height() - 0.2 * unit)
            decided = piece.counts and (piece.name != SUM or snapshot.view.reliable)
            ink = "absent" if not decided else "yes" if piece.end >= piece.start else "no"
            draw_box(painter, bar, "text" if piece.name == pointed else ink, min(2, bar.width() / 3))
            places[piece.name] = bar
    ends = QRectF(axis.x(), axis.bottom() - _ROW * unit, axis.width(), _ROW * unit)
    draw_words(painter, ends, "no", "no", 0.92 * unit)
    draw_words(painter, ends, "yes", "yes", 0.92 * unit, "right")
    return places
