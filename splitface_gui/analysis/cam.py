"""The paper's class activation maps (CAM), laid over the aligned face."""

import functools

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, FULL_BOX, GP, PREDICTORS

_FADE = 16  # pixels


def predictor_box(evidence: Evidence, row: int) -> np.ndarray:
    """The part of the aligned frame that a predictor sees."""
    if row == FULL and evidence.model.imported:
        return np.array((0, 0, *ALIGNED_SIZE))
    return np.array(FULL_BOX) if row < FIRST_SEGMENT else evidence.detected.boxes[row - FIRST_SEGMENT]


def activation_map(evidence: Evidence, attribute: int, row: int) -> np.ndarray | None:
    """SPLITFACE eq. 15, on the predictor's own grid. GP has none, nor has a dropped or pruned predictor."""
    if row == GP or not (active(evidence.visible)[row] and evidence.calibration.kept[row, attribute]):
        return None
    prediction = evidence.prediction
    return (prediction.full_map if row == FULL else prediction.segment_maps[row - FIRST_SEGMENT])[attribute]


@functools.lru_cache(maxsize=1024)
def upsampling_matrix(cells: int, length: int, offset: float) -> np.ndarray:
    """Cubic upsampling along one axis, as a (length, cells) matrix. It shifts the result back by `offset` cells."""
    matrix = affine.scaling(1, length / cells, 0, -offset * length / cells)
    identity = np.eye(cells, dtype=np.float32)
    return affine.resample(identity, matrix, (cells, length), cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)


@functools.lru_cache(maxsize=1024)
def _upsampling_into(cells: int, start: int, end: int, length: int, offset: float) -> np.ndarray:
    """Upsampling into part of an axis. It fades out at both ends, so that a box's border does not show as an edge."""
    steps, matrix = np.arange(end - start), np.zeros((length, cells), np.float32)
    fading = np.minimum(np.minimum(steps + 1, end - start - steps) / _FADE, 1)
    matrix[start:end] = upsampling_matrix(cells, end - start, offset) * fading[:, None]
    return matrix


def cam(evidence: Evidence, attribute: int, source: str) -> np.ndarray | None:
    """A map of the aligned face in logits, positive for the attribute and negative against it.

    In the map of all voters, each pixel is the mean of the maps that cover it, weighted as they are in the vote.
    """
    weights = evidence.weights[:, attribute] if source == ALL_VOTERS else np.array(PREDICTORS) == source
    maps = {
        row: grid
        for row in np.flatnonzero(weights).tolist()
        if (grid := activation_map(evidence, attribute, row)) is not None
    }
    if not maps:
        return None
    # Upsampling is separable, so Σ down @ grid @ across.T is one product of two stacked matrices.
    acrosses, weighted, coverage = [], [], []
    for row, grid in maps.items():
        left, top, right, bottom = predictor_box(evidence, row).tolist()
        offset = evidence.architecture.map_offsets[row != FULL]
        down = _upsampling_into(grid.shape[0], top, bottom, ALIGNED_SIZE[1], offset) * float(weights[row])
        acrosses.append(_upsampling_into(grid.shape[1], left, right, ALIGNED_SIZE[0], offset))
        weighted.append(down @ grid)
        coverage.append(down @ np.ones_like(grid))
    across = np.hstack(acrosses).T
    return (np.hstack(weighted) @ across) / (np.hstack(coverage) @ across).clip(1e-12)
