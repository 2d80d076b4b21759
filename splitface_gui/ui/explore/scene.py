"""Drawing a frame with its paint, segments and heatmap: the same for the canvas, figures and video."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.names import naming
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.drawing.colours import RAMP, coloured
from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL
from splitface_gui.face.segments import DESCRIPTIONS, SEGMENTS
from splitface_gui.ui.pictures import to_polygon, to_qimage, to_transform
from splitface_gui.workspace.paint import PlacedPaint
from splitface_gui.workspace.session import Session

# Over a photo, the theme's colours would not stand out.
_PAINT, _SENSED, _DROPPED = QColor(FILL, FILL, FILL), QColor(190, 120, 255), QColor(255, 130, 120, 220)
_WHITE, _FAINT, _SHADE = QColor("white"), QColor(255, 255, 255, 120), QColor(15, 17, 21, 200)


@dataclass(frozen=True)
class Scene:
    image: np.ndarray
    faces: Mapping[int, Evidence]  # by seat
    seat: int | None
    paint: PlacedPaint
    attribute: str | None
    heatmap: str
    opacity: float  # of the heatmap; zero hides it
    segments: bool
    highlight: str | None = None
    preview: np.ndarray | None = None

    @property
    def chosen(self) -> Evidence | None:
        return None if self.seat is None else self.faces[self.seat]


def scene_of(session: Session, image: np.ndarray) -> Scene:
    settings, faces = session.settings, session.response.faces if session.response else {}
    return Scene(
        image=image,
        faces={seat: face.evidence for seat, face in faces.items()},
        seat=session.seat,
        paint=session.workspace.paint.placed(session.placements),
        attribute=session.attribute,
        heatmap=session.selection.heatmap,
        opacity=settings.show_heatmap * settings.heatmap_opacity / 100,
        segments=settings.show_segments,
        highlight=session.highlight,
        preview=session.preview,
    )


def frame_rect(image: np.ndarray, view: np.ndarray) -> QRectF:
    return to_transform(view).mapRect(QRectF(0, 0, *affine.size_of(image)))


def backdrop(image: np.ndarray, view: np.ndarray, area: QRectF, ratio: float = 1) -> tuple[QPointF, QImage]:
    """The part of a frame that is in view, resampled to the screen's own pixels, and where it goes."""
    shown = frame_rect(image, view).intersected(area).toRect()
    matrix = affine.compose(affine.scaling(ratio, ratio, -shown.x() * ratio, -shown.y() * ratio), view)
    picture = to_qimage(
        affine.warp(image, matrix, (max(1, round(shown.width() * ratio)), max(1, round(shown.height() * ratio))))
    )
    picture.setDevicePixelRatio(ratio)
    return QPointF(shown.topLeft()), picture


def draw_tag(painter: QPainter, anchor: QPointF, text: str, centred: bool = False) -> None:
    """White words on a dark ground, by their bottom left corner or their middle."""
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 14, metrics.height() + 6)
    (box.moveCenter if centred else box.moveBottomLeft)(anchor)
    _draw_ground(painter, box)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _draw_ground(painter: QPainter, box: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(_WHITE)


def _draw_paint(painter: QPainter, paint: PlacedPaint, view: np.ndarray, area: QRectF) -> None:
    ratio = painter.device().devicePixelRatioF()
    layer = QImage((area.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    layer.setDevicePixelRatio(ratio)
    layer.fill(0)
    with QPainter(layer) as brush:
        brush.setRenderHint(QPainter.RenderHint.Antialiasing)
        brush.translate(-area.topLeft())
        brush.setBrush(_PAINT)
        for stroke in (stroke.moved(view, None) for stroke in paint.strokes):
            modes = QPainter.CompositionMode
            brush.setCompositionMode(modes.CompositionMode_Clear if stroke.erases else modes.CompositionMode_SourceOver)
            brush.setPen(QPen(_PAINT, stroke.width or 1, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            points = to_polygon(stroke.points)
            if stroke.width:
                brush.drawPoint(points.first())
                brush.drawPolyline(points)
            else:
                brush.drawPolygon(points)
    painter.drawImage(area.topLeft(), layer)


def _draw_aligned(painter: QPainter, rgba: np.ndarray, matrix: np.ndarray, opacity: float) -> None:
    painter.save()
    painter.setOpacity(opacity)
    painter.setTransform(to_transform(matrix), combine=True)
    painter.drawImage(0, 0, to_qimage(rgba))
    painter.restore()


def _draw_sensed(painter: QPainter, sensed: np.ndarray, matrix: np.ndarray) -> None:
    path = QPainterPath()
    for contour in cv2.findContours(sensed.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_KCOS)[0]:
        path.addPolygon(to_polygon(affine.apply(matrix, contour[:, 0] + 0.5)))
        path.closeSubpath()
    painter.setPen(QPen(_SENSED, 2))
    painter.setBrush(QBrush(_SENSED, Qt.BrushStyle.BDiagPattern))
    painter.drawPath(path)


def _draw_segments(painter: QPainter, face: Evidence, matrix: np.ndarray) -> None:
    """Boxes share most of their edges. Each edge is drawn once, and dashed if only dropped segments have it."""
    transform = to_transform(matrix)
    for visible, pen in ((False, QPen(_DROPPED, 1, Qt.PenStyle.DashLine)), (True, QPen(_FAINT, 1))):
        spans: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for left, top, right, bottom in face.sighting.boxes[face.visible == visible].tolist():
            for line, span in (
                ((0, top), (left, right)),
                ((0, bottom), (left, right)),
                ((1, left), (top, bottom)),
                ((1, right), (top, bottom)),
            ):
                spans.setdefault(line, []).append(span)
        lines = [
            QLineF(place, start, place, end) if upright else QLineF(start, place, end, place)
            for (upright, place), parts in spans.items()
            for start, end in [(min(parts)[0], max(end for _, end in parts))]
        ]
        painter.setPen(pen)
        painter.drawLines([transform.map(line) for line in lines])


def _draw_highlight(painter: QPainter, face: Evidence, segment: str, matrix: np.ndarray) -> None:
    index = SEGMENTS.index(segment)
    outline, visible = to_polygon(affine.apply(matrix, affine.corners(face.sighting.boxes[index]))), face.visible[index]
    painter.setPen(QPen(_WHITE, 2) if visible else QPen(_DROPPED, 2, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(255, 255, 255, 28))
    painter.drawPolygon(outline)
    draw_tag(
        painter,
        outline.boundingRect().topLeft() - QPointF(0, 3),
        f"{segment}: {DESCRIPTIONS[segment]}{'' if visible else ', dropped'}",
    )


def draw_ramp(painter: QPainter, box: QRectF) -> None:
    gradient = QLinearGradient(box.topLeft(), box.topRight())
    for step in (0, 42, 64, 126, 128, 190, 212, 254):
        gradient.setColorAt(step / 254, QColor(*RAMP[step].tolist()))
    painter.fillRect(box, _PAINT)
    painter.fillRect(box, gradient)


def _draw_legend(painter: QPainter, scene: Scene, area: QRectF, drawn: bool) -> None:
    source = "all voters" if scene.heatmap == ALL_VOTERS else scene.heatmap
    title, line = f"{naming(scene.attribute or '').label}, from {source}", painter.fontMetrics().height()
    corner = area.bottomLeft() + QPointF(8, -8)
    if not drawn:
        draw_tag(painter, corner, f"No map for {title}")
        return
    box = QRectF(0, 0, max(painter.fontMetrics().horizontalAdvance(title) + 16, 9 * line), 2 * line + 20)
    box.moveBottomLeft(corner)
    _draw_ground(painter, box)
    inner, flags = box.adjusted(8, 4, -8, -4), Qt.AlignmentFlag
    painter.drawText(inner, flags.AlignTop, title)
    painter.drawText(inner, flags.AlignBottom, "against")
    painter.drawText(inner, flags.AlignBottom | flags.AlignRight, "for")
    draw_ramp(painter, QRectF(inner.left(), inner.top() + line + 3, inner.width(), 7))


def draw_overlays(painter: QPainter, scene: Scene, view: np.ndarray, area: QRectF) -> None:
    """Everything but the frame itself. `view` maps the frame into the painter's `area`."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    shown = QRectF(frame_rect(scene.image, view).intersected(area).toRect())
    to_view = {
        seat: affine.compose(view, affine.invert(face.sighting.aligned.matrix)) for seat, face in scene.faces.items()
    }
    face, heat = scene.chosen, None
    painter.save()
    painter.setClipRect(shown)
    if scene.paint.strokes and not shown.isEmpty():
        _draw_paint(painter, scene.paint, view, shown)
    if face and scene.seat is not None:
        matrix = to_view[scene.seat]
        if scene.opacity and scene.attribute:
            heat = AttributeView(face, scene.attribute).heatmap(scene.heatmap)
        if scene.preview is not None:
            _draw_aligned(
                painter,
                np.outer(scene.preview, (FILL, FILL, FILL, 255)).astype(np.uint8).reshape(*scene.preview.shape, 4),
                matrix,
                1,
            )
        elif heat is not None:
            _draw_aligned(painter, coloured(heat), matrix, scene.opacity)
        if scene.segments:
            _draw_segments(painter, face, matrix)
    for seat, each in scene.faces.items():
        if each.sighting.sensed.any():
            _draw_sensed(painter, each.sighting.sensed, to_view[seat])
    painter.restore()

    if len(scene.faces) > 1:
        for seat, each in scene.faces.items():
            box = to_transform(view).mapRect(
                QRectF(*(QPointF(*corner) for corner in each.sighting.landmarks.box.reshape(2, 2)))
            )
            painter.setPen(QPen(_WHITE, 2) if seat == scene.seat else QPen(_FAINT, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 6, 6)
            draw_tag(painter, box.topLeft() - QPointF(0, 3), str(each.sighting.id))
    if face and scene.seat is not None:
        if scene.highlight:
            _draw_highlight(painter, face, scene.highlight, to_view[scene.seat])
        if scene.opacity and scene.attribute:
            _draw_legend(painter, scene, area, heat is not None)
        if face.sighting.sensed.any():
            draw_tag(
                painter, area.topLeft() + QPointF(8, painter.fontMetrics().height() + 14), "Hatched: sensed as covered"
            )
