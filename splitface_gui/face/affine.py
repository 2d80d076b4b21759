"""Affine maps of the plane as 2×3 matrices.

Coordinates are continuous: pixel (0, 0) covers [0, 1) × [0, 1), and its centre is (0.5, 0.5).
"""

import math

import cv2
import numpy as np

Size = tuple[int, int]  # width, height
_MAX_SIDE = 32_000  # OpenCV cannot warp from a picture much longer, such as a panorama


def size_of(image: np.ndarray) -> Size:
    return image.shape[1], image.shape[0]


def apply(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    return points @ matrix[:, :2].T + matrix[:, 2]


def invert(matrix: np.ndarray) -> np.ndarray:
    return cv2.invertAffineTransform(matrix)


def compose(second: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The map that applies `first`, then `second`."""
    product = second[:, :2] @ first
    product[:, 2] += second[:, 2]
    return product


def scaling(x: float, y: float, left: float = 0, top: float = 0) -> np.ndarray:
    """Scale by (x, y), then move the origin to (left, top)."""
    return np.array([[x, 0, left], [0, y, top]], float)


def scale_of(matrix: np.ndarray) -> float:
    return math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))


def similarity(factor: complex, source: complex, target: complex) -> np.ndarray:
    """Turn and scale by `factor` about `source`, and put that point at `target`."""
    shift = target - factor * source
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def fit_similarity(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation, scale and shift that take `source` closest to `target`, by least squares."""
    a, b = source @ [1, 1j], target @ [1, 1j]
    centred = a - a.mean()
    return similarity(np.vdot(centred, b - b.mean()) / np.vdot(centred, centred), a.mean(), b.mean())


def corners(box: tuple[float, float, float, float] | np.ndarray) -> np.ndarray:
    """A box's corners, clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def middle(box: tuple[float, float, float, float] | np.ndarray) -> complex:
    left, top, right, bottom = box
    return complex(left + right, top + bottom) / 2


def bounds(points: np.ndarray) -> np.ndarray:
    """The box (left, top, right, bottom) around some points."""
    axes = np.ascontiguousarray(points.T)  # several times quicker to reduce
    return np.concatenate([axes.min(axis=1), axes.max(axis=1)])


def resample(
    image: np.ndarray,
    matrix: np.ndarray,
    size: Size,
    interpolation: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_CONSTANT,
) -> np.ndarray:
    """cv2.warpAffine for our coordinates; OpenCV puts pixel centres on whole numbers."""
    centred = np.array([[a, b, (a + b) / 2 + shift - 0.5] for a, b, shift in matrix.tolist()])
    return cv2.warpAffine(image, centred, size, flags=interpolation, borderMode=border)


def warp(image: np.ndarray, matrix: np.ndarray, size: Size, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
    """Resample a picture, without aliasing: the part in view is first halved until it is near the output's scale."""
    if scale_of(matrix) < 0.6 or max(size_of(image)) > _MAX_SIDE:
        seen = bounds(apply(invert(matrix), corners((0, 0, *size))))
        left, top, right, bottom = seen.clip(0, size_of(image) * 2).astype(int)
        if min(right - left, bottom - top) > 0:
            image, matrix = image[top : bottom + 1, left : right + 1], compose(matrix, scaling(1, 1, left, top))
        while scale_of(matrix) < 0.6 and min(size_of(image)) >= 2:
            width, height = image.shape[1] // 2, image.shape[0] // 2
            image = cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
            matrix = compose(matrix, scaling(2, 2))
    return resample(image, matrix, size, border=border)
