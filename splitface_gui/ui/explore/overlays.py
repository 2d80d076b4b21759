"""Drawing a frame with its paint, segments and heatmap: the same for the canvas, figures and video."""

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.predictor_names import REGIONS
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.drawing.colours import SENSED, coloured
from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.ui.explore.paint_layer import draw_paint
from splitface_gui.ui.explore.scene import Scene
from splitface_gui.ui.pictures import to_polygon, to_qimage, to_rect, to_transform

# Over a photo, the theme's colours would not stand out. Over a grey one, neither would the grey of paint.
_PAINT, _PAINT_ON_GREY, _SENSED = QColor(FILL, FILL, FILL), QColor(78, 84, 110), QColor(*SENSED)
_WHITE, _FAINT, _SHADE = QColor("white"), QColor(255, 255, 255, 120), QColor(15, 17, 21, 200)
_DROPPED = QColor(255, 130, 150, 220)
_WAY_OUT = "    H turns the heatmap off"


def frame_rect(image: np.ndarray, view: np.ndarray) -> QRectF:
    return to_transform(view).mapRect(QRectF(0, 0, *affine.size_of(image)))


def backdrop(scene: Scene, view: np.ndarray, area: QRectF, ratio: float = 1) -> tuple[QPointF, QImage]:
    """The part of a frame that is in view, resampled to the screen's own pixels, and where it goes."""
    shown = frame_rect(scene.image, view).intersected(area).toRect()
    matrix = affine.compose(affine.scaling(ratio, ratio, -shown.x() * ratio, -shown.y() * ratio), view)
    size = max(1, round(shown.width() * ratio)), max(1, round(shown.height() * ratio))
    if scene.opacity and scene.image.size < 3 * size[0] * size[1]:  # the smaller is the quicker to turn grey
        pixels = affine.warp(cv2.cvtColor(scene.image, cv2.COLOR_RGB2GRAY), matrix, size)
    else:
        pixels = affine.warp(scene.image, matrix, size)
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if scene.opacity else pixels
    picture = to_qimage(pixels)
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


def _draw_heat(painter: QPainter, heat: np.ndarray, matrix: np.ndarray, opacity: float) -> None:
    """Most of a detail map is clear, and is left out."""
    rgba = coloured(heat)
    left, top, width, height = cv2.boundingRect(cv2.dilate(np.ascontiguousarray(rgba[..., 3]), np.ones((3, 3))))
    if width:
        painter.save()
        painter.setOpacity(opacity)
        painter.setTransform(to_transform(matrix), combine=True)
        painter.drawImage(left, top, to_qimage(rgba[top : top + height, left : left + width]))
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
        for left, top, right, bottom in face.detected.boxes[face.visible == visible].tolist():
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
    outline, visible = to_polygon(affine.apply(matrix, affine.corners(face.detected.boxes[index]))), face.visible[index]
    painter.setPen(QPen(_WHITE, 2) if visible else QPen(_DROPPED, 2, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(255, 255, 255, 28))
    painter.drawPolygon(outline)
    draw_tag(
        painter,
        outline.boundingRect().topLeft() - QPointF(0, 3),
        f"{REGIONS[segment]} ({segment}){'' if visible else ', dropped'}",
    )


def _draw_legend(painter: QPainter, view: AttributeView, source: str, area: QRectF, drawn: bool, keys: bool) -> None:
    title = view.label + ("" if source == ALL_VOTERS else f", from the {REGIONS[source]}")
    corner = area.bottomLeft() + QPointF(8, -8)
    if not drawn:
        draw_tag(painter, corner, f"No map for {title}")
        return
    metrics = painter.fontMetrics()
    parts = {f"{title}:  ": _WHITE, "orange is for,  ": QColor(255, 165, 50), "blue is against": QColor(110, 185, 255)}
    if keys and metrics.horizontalAdvance("".join(parts) + _WAY_OUT) + 30 < area.width():
        parts[_WAY_OUT] = QColor(200, 205, 215)
    box = QRectF(0, 0, metrics.horizontalAdvance("".join(parts)) + 14, metrics.height() + 6)
    box.moveBottomLeft(corner)
    _draw_ground(painter, box)
    box.adjust(7, 0, 0, 0)
    for words, ink in parts.items():
        painter.setPen(ink)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, words)
        box.adjust(metrics.horizontalAdvance(words), 0, 0, 0)


def draw_overlays(painter: QPainter, scene: Scene, view: np.ndarray, area: QRectF, words: bool = True) -> None:
    """Everything but the frame itself. `view` maps the frame into the painter's `area`."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    shown = QRectF(frame_rect(scene.image, view).intersected(area).toRect())
    to_view = {
        slot: affine.compose(view, affine.invert(face.detected.aligned.matrix)) for slot, face in scene.faces.items()
    }
    face = scene.chosen
    matrix = view if scene.slot is None else to_view[scene.slot]
    mapped = scene.mapped
    heat = mapped.heatmap(scene.selection.heatmap, scene.selection.map_kind) if mapped else None
    painter.save()
    painter.setClipRect(shown)
    if heat is not None:
        _draw_heat(painter, heat, matrix, scene.opacity)
    if scene.paint.strokes:
        draw_paint(painter, scene.paint, view, shown, _PAINT_ON_GREY if scene.opacity else _PAINT)
    if face and scene.segments:
        _draw_segments(painter, face, matrix)
    for slot, each in scene.faces.items():
        if each.detected.sensed.any():
            _draw_sensed(painter, each.detected.sensed, to_view[slot])
    painter.restore()
    if not words:
        return

    for slot, each in scene.faces.items() if len(scene.faces) > 1 else ():
        box = to_transform(view).mapRect(to_rect(each.detected.landmarks.box))
        painter.setPen(QPen(_WHITE, 2) if slot == scene.slot else QPen(_FAINT, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 6, 6)
        draw_tag(painter, box.topLeft() - QPointF(0, 3), str(each.detected.id))
    if face:
        if scene.highlight:
            _draw_highlight(painter, face, scene.highlight, matrix)
        if mapped:
            _draw_legend(
                painter, mapped, scene.selection.heatmap, area, heat is not None, isinstance(painter.device(), QWidget)
            )
        notes = [*face.troubles, *["hatched: sensed as covered"] * bool(face.detected.sensed.any())]
        for number, note in enumerate(notes, 1):
            corner = area.topLeft() + QPointF(8, 4 + number * (painter.fontMetrics().height() + 10))
            draw_tag(painter, corner, note[0].upper() + note[1:])


def draw_close_up(painter: QPainter, scene: Scene, area: QRectF) -> None:
    """The chosen face alone, upright and filling an area, with no words."""
    if face := scene.chosen:
        left, top, right, bottom = FULL_BOX
        scale = max(area.width() / (right - left), area.height() / (bottom - top))
        fitting = affine.similarity(scale, complex(left + right, top + bottom) / 2, complex(*area.center().toTuple()))
        view = affine.compose(fitting, face.detected.aligned.matrix)
        painter.fillRect(area, _PAINT)
        painter.drawImage(*backdrop(scene, view, area, painter.device().devicePixelRatioF()))
        draw_overlays(painter, scene, view, area, words=False)
