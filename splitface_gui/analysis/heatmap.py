"""Class activation maps, laid over the aligned face."""

import functools

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, FULL_BOX, GP, MAP_OFFSETS, PREDICTORS

ALL_VOTERS = "all"
_RIM = 16  # pixels


def predictor_box(evidence: Evidence, row: int) -> np.ndarray:
    """The part of the aligned frame that a predictor sees."""
    return np.array(FULL_BOX) if row < FIRST_SEGMENT else evidence.sighting.boxes[row - FIRST_SEGMENT]


def activation_map(evidence: Evidence, attribute: int, row: int) -> np.ndarray | None:
    """SPLITFACE eq. 15, on the predictor's own grid. GP has none, nor has a dropped or pruned predictor."""
    if row == GP or not (active(evidence.visible)[row] and evidence.calibration.kept[row, attribute]):
        return None
    prediction = evidence.prediction
    return (prediction.full_map if row == FULL else prediction.segment_maps[row - FIRST_SEGMENT])[attribute]


def stretched(evidence: Evidence, row: int, grid: np.ndarray, size: affine.Size) -> np.ndarray:
    """A predictor's map over its box, at any size, with each cell where its receptive field is centred."""
    cell, offset = np.divide(size, affine.size_of(grid)), MAP_OFFSETS[evidence.architecture][row != FULL]
    matrix = affine.scaling(*cell, *(-offset * cell))
    return affine.resample(np.ascontiguousarray(grid), matrix, size, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)


@functools.cache
def _fading(length: int) -> np.ndarray:
    """A voter's say fades out at the rim of its box, which would otherwise show as an edge that is not in the face."""
    return np.minimum(np.minimum(np.arange(length) + 1, length - np.arange(length)) / _RIM, 1).astype(np.float32)


def heatmap(evidence: Evidence, attribute: int, source: str = ALL_VOTERS) -> np.ndarray | None:
    """Evidence for (above zero) and against, in logits, for each aligned pixel.

    From one predictor, it is that one's map. From all voters, each pixel is the mean of the maps that cover it,
    weighted by their shares of the vote.
    """
    shares = evidence.shares[:, attribute] if source == ALL_VOTERS else np.array(PREDICTORS) == source
    maps = {
        row: grid
        for row in np.flatnonzero(shares).tolist()
        if (grid := activation_map(evidence, attribute, row)) is not None
    }
    if not maps:
        return None
    heat, total = np.zeros((2, *ALIGNED_SIZE[::-1]), np.float32)
    for row, grid in maps.items():
        left, top, right, bottom = predictor_box(evidence, row).tolist()
        say = float(shares[row]) * np.outer(_fading(bottom - top), _fading(right - left))
        heat[top:bottom, left:right] += say * stretched(evidence, row, grid, (right - left, bottom - top))
        total[top:bottom, left:right] += say
    return heat / total.clip(1e-12)
