"""What is laid over a face, in the window, in notebooks and in saved maps: its heat, and a hatch on what was sensed."""

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.drawing.colours import PAINT, SENSED, blended, coloured, greyed
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE

_DIAGONALS = np.indices(ALIGNED_SIZE[::-1]).sum(axis=0)
_HATCH = np.interp(np.cos(_DIAGONALS * 2 * np.pi / 7), (0, 1), (50, 235)).astype(np.uint8)  # its alpha


def overlay(face: Evidence, heat: np.ndarray | None, opacity: float = 0.75) -> np.ndarray:
    """RGBA in the aligned frame."""
    rgba = np.full((*face.hidden.shape, 4), (*SENSED, 0), np.uint8) if heat is None else coloured(heat)
    rgba[..., 3] = rgba[..., 3] * opacity
    sensed = face.detected.sensed
    if sensed.any():
        rim = sensed & ~cv2.erode(sensed.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
        rgba[sensed, :3] = SENSED
        rgba[sensed, 3] = np.where(rim, 255, _HATCH)[sensed]
    return rgba


def with_overlays(
    image: np.ndarray, factor: float, faces: list[tuple[Evidence, np.ndarray | None]], grey: bool
) -> np.ndarray:
    """A frame resized by a factor, with each face's overlay and its mask. Each face comes with its heat."""
    width, height = (max(1, round(factor * side)) for side in affine.size_of(image))
    resizing = affine.scaling(factor, factor)
    picture = affine.warp(image, resizing, (width, height))
    picture = greyed(picture) if grey else picture
    for face, heat in faces:
        rgba = overlay(face, heat)
        rgba[face.masked] = *PAINT, 255
        matrix = affine.compose(resizing, affine.invert(face.detected.aligned.matrix))
        picture = blended(picture, affine.resample(rgba, matrix, (width, height)))
    return picture
