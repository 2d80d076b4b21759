"""Portraits: crops in which every face is level and has the same pupil distance."""

import cmath
import io

import cv2
import numpy as np
from PIL import Image

from splitface_gui.face import affine

SIZE = (264, 330)
PUPIL_DISTANCE = 72
_BETWEEN_EYES = complex(132, 146)
_EYES = [[33, 160, 158, 133, 153, 144], [362, 385, 387, 263, 373, 380]]  # indices into the face mesh


def pupil_distance(mesh: np.ndarray) -> float:
    """The distance is measured in 3D, because a turned head would otherwise be enlarged too much."""
    left, right = mesh[_EYES].mean(axis=1)
    return float(np.linalg.norm(right - left))


def portrait_matrix(mesh: np.ndarray) -> np.ndarray:
    """The similarity transform from a photo to its portrait."""
    left, right = mesh[_EYES].mean(axis=1)
    factor = cmath.rect(PUPIL_DISTANCE / pupil_distance(mesh), -cmath.phase(complex(*(right - left)[:2])))
    return affine.similarity(factor, complex(*(left + right)[:2]) / 2, _BETWEEN_EYES)


def encode_portrait(image: np.ndarray, mesh: np.ndarray) -> bytes:
    """Crop a photo to a portrait, and return it as a JPEG file that has none of the photo's metadata."""
    matrix = portrait_matrix(mesh)
    pixels = affine.warp(image, matrix, SIZE, cv2.BORDER_REPLICATE)
    # Beyond the photo, its last pixels are repeated. Blurring turns those streaks into a plain backdrop.
    photo = affine.apply(matrix, affine.corners((0, 0, *affine.size_of(image))))
    inside = cv2.fillConvexPoly(np.zeros(SIZE[::-1], np.uint8), photo.round().astype(np.int32), (1,))
    portrait = cv2.copyTo(pixels, inside, cv2.blur(pixels, (31, 31)))
    Image.fromarray(portrait).save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def decode_portrait(jpeg: bytes, reduction: int = 1) -> np.ndarray:
    """Decode a portrait to RGB, at 1 / `reduction` of its size. A damaged one raises OSError."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.draft("RGB", (picture.width // reduction, picture.height // reduction))
    return np.asarray(picture.convert("RGB"))
