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
_BLACK = 14  # JPEG compression leaves black pixels up to about this bright.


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
    inside = np.zeros(SIZE[::-1], np.uint8)
    cv2.fillConvexPoly(inside, affine.apply(matrix, affine.corners((0, 0, *affine.size_of(image)))).astype(np.int32), 1)
    Image.fromarray(_extend(affine.warp(image, matrix, SIZE), inside)).save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def decode_portrait(jpeg: bytes, reduction: int = 1) -> np.ndarray:
    """Decode a portrait to RGB, at 1 / `reduction` of its size. A damaged one raises OSError.

    Some stored portraits are black where they reach beyond their photo, so any such padding is filled in.
    """
    picture = Image.open(io.BytesIO(jpeg))
    picture.draft("RGB", (picture.width // reduction, picture.height // reduction))
    pixels = np.asarray(picture.convert("RGB"))
    not_black = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) > _BLACK).astype(np.uint8)
    if not_black[[0, 0, -1, -1], [0, -1, 0, -1]].all() or not not_black.any():
        return pixels
    return _extend(pixels, _photo_area(not_black), margin=1 + 2 // reduction)


def _photo_area(not_black: np.ndarray) -> np.ndarray:
    """Mask the rotated rectangle that covers every pixel that is not black, and as little else as possible.

    A photo is a rectangle, so unlike a flood fill from the corners, this leaves black hair and clothes alone.
    """
    opened = cv2.morphologyEx(not_black, cv2.MORPH_OPEN, np.ones((3, 3)))  # This removes JPEG ringing.
    hull = cv2.convexHull(cv2.findNonZero(opened if opened.any() else not_black))[:, 0]
    frame = affine.corners((0, 0, *affine.size_of(not_black))).astype(np.float32)
    rectangles = []
    for dx, dy in hull - np.roll(hull, 1, axis=0):  # The best rectangle has a side along an edge of the hull.
        rotation = affine.similarity(cmath.rect(1, -np.arctan2(dy, dx)), 0, 0)
        box = affine.bounds(affine.apply(rotation, hull))
        rectangles.append(affine.apply(affine.invert(rotation), affine.corners(box)).astype(np.float32))
    smallest = min(rectangles, key=lambda rectangle: cv2.intersectConvexConvex(rectangle, frame)[0])
    return cv2.fillConvexPoly(np.zeros_like(not_black), smallest.round().astype(np.int32), 1)


def _extend(pixels: np.ndarray, inside: np.ndarray, margin: int = 1) -> np.ndarray:
    """Fill everything outside a mask, and a margin within it, with a blurred continuation of the picture."""
    inside = cv2.erode(inside, np.ones((3, 3)), iterations=margin)
    if inside.all() or not inside.any():
        return pixels
    # Each pixel's label is the number of the nearest pixel inside, counted from 1 in raster order.
    _, labels = cv2.distanceTransformWithLabels(1 - inside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    nearest = pixels[inside > 0][labels - 1]
    side = len(pixels) // 40 * 2 + 1
    return np.where(inside[..., None], pixels, cv2.blur(nearest, (side, side)))
