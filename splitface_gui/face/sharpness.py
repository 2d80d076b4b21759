"""Measures of blur and of JPEG's blocks. Neither looks at a hidden pixel."""

from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import AlignedFace

_LEFT, _TOP, _RIGHT, _BOTTOM = _FACE_BOX = 45, 80, 133, 184  # in the aligned frame, from the forehead to the chin
_FACE = np.s_[_TOP:_BOTTOM, _LEFT:_RIGHT]
_MIN_SAMPLES = 200  # with fewer in view, nothing is measured
# Four directions, each with the median of its ratio of fine to coarse detail on CelebA's validation faces.
_USUAL_RATIOS = {(1, 0): 0.36, (0, 1): 0.41, (1, 1): 0.46, (1, -1): 0.45}
_COARSE = 3  # the step of the coarse second difference, where the fine one's is 1
_BLOCK = 8
_MAX_STEP = 12  # in levels; steps between pixels are capped, so that the face's own edges weigh little
_MIN_ENLARGEMENT = 0.5  # on a face that is shrunk further than this, blocks are too small to matter


def _second_difference(x: int, y: int, step: int) -> np.ndarray:
    kernel = np.zeros((2 * _COARSE + 1,) * 2, np.float32)
    steps = np.array([-step, 0, step])
    kernel[_COARSE + y * steps, _COARSE + x * steps] = 1, -2, 1
    return kernel


_KERNELS = [_second_difference(x, y, step) for x, y in _USUAL_RATIOS for step in (1, _COARSE)]
_REACH = np.ones_like(_KERNELS[0], np.uint8)


def blur_of(image: np.ndarray, hidden: np.ndarray) -> float | None:
    """How much fine detail an aligned face lacks, in its worst direction, so that a smear counts as much as a blur.

    blur = max over directions of -log(fine / coarse / usual ratio), where fine and coarse are the RMS of second
    differences. It is near 0 for a sharp photo, and near 0.9 for a Gaussian of 7% of the distance between the eyes.
    It is None if too little of the face is in view.
    """
    # Halving the picture averages out most of a camera's noise, which would pass for detail.
    grey, covered = (
        cv2.resize(pixels.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for pixels in (cv2.cvtColor(image[_FACE], cv2.COLOR_RGB2GRAY), hidden[_FACE])
    )
    usable = cv2.erode((covered == 0).view(np.uint8), _REACH, borderValue=(0,))
    if cv2.countNonZero(usable) < _MIN_SAMPLES:
        return None
    grey[covered > 0] = 0
    norms = np.array([cv2.norm(cv2.filter2D(grey, -1, kernel), cv2.NORM_L2, usable) for kernel in _KERNELS]) + 1
    return float(-np.log((norms[::2] / norms[1::2] / list(_USUAL_RATIOS.values())).min()))


class SourceCrop(NamedTuple):
    """A face in the frame's own pixels, where the grid of JPEG's blocks has not been turned or scaled."""

    grey: np.ndarray
    matrix: np.ndarray  # from this crop to the aligned frame


def source_crop(frame: np.ndarray, face: AlignedFace) -> SourceCrop | None:
    """None for a face that is too large to be harmed by blocks, or too small to measure them on."""
    box = affine.bounds(affine.apply(affine.invert(face.matrix), affine.corners(_FACE_BOX)))
    left, top, right, bottom = box.clip(0, affine.size_of(frame) * 2).astype(int).tolist()
    if affine.scale_of(face.matrix) < _MIN_ENLARGEMENT or min(right - left, bottom - top) <= 3 * _BLOCK:
        return None
    grey = cv2.cvtColor(frame[top:bottom, left:right], cv2.COLOR_RGB2GRAY)
    return SourceCrop(grey, affine.compose(face.matrix, affine.scaling(1, 1, left, top)))


def _sums_by_phase(values: np.ndarray) -> np.ndarray:
    """The sum of rows 0, 8, 16 and so on, then that of rows 1, 9, 17, and so on for all eight phases."""
    blocks = values.reshape(-1, _BLOCK * values.shape[1])
    return cv2.reduce(blocks, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S).reshape(_BLOCK, -1).sum(axis=1)


def blockiness_of(crop: SourceCrop, hidden: np.ndarray) -> float:
    """How much larger the steps between pixels are on a grid of 8 than off it, as a ratio. It is 1 with no blocks.

    The grid may lie anywhere, and has to show both across and down. `hidden` is in the aligned frame.
    """
    inverse, size = affine.invert(crop.matrix), affine.size_of(crop.grey)
    clear = (affine.resample(hidden.view(np.uint8), inverse, size, cv2.INTER_NEAREST) == 0).view(np.uint8)
    ratios = []
    for grey, shown in ((crop.grey, clear), (cv2.transpose(crop.grey), cv2.transpose(clear))):
        rows = (len(grey) - 1) // _BLOCK * _BLOCK
        pairs = shown[:rows] & shown[1 : rows + 1]
        steps = cv2.min(cv2.absdiff(grey[:rows], grey[1 : rows + 1]), pairs * _MAX_STEP)
        sums, counts = _sums_by_phase(steps), _sums_by_phase(pairs)
        if counts.sum() < _MIN_SAMPLES * 2:
            return 1
        means = np.sort(sums / np.maximum(counts, 1)) + 1
        ratios.append(means[-1] / means[-3])
    return float(min(ratios))
