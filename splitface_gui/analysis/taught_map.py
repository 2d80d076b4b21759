"""A taught attribute's detail map. Its head is linear, so it needs no gradient."""

import cv2
import numpy as np

from splitface_gui.analysis.cam import activation_map, predictor_box, upsampling_matrix
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.model.spots import contrasts

_BLUR_SIGMA = 2  # pixels


def _sharpened(
    heat: np.ndarray, spot_weights: np.ndarray, pictures: np.ndarray, down: np.ndarray, across: np.ndarray
) -> np.ndarray:
    """Move the heat that small spots account for onto the spots themselves, since the grid's cells are much larger."""
    weights = down @ spot_weights.transpose(2, 0, 1) @ across.T
    spot_heat = cv2.GaussianBlur((weights * pictures.transpose(2, 0, 1)).sum(axis=0).clip(0), (0, 0), _BLUR_SIGMA)
    fraction = min(spot_heat.max() / max(heat.max(), 1e-9), 0.75)
    return np.where(heat > 0, heat * (1 - fraction + fraction * spot_heat / max(spot_heat.max(), 1e-9)), heat)


def taught_map(evidence: Evidence, attribute: int, source: str) -> np.ndarray | None:
    """The map of one predictor, or None if it has none. For all voters, FULL's map is used."""
    row = FULL if source == ALL_VOTERS else PREDICTORS.index(source)
    taught = evidence.taught_at(attribute)
    if taught is None or activation_map(evidence, attribute, row) is None:
        return None
    head, vote = taught
    grid = vote.maps[row]
    left, top, right, bottom = predictor_box(evidence, row).tolist()
    down = upsampling_matrix(grid.shape[0], bottom - top, evidence.architecture.detail_offset)
    across = upsampling_matrix(grid.shape[1], right - left, evidence.architecture.detail_offset)
    inside = down @ grid @ across.T
    if row == FULL:
        pictures = np.concatenate(contrasts(evidence.relit, evidence.hidden_from(attribute)), axis=2)
        inside = _sharpened(inside, head.heads[FULL].weights[..., -pictures.shape[2] :], pictures, down, across)
    heat = np.zeros(ALIGNED_SIZE[::-1], np.float32)
    heat[top:bottom, left:right] = inside * grid.size
    return heat
