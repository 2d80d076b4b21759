"""Small spots of light or colour. A network trained on other things barely notices them."""

import cv2
import numpy as np

from splitface_gui.model.inputs import FULL_BOX

_SURROUNDS = (9, 17)  # pixels
_REACH = np.ones((15, 15), np.uint8)  # a cell takes the strongest spot this near, so a mark may wander a little


def _bridged(image: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """Hidden pixels take their surroundings' colour, or their edge would be the strongest spot of all."""
    size = (_SURROUNDS[-1],) * 2
    shown = cv2.cvtColor((~hidden).view(np.uint8) * np.uint8(255), cv2.COLOR_GRAY2RGB)
    around = cv2.divide(cv2.blur(image & shown, size), cv2.blur(shown, size), scale=255)
    return cv2.copyTo(around, hidden.view(np.uint8), image.copy())


def contrasts(face: np.ndarray, hidden: np.ndarray) -> list[np.ndarray]:
    """Four pictures of FULL's box: how far Y, Cr and Cb lie above and below their near and their wider surroundings."""
    left, top, right, bottom = FULL_BOX
    image = cv2.cvtColor(face[top:bottom, left:right], cv2.COLOR_RGB2YCrCb)
    inside = np.ascontiguousarray(hidden[top:bottom, left:right])
    if inside.any():
        image = _bridged(image, inside)
    centre = cv2.blur(image, (3, 3))
    surrounds = (cv2.blur(image, (side, side)) for side in _SURROUNDS)
    return [each for around in surrounds for each in (cv2.subtract(centre, around), cv2.subtract(around, centre))]


def spots(face: np.ndarray, hidden: np.ndarray, grid: tuple[int, ...]) -> np.ndarray:
    """(height, width, 12) bytes on FULL's grid: the strongest of each contrast near each cell."""
    size = grid[1], grid[0]
    strongest = (cv2.dilate(each, _REACH) for each in contrasts(face, hidden))
    return np.concatenate([cv2.resize(each, size, interpolation=cv2.INTER_NEAREST) for each in strongest], axis=2)
