"""Bringing a face into CelebA's 178×218 frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.points import LEFT_EYE, MOUTH_LEFT, MOUTH_RIGHT, RIGHT_EYE

ALIGNED_SIZE = (178, 218)
FILL = 128  # the flat grey that the networks see in place of hidden pixels
# An ellipse from brow to chin and from cheek to cheek. Whatever lies wholly outside it is no occluder.
INNER_FACE = cv2.ellipse(np.zeros(ALIGNED_SIZE[::-1], np.uint8), ((89, 134), (72, 92), 0), (1,), -1).view(bool)

_CORNERS = affine.corners((0, 0, *ALIGNED_SIZE))
# The mouth's corners are anchors too, because the eyes alone give no scale in profile.
_ANCHORS = [LEFT_EYE, RIGHT_EYE, MOUTH_LEFT, MOUTH_RIGHT]
_TEMPLATE = np.array([[69.25, 112.15], [108.75, 112.15], [72.15, 152.55], [105.85, 152.55]])


@dataclass(frozen=True, eq=False)
class AlignedFace:
    image: np.ndarray  # (218, 178, 3)
    points: np.ndarray  # (21, 2), in the aligned frame
    outside: np.ndarray  # (218, 178): true beyond the edge of the source frame
    matrix: np.ndarray  # from the source frame to the aligned one


def alignment(points: np.ndarray) -> np.ndarray:
    """The map from the frame that these 21 points are in to the aligned frame."""
    return affine.fit_similarity(points[_ANCHORS], _TEMPLATE)


def outside(matrix: np.ndarray, frame_size: affine.Size | np.ndarray) -> np.ndarray:
    """The aligned pixels that lie beyond the edge of the frame."""
    width, height = frame_size
    reach = affine.apply(affine.invert(matrix), _CORNERS)
    if reach.min() >= 0 and (reach <= (width, height)).all():
        return np.zeros(ALIGNED_SIZE[::-1], bool)
    whole = np.ones((1, 1), np.uint8)
    stretched = affine.compose(matrix, affine.scaling(width, height))
    return affine.resample(whole, stretched, ALIGNED_SIZE, cv2.INTER_NEAREST) == 0


def align(image: np.ndarray, points: np.ndarray) -> AlignedFace:
    matrix = alignment(points)
    beyond = outside(matrix, affine.size_of(image))
    return AlignedFace(affine.warp(image, matrix, ALIGNED_SIZE), affine.apply(matrix, points), beyond, matrix)


def filled(image: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """A copy of the picture with its hidden pixels flat grey."""
    return cv2.copyTo(np.full_like(image, FILL), hidden.view(np.uint8), image.copy())
