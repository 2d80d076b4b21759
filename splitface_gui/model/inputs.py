"""The predictors' names, and the crop of the aligned face that each one is given."""

import cv2
import numpy as np

from splitface_gui.face.segments import SEGMENTS

PREDICTORS = ("FULL", "GP", *SEGMENTS)
FULL, GP, FIRST_SEGMENT = 0, 1, 2

FULL_BOX = (9, 18, 169, 218)  # in the aligned frame: the face with its hair and collar
PIXEL_MEAN, PIXEL_STD = 128, 58  # a network sees (pixel - mean) / std


def full_input(face: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    left, top, right, bottom = FULL_BOX
    return cv2.resize(face[top:bottom, left:right], size, interpolation=cv2.INTER_LINEAR)


def segment_inputs(face: np.ndarray, boxes: np.ndarray, side: int) -> np.ndarray:
    """A square crop for each box. Cropping comes before resizing, so no pixel from outside the box is blended in."""
    crops = np.empty((len(boxes), side, side, 3), np.uint8)
    for crop, (left, top, right, bottom) in zip(crops, boxes, strict=True):
        # 2× supersampling is about as smooth as area interpolation at an odd ratio, and several times faster.
        doubled = cv2.resize(face[top:bottom, left:right], (2 * side,) * 2, interpolation=cv2.INTER_LINEAR)
        cv2.resize(doubled, (side,) * 2, crop, interpolation=cv2.INTER_AREA)
    return crops
