"""Noticing that a video has cut to another scene."""

from collections.abc import Iterable

import cv2
import numpy as np

from splitface_gui.face.affine import size_of

_SAMPLE = (192, 144)
_THUMBNAIL = (48, 36)
_RIM = 7  # how far the scene may move between frames, in a thumbnail's pixels
_BLANK = 1.0  # a thumbnail whose standard deviation is under this many levels shows nothing
_CHANGED = 14  # a pixel has changed if it differs by this many levels
_MIN_CHANGED = 0.25  # the fraction of the frame that a cut changes
# Thresholds on normalised cross-correlation. Any two faces are somewhat alike, so a face must match more closely.
_SAME_SCENE = 0.55
_SAME_PATCH = 0.78
_PATCH = 20  # a face is shrunk to this many pixels for matching


def _edges(image: np.ndarray) -> np.ndarray:
    """A difference of Gaussians with local contrast normalisation, so that light and bright shapes weigh little."""
    grey = image.mean(axis=2, dtype=np.float32)
    edges = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2)
    return edges / (cv2.GaussianBlur(np.abs(edges), (0, 0), 3) + 0.03 * grey.std() + 1e-6)


def _best_match(image: np.ndarray, patch: np.ndarray) -> float:
    return float(cv2.matchTemplate(image, patch, cv2.TM_CCOEFF_NORMED).max())


def _still_nearby(last: np.ndarray, now: np.ndarray, box: np.ndarray) -> bool:
    """Whether the pixels in and around a box of the last sample are found near it in this one."""
    scale = np.clip(_PATCH / max(box[2:] - box[:2]), 0.1, 1)
    before, after = (
        _edges(cv2.resize(sample, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)) for sample in (last, now)
    )

    def around(image: np.ndarray, margin: int) -> np.ndarray:
        left, top, right, bottom = (box * scale + np.multiply(margin, (-1, -1, 1, 1))).clip(0).astype(int)
        return image[top:bottom, left:right]

    patch = around(before, 3)
    return min(patch.shape) > 4 and _best_match(around(after, _PATCH), patch) > _SAME_PATCH


class CutDetector:
    """A cut changes much of the frame, in a way that no change of light or move of the camera or a person explains."""

    def __init__(self) -> None:
        self._last: tuple[np.ndarray, np.ndarray] | None = None

    def is_cut(self, image: np.ndarray, boxes: Iterable[np.ndarray] = ()) -> bool:
        """`boxes` are the last frame's faces. A blank frame, as of a covered lens, is ignored."""
        sample = cv2.resize(image, _SAMPLE, interpolation=cv2.INTER_NEAREST)
        thumbnail = cv2.resize(cv2.resize(sample, None, fx=0.5, fy=0.5), _THUMBNAIL)
        if cv2.meanStdDev(thumbnail)[1].max() < _BLANK:
            return False
        last_sample, last_thumbnail = self._last or (sample, thumbnail)
        self._last = sample, thumbnail
        if np.count_nonzero(cv2.absdiff(thumbnail, last_thumbnail) > _CHANGED) < _MIN_CHANGED * thumbnail.size:
            return False
        if _best_match(_edges(last_thumbnail), _edges(thumbnail)[_RIM:-_RIM, _RIM:-_RIM]) > _SAME_SCENE:
            return False
        scale = np.tile(np.divide(_SAMPLE, size_of(image)), 2)
        return not any(_still_nearby(last_sample, sample, box * scale) for box in boxes)
