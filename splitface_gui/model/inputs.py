"""What the predictors are called, and the pixels that each is given."""

import cv2
import numpy as np

from splitface_gui.face.segments import SEGMENTS

PREDICTORS = ("FULL", "GP", *SEGMENTS)
FULL, GP, FIRST_SEGMENT = 0, 1, 2

FULL_BOX = (9, 18, 169, 218)  # in the aligned frame: the face with its hair and collar
PIXEL_CENTRE, PIXEL_SPREAD = 128, 58  # a network sees (pixel - centre) / spread


def full_input(face: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    left, top, right, bottom = FULL_BOX
    return cv2.resize(face[top:bottom, left:right], size, interpolation=cv2.INTER_LINEAR)


def segment_inputs(face: np.ndarray, boxes: np.ndarray, side: int) -> np.ndarray:
    """A square crop for each box. It is cut before it is resized, so no pixel from outside gets in."""
    crops = np.empty((len(boxes), side, side, 3), np.uint8)
    for crop, (left, top, right, bottom) in zip(crops, boxes, strict=True):
        # Twice the size and then halved: as smooth as area sampling at any ratio, and several times faster.
        doubled = cv2.resize(face[top:bottom, left:right], (2 * side,) * 2, interpolation=cv2.INTER_LINEAR)
        cv2.resize(doubled, (side,) * 2, crop, interpolation=cv2.INTER_AREA)
    return crops
