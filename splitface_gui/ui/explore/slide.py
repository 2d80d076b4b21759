"""A 16:9 slide: the face before and after it was hidden, a few answers, and a caption."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from splitface_gui.analysis.comparison import Comparison
from splitface_gui.ui.explore.figure import type_of
from splitface_gui.ui.explore.overlays import draw_close_up
from splitface_gui.ui.explore.rows import CAVEAT, draw_table, draw_words
from splitface_gui.ui.explore.scene import Scene
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.paint import PlacedPaint

_SIZE = (1920, 1080)
_MARGIN, _TOP, _PICTURE, _GAP = 70, 330, (430, 538), 24
_WRAPPED = Qt.TextFlag.TextWordWrap


def caption(scene: Scene, scores: Comparison) -> str:
    parts = []
    if mapped := scene.mapped:
        parts.append(f"On the face, orange is {scores.title}'s evidence for “{mapped.label}” and blue is against.")
    parts.append("A striped bar is inferred: its part of the face is hidden.")
    if scores.unpainted:
        parts.append("A mark is the score before.")
    if scores.rival:
        parts.append("Both networks saw the same picture.")
    if scores.rival and scores.title == "SplitFace":
        parts.append("Most of SplitFace's gain comes from training on partly hidden faces, and a little from its vote.")
    return " ".join([*parts, CAVEAT])


def draw_slide(scene: Scene, scores: Comparison, names: list[str]) -> QImage:
    """With no paint there is no “before”, and the one picture stands alone."""
    pictures = [("", scene)]
    if scores.unpainted:
        before = replace(scene, faces={0: scores.unpainted}, slot=0, paint=PlacedPaint([]))
        pictures = [("Before", before), ("After", scene)]
    slide = QImage(*_SIZE, QImage.Format.Format_RGB32)
    slide.fill(colour("panel"))
    page = QRectF(slide.rect()).adjusted(_MARGIN, _MARGIN - 10, -_MARGIN, -30)
    with QPainter(slide) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour("text"))
        painter.setFont(type_of(54, bold=True))
        used = painter.boundingRect(page, _WRAPPED, scores.headline)
        painter.drawText(page, _WRAPPED, scores.headline)
        painter.setFont(type_of(34))
        draw_words(painter, QRectF(page.x(), used.bottom() + 6, page.width(), 46), scores.footnote, "muted")
        place = QRectF(_MARGIN, _TOP, *_PICTURE)
        for title, picture in pictures:
            painter.setFont(type_of(32, bold=True))
            draw_words(painter, QRectF(place.x(), _TOP - 60, place.width(), 52), title)
            draw_close_up(painter, replace(picture, segments=False), place)
            place.translate(place.width() + _GAP, 0)
        painter.setFont(type_of(26 if scores.unpainted else 34))
        table = QRectF(place.x() + _GAP, _TOP - 70, page.right() - place.x(), place.height() + 70)
        draw_table(painter, table, scores, names, scene.selection.attribute)
        painter.setFont(type_of(27))
        painter.setPen(colour("muted"))
        painter.drawText(page.adjusted(0, place.bottom() + 40 - page.top(), 0, 0), _WRAPPED, caption(scene, scores))
    return slide
