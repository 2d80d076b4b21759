"""Noticing that a video has cut to another scene."""

import cv2
import numpy as np

_SIZE = (48, 36)
_RIM = 7  # how far the scene may move between frames, in a thumbnail's pixels
_BLANK = 1.0  # the deviation of a thumbnail that shows nothing, in levels
_CHANGED = 14  # levels
_MIN_CHANGED = 0.3  # of the frame
_ALIKE = 0.5  # a correlation


def _detail(thumbnail: np.ndarray) -> np.ndarray:
    """Edges of about equal strength, so that neither the light nor one bright shape decides."""
    grey = thumbnail.mean(axis=2, dtype=np.float32)
    edges = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2)
    return edges / (cv2.GaussianBlur(np.abs(edges), (0, 0), 3) + 0.03 * grey.std())


class CutDetector:
    """A cut changes much of the frame, in a way that neither a change of light nor a move of the camera explains."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def is_cut(self, image: np.ndarray) -> bool:
        """Give it each frame in turn. A blank one, as of a covered lens, is passed over."""
        sample = cv2.resize(image, (4 * _SIZE[0], 4 * _SIZE[1]), interpolation=cv2.INTER_NEAREST)
        now = cv2.resize(cv2.resize(sample, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), _SIZE)
        if cv2.meanStdDev(now)[1].max() < _BLANK:
            return False
        last = self._last
        self._last = now
        if last is None or np.count_nonzero(cv2.absdiff(now, last) > _CHANGED) < _MIN_CHANGED * now.size:
            return False
        middle = _detail(now)[_RIM:-_RIM, _RIM:-_RIM]
        return bool(cv2.matchTemplate(_detail(last), middle, cv2.TM_CCOEFF_NORMED).max() < _ALIKE)
