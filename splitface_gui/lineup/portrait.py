"""Portraits: every face level, and at the same pupil distance."""

import cmath
import io

import cv2
import numpy as np
from PIL import Image

from splitface_gui.face import affine

SIZE = (264, 330)
PUPIL_DISTANCE = 72
_BETWEEN_EYES = complex(132, 146)
_EYES = [[33, 160, 158, 133, 153, 144], [362, 385, 387, 263, 373, 380]]  # on the mesh


def pupil_distance(mesh: np.ndarray) -> float:
    """It counts depth, or a turned head would come out huge."""
    left, right = mesh[_EYES].mean(axis=1)
    return float(np.linalg.norm(right - left))


def framing(mesh: np.ndarray) -> np.ndarray:
    """The map from a photo to its portrait."""
    left, right = mesh[_EYES].mean(axis=1)
    factor = cmath.rect(PUPIL_DISTANCE / pupil_distance(mesh), -cmath.phase(complex(*(right - left)[:2])))
    return affine.similarity(factor, complex(*(left + right)[:2]) / 2, _BETWEEN_EYES)


def portrait(image: np.ndarray, mesh: np.ndarray) -> bytes:
    """A JPEG file's content, with none of the photo's metadata."""
    file = io.BytesIO()
    Image.fromarray(affine.warp(image, framing(mesh), SIZE, cv2.BORDER_CONSTANT)).save(file, "JPEG", quality=85)
    return file.getvalue()
