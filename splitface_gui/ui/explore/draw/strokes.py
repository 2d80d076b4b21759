"""Paint and covers as pixels. Wide, smooth strokes are the slowest thing on the canvas to draw."""

import functools

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from splitface_gui.drawing.covers import cover_lines
from splitface_gui.face import affine
from splitface_gui.ui.pictures import to_polygon, to_rect
from splitface_gui.workspace.paint import PlacedPaint

_Outline = tuple[bytes, float, bool, str]  # a stroke on screen, by value: its points, width, `erases` and `cover`


@functools.lru_cache(maxsize=1)
def _layer(outlines: tuple[_Outline, ...], area: QRect, ratio: float, rgb: int) -> QImage:
    """The last layer is cached, because each move of the brush is drawn twice: at once, and again with its reading."""
    ink = QColor(rgb)
    layer = QImage(area.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    layer.setDevicePixelRatio(ratio)
    layer.fill(0)
    with QPainter(layer) as brush:
        brush.setRenderHint(QPainter.RenderHint.Antialiasing)
        brush.translate(-area.topLeft())
        brush.setBrush(ink)
        for packed, width, erases, cover in outlines:
            modes = QPainter.CompositionMode
            brush.setCompositionMode(modes.CompositionMode_Clear if erases else modes.CompositionMode_SourceOver)
            pen = QPen(ink, width or 1, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            brush.setPen(QPen(ink.lighter(190), 1.5, c=Qt.PenCapStyle.RoundCap) if cover else pen)
            points = np.frombuffer(packed).reshape(-1, 2)
            polygon = to_polygon(points)
            if width:
                brush.drawPoint(polygon.first())
                brush.drawPolyline(polygon)
            else:
                brush.drawPolygon(polygon)
                for line in cover_lines(cover, points):
                    brush.drawPolyline(to_polygon(line))
    return layer


def draw_paint(painter: QPainter, paint: PlacedPaint, view: np.ndarray, area: QRectF, ink: QColor) -> None:
    """`view` maps the frame into the painter's `area`."""
    strokes = [stroke.moved(view, None) for stroke in paint.strokes]
    reach = max(stroke.width for stroke in strokes) / 2 + 2
    bounds = to_rect(affine.bounds(np.vstack([stroke.points for stroke in strokes])))
    touched = bounds.adjusted(-reach, -reach, reach, reach).intersected(area).toRect()
    if not touched.isEmpty():
        outlines = tuple((each.points.astype(float).tobytes(), each.width, each.erases, each.cover) for each in strokes)
        painter.drawImage(touched.topLeft(), _layer(outlines, touched, painter.device().devicePixelRatioF(), ink.rgb()))
