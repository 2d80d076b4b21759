"""The frame with its paint, its heatmap and what was sensed."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.drawing.colours import PAINT
from splitface_gui.drawing.overlay import overlay
from splitface_gui.face import affine
from splitface_gui.ui.explore.draw.shapes import draw_tag
from splitface_gui.ui.explore.draw.strokes import draw_paint
from splitface_gui.ui.explore.viewport import Viewport
from splitface_gui.ui.pictures import to_polygon, to_qimage, to_rect, to_transform
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.advice import trouble_in_words
from splitface_gui.workspace.snapshot import Snapshot

_WHITE, _FAINT, _SHADE = QColor("white"), QColor(255, 255, 255, 120), QColor(0, 0, 0, 130)


def _frame_rect(image: np.ndarray, view: np.ndarray, area: QRectF) -> QRectF:
    return QRectF(to_transform(view).mapRect(QRectF(0, 0, *affine.size_of(image))).intersected(area).toRect())


def _from_aligned(face: Evidence, view: np.ndarray) -> np.ndarray:
    return affine.compose(view, affine.invert(face.detected.aligned.matrix))


def backdrop(snapshot: Snapshot, view: np.ndarray, area: QRectF, ratio: float = 1) -> tuple[QPointF, QImage]:
    """Where the visible part of the frame goes, and that part in the screen's own pixels. It is grey under heat."""
    shown = _frame_rect(snapshot.image, view, area)
    matrix = affine.compose(affine.scaling(ratio, ratio, -shown.x() * ratio, -shown.y() * ratio), view)
    size = max(1, round(shown.width() * ratio)), max(1, round(shown.height() * ratio))
    pixels = affine.warp(snapshot.image, matrix, size)
    picture = to_qimage(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if snapshot.heat_opacity else pixels)
    picture.setDevicePixelRatio(ratio)
    return shown.topLeft(), picture


def _draw_overlay(painter: QPainter, rgba: np.ndarray, matrix: np.ndarray) -> None:
    """Most of an overlay is transparent, so only the box around the rest is drawn."""
    left, top, width, height = cv2.boundingRect(cv2.dilate(np.ascontiguousarray(rgba[..., 3]), np.ones((3, 3))))
    if width:
        painter.save()
        painter.setTransform(to_transform(matrix), combine=True)
        painter.drawImage(left, top, to_qimage(rgba[top : top + height, left : left + width]))
        painter.restore()


def draw_overlays(painter: QPainter, snapshot: Snapshot, view: np.ndarray, area: QRectF) -> None:
    """Heat, hatching and paint. `view` maps the frame into the painter's `area`."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    shown = _frame_rect(snapshot.image, view, area)
    painter.save()
    painter.setClipRect(shown)
    for slot, face in snapshot.faces.items():
        heat = snapshot.heat if slot == snapshot.slot else None
        if heat is not None or face.detected.sensed.any():
            _draw_overlay(painter, overlay(face, heat, snapshot.heat_opacity), _from_aligned(face, view))
    if snapshot.paint.strokes:
        draw_paint(painter, snapshot.paint, view, shown, QColor(*PAINT))
    painter.restore()


def draw_spotlight(painter: QPainter, face: Evidence, box: tuple[int, ...], view: np.ndarray, area: QRectF) -> None:
    """Dim all but one box of the aligned frame."""
    outline = to_polygon(affine.apply(_from_aligned(face, view), affine.corners(np.array(box))))
    outside = QPainterPath()
    outside.addRect(area)
    outside.addPolygon(outline)
    painter.fillPath(outside, _SHADE)
    painter.setPen(QPen(_WHITE, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(outline)


def draw_labels(painter: QPainter, snapshot: Snapshot, view: np.ndarray, area: QRectF, unit: float) -> None:
    """The faces' numbers if there are several, the chosen one's troubles, and what the heatmap is of."""
    for slot, each in snapshot.faces.items() if len(snapshot.faces) > 1 else ():
        box = to_transform(view).mapRect(to_rect(each.detected.landmarks.box))
        painter.setPen(QPen(_WHITE, 2) if slot == snapshot.slot else QPen(_FAINT, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 6, 6)
        draw_tag(painter, box.topLeft() - QPointF(0, 1.6 * unit), str(each.detected.id), unit)
    if not (face := snapshot.chosen):
        return
    notes = [trouble_in_words(trouble, snapshot.live) for trouble in face.troubles]
    notes += ["Hatched: sensed as covered"] if face.detected.sensed.any() else []
    for number, note in enumerate(notes):
        draw_tag(painter, area.topLeft() + QPointF(0.5, 0.5 + 1.7 * number) * unit, note, unit)
    if snapshot.heat_opacity and snapshot.view:
        words = f"Evidence on “{snapshot.view.label}”" if snapshot.heat is not None else "No heatmap"
        draw_tag(painter, area.bottomLeft() + QPointF(0.5, -1.9) * unit, words, unit)


def draw_picture(painter: QPainter, snapshot: Snapshot, area: QRectF, unit: float = 0) -> None:
    """Draw the frame, its overlays and its labels, zoomed to the faces. Without a `unit` it has no labels."""
    viewport = Viewport()
    viewport.follow(snapshot.faces.values())
    view = viewport.matrix(
        affine.size_of(snapshot.image), (round(area.width()), round(area.height())), snapshot.mirrored
    )
    view = affine.compose(affine.scaling(1, 1, round(area.x()), round(area.y())), view)
    painter.save()
    painter.setClipRect(area)
    painter.fillRect(area, colour("stage"))
    painter.drawImage(*backdrop(snapshot, view, area, painter.device().devicePixelRatioF()))
    draw_overlays(painter, snapshot, view, area)
    if unit:
        draw_labels(painter, snapshot, view, area, unit)
    painter.restore()
