"""Committees: from the visible predictors' logits to one score for each attribute, which is present from 0.5.

Logits are (..., 16, attributes) and `visible` is (..., 14), so one face and a data set take the same code.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from splitface_gui.choices import COMMITTEES
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.calibration import Calibration, logit, sigmoid
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, PREDICTORS

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array", np.ndarray, "Tensor")
NSA_VOTERS = 5  # p in SPLITFACE eq. 12


class Vote(NamedTuple):
    scores: np.ndarray  # (..., attributes)
    weights: np.ndarray  # (..., 16, attributes): each predictor's weight in the vote, with a sum of 1


def normalised(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """SPLITFACE eq. 11: the piecewise linear map that moves each threshold to 0.5."""
    above = (0.5 * scores + 0.5 - thresholds) / (1 - thresholds)
    return np.where(scores <= thresholds, 0.5 * scores / thresholds, above)


def active(visible: Array) -> Array:
    """(..., 16) flags for the predictors that can vote: FULL, GP and the visible segments."""
    flags = visible[..., [0] * FIRST_SEGMENT + list(range(len(PREDICTORS) - FIRST_SEGMENT))]  # a wider copy
    flags[..., :FIRST_SEGMENT] = True
    return flags


def weighted_logit(logits: Array, visible: Array, weights: Array, gains: Array, offsets: Array) -> Array:
    """The `weighted` committee, for numpy and torch: gain · Σ(weight · logit) / Σ weight + offset.

    The sums are over the active predictors. `weights` must be zero for the outputs that were pruned.
    """
    weights = weights * active(visible)[..., None]
    return gains * (weights * logits).sum(-2) / weights.sum(-2) + offsets


def check_committee(committee: str) -> None:
    if committee not in COMMITTEES:
        raise SplitFaceError(f"no committee named {committee!r}; choose from {', '.join(COMMITTEES)}")


def _best_ranked(usable: np.ndarray, ranks: np.ndarray, count: int) -> np.ndarray:
    places = np.where(usable, ranks, len(PREDICTORS)).argsort(axis=-2).argsort(axis=-2)
    return usable & (places < count)


def vote(committee: str, logits: np.ndarray, visible: np.ndarray, calibration: Calibration) -> Vote:
    check_committee(committee)
    usable = active(visible)[..., None] & calibration.kept  # SPLITFACE eq. 8
    if committee == "weighted":
        raw_weights = usable * calibration.weights
    elif committee == "full":
        raw_weights = usable & (np.arange(len(PREDICTORS)) == FULL)[:, None]
    else:  # eq. 9 and 12
        raw_weights = _best_ranked(usable, calibration.ranks, 1 if committee == "hrp" else NSA_VOTERS)
    weights = raw_weights / raw_weights.sum(axis=-2, keepdims=True)
    if committee == "weighted":
        return Vote(sigmoid(weighted_logit(logits, visible, weights, calibration.gains, calibration.offsets)), weights)

    scores = normalised(sigmoid(logits), calibration.thresholds)
    if committee == "nsa-product":  # eq. 14 with geometric means, which decide alike and do not saturate
        return Vote(sigmoid((weights * logit(scores)).sum(axis=-2)), weights)
    # The median of the voters' scores. The others are given a score of 2, so that they sort last.
    ordered, count = np.sort(np.where(raw_weights, scores, 2), axis=-2), raw_weights.sum(axis=-2, keepdims=True)
    low, high = (np.take_along_axis(ordered, middle, axis=-2) for middle in ((count - 1) // 2, count // 2))
    return Vote(((low + high) / 2).squeeze(-2), weights)
