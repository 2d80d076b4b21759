"""Preparing a picture for the detector and the mesh: its contrast is stretched, and flat margins are trimmed."""

from typing import NamedTuple

import cv2
import numpy as np

_MIN_RANGE = 64  # a picture with fewer levels between its darkest and brightest is stretched
_MAX_GAIN = 12
_FLAT = 8  # levels; a margin that was blanked and then saved as JPEG varies this much
_MIN_CONTENT = 24  # pixels; nothing is trimmed if a side would be shorter than this


class Content(NamedTuple):
    image: np.ndarray
    left: int
    top: int


def _stretched(image: np.ndarray) -> np.ndarray:
    """Stretch the contrast of a very dark or washed-out picture. Any other is returned as it is."""
    height, width = image.shape[:2]
    probes = image[:: 1 + height // 4, :: 1 + width // 4, 1].ravel().tolist()
    if max(probes) - min(probes) >= _MIN_RANGE:
        return image
    step = max(1, min(height, width) // 48)
    sample = cv2.resize(image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
    darkest = int(sample.min())
    span = int(sample.max()) - darkest
    if not 0 < span < _MIN_RANGE:
        return image
    gain = min(200 / span, _MAX_GAIN)
    table = (np.arange(256) - darkest) * gain + min(darkest, 20)
    return cv2.LUT(image, table.clip(0, 255).astype(np.uint8))


def _flat_margin(image: np.ndarray) -> int:
    """How many columns at the left are all of one colour."""
    rows = image[:: max(1, len(image) // 128)]
    probes = rows[::16, 0, 1].tolist()
    if max(probes) - min(probes) > 2 * _FLAT:
        return 0
    colour = rows[0, 0].astype(np.int16)
    if np.abs(rows[:, 0] - colour).max() > _FLAT:
        return 0
    flat = cv2.inRange(cv2.merge([rows[..., 0], rows[..., 1], rows[..., 2]]), colour - _FLAT, colour + _FLAT)
    return int(flat.min(axis=0).argmin())


def content_box(image: np.ndarray) -> tuple[int, int, int, int]:
    """The box inside any flat margins. With them trimmed, a half-blanked face is found as one that the edge cuts."""
    transposed = image.swapaxes(0, 1)
    height, width = image.shape[:2]
    left, top, right, bottom = map(_flat_margin, (image, transposed, image[:, ::-1], transposed[:, ::-1]))
    if min(width - left - right, height - top - bottom) < _MIN_CONTENT:
        return 0, 0, width, height
    return left, top, width - right, height - bottom


def preprocessed(image: np.ndarray) -> Content:
    image = _stretched(image)
    left, top, right, bottom = content_box(image)
    return Content(image[top:bottom, left:right], left, top)
