"""Class activation maps, laid over the aligned face."""

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, FULL_BOX, GP, PREDICTORS

ALL_VOTERS = "all"


def predictor_box(evidence: Evidence, row: int) -> np.ndarray:
    """The part of the aligned frame that a predictor sees."""
    return np.array(FULL_BOX) if row < FIRST_SEGMENT else evidence.sighting.boxes[row - FIRST_SEGMENT]


def activation_map(evidence: Evidence, attribute: int, row: int) -> np.ndarray | None:
    """SPLITFACE eq. 15, on the predictor's own grid. GP has none, nor has a dropped or pruned predictor."""
    if row == GP or not (active(evidence.visible)[row] and evidence.calibration.kept[row, attribute]):
        return None
    prediction = evidence.prediction
    return (prediction.full_map if row == FULL else prediction.segment_maps[row - FIRST_SEGMENT])[attribute]


def heatmap(evidence: Evidence, attribute: int, source: str = ALL_VOTERS) -> np.ndarray | None:
    """Evidence for (above zero) and against, in logits, for each aligned pixel. `source` may name a predictor."""
    shares = evidence.shares[:, attribute] if source == ALL_VOTERS else np.array(PREDICTORS) == source
    maps = {
        row: grid for row in np.flatnonzero(shares) if (grid := activation_map(evidence, attribute, row)) is not None
    }
    if not maps:
        return None
    heat, total = np.zeros(ALIGNED_SIZE[::-1], np.float32), shares[list(maps)].sum()
    for row, grid in maps.items():
        left, top, right, bottom = predictor_box(evidence, row).tolist()
        weight = float(shares[row] / total)
        if source == ALL_VOTERS:  # a logit is its map's mean, so a small box packs the same say into fewer pixels
            weight *= (FULL_BOX[2] - FULL_BOX[0]) * (FULL_BOX[3] - FULL_BOX[1]) / ((right - left) * (bottom - top))
        heat[top:bottom, left:right] += cv2.resize(
            grid * weight, (right - left, bottom - top), interpolation=cv2.INTER_CUBIC
        )
    return heat
