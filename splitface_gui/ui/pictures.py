"""Arrays and matrices as Qt's pictures and transforms."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPolygonF, QTransform


def to_qimage(pixels: np.ndarray) -> QImage:
    """Convert a grey, RGB or RGBA array to a format that Qt draws fast. The image keeps its array alive."""
    channels = 1 if pixels.ndim == 2 else pixels.shape[2]
    opaque = channels < 4
    data = cv2.cvtColor(pixels, {1: cv2.COLOR_GRAY2BGRA, 3: cv2.COLOR_RGB2BGRA, 4: cv2.COLOR_RGBA2BGRA}[channels])
    kind = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32
    return QImage(data.data, data.shape[1], data.shape[0], data.strides[0], kind)


def to_array(image: QImage) -> np.ndarray:
    """RGB, from a 32-bit image."""
    data = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return cv2.cvtColor(data, cv2.COLOR_BGRA2RGB)


def to_transform(matrix: np.ndarray) -> QTransform:
    return QTransform(*matrix.T.ravel().tolist())


def to_rect(box: np.ndarray | tuple[float, ...]) -> QRectF:
    """Convert a box of left, top, right and bottom."""
    return QRectF(QPointF(box[0], box[1]), QPointF(box[2], box[3]))


def to_polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
