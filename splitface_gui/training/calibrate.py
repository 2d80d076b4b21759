"""Pruning, thresholds, rankings and committee weights, all from validation faces."""

import dataclasses

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from splitface_gui.model.calibration import Calibration, logit, sigmoid
from splitface_gui.model.committees import active, vote, weighted_logit
from splitface_gui.model.inputs import FIRST_SEGMENT
from splitface_gui.training.validation import Scored

_THRESHOLDS = np.arange(1, 200) / 200  # strictly inside (0, 1), for eq. 11
_PRIOR_WEIGHTS = (0.3, 0.3, *[0.4 / 14] * 14)  # the committee's weights for FULL, GP and the segments, before the fit
_L2_PENALTY = 0.3  # on a log weight's distance from its prior. The loss is a sum, so it matters only with few faces


def smoothed_fraction(flags: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each attribute, (true flags + ½) / (known + 1), so that two faces of two make 83% and not 100%."""
    return ((flags & known).sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)


def minority_count(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each attribute, how many faces have its rarer value."""
    return np.minimum((labels & known).sum(axis=0), (~labels & known).sum(axis=0))


def platt_targets(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Platt's (1999) smoothed labels: (n + 1) / (n + 2) for each of n positives, and 1 / (m + 2) for m negatives."""
    return np.where(labels, 1 - 1 / ((labels & known).sum(axis=0) + 2), 1 / ((~labels & known).sum(axis=0) + 2))


def _counted(scored: Scored, known: np.ndarray | None) -> np.ndarray:
    """Flag the logits whose predictor is visible and whose label is known."""
    seen = active(scored.visible)[:, :, None]
    return seen if known is None else seen & known[:, None]


def best_thresholds(scored: Scored, known: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """SPLITFACE eq. 7: each predictor's thresholds, and its accuracy at them where it is visible."""
    scores = sigmoid(scored.logits)
    seen = _counted(scored, known)
    candidates = _THRESHOLDS[np.argsort(np.abs(_THRESHOLDS - 0.5), kind="stable")]  # ties go to the middle
    right = np.stack([(((scores >= t) == scored.labels[:, None]) & seen).sum(axis=0) for t in candidates])
    return candidates[right.argmax(axis=0)], right.max(axis=0) / seen.sum(axis=0).clip(1)


def predictors_to_keep(accuracy: np.ndarray, count: int) -> np.ndarray:
    """SPLITFACE §3.2: for each attribute, keep FULL, GP and the best `count` - 2 segments."""
    places = np.argsort(-accuracy[FIRST_SEGMENT:], axis=0, kind="stable").argsort(axis=0)
    return active((places < count - FIRST_SEGMENT).T).T


def information(scored: Scored, known: np.ndarray, priors: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each predictor and attribute, 1 - its cross-entropy / the cross-entropy of guessing the prior."""
    sides = np.where(scored.labels, 1, -1)[:, None]
    seen = _counted(scored, known)
    own, guessing = ((np.logaddexp(0, -sides * z) * seen).sum(axis=0) for z in (scored.logits + offsets, logit(priors)))
    return (1 - (own + 1e-9) / (guessing + 1e-9)).clip(0)


def _weighted_committee(
    sets: list[Scored], known: np.ndarray, kept: np.ndarray, offsets: np.ndarray
) -> dict[str, np.ndarray]:
    """Fit the `weighted` committee's weights, gains and offsets by minimising its cross-entropy."""
    parts = ((each.logits, each.visible, platt_targets(each.labels, known), known) for each in sets)
    logits, visible, targets, labelled = (torch.tensor(np.concatenate(part)) for part in zip(*parts, strict=True))
    prior_weights, prior_offsets = torch.tensor(_PRIOR_WEIGHTS)[:, None], torch.tensor(offsets).float()
    changes = [torch.zeros(shape, requires_grad=True) for shape in (kept.shape, offsets.shape, offsets.shape)]
    (log_weight, log_gain, bias), optimiser = changes, torch.optim.Adam(changes, lr=0.1)
    for _ in range(100):
        weights = prior_weights * log_weight.exp() * torch.tensor(kept)
        pooled = weighted_logit(logits.float(), visible, weights, log_gain.exp(), prior_offsets + bias)
        loss = binary_cross_entropy_with_logits(pooled, targets.float(), labelled.float(), reduction="sum")
        optimiser.zero_grad()
        (loss + _L2_PENALTY * (log_weight.square().sum() + 10 * (log_gain.square() + bias.square()).sum())).backward()
        optimiser.step()
    weights = (prior_weights.log() + log_weight).softmax(dim=0).clip(1e-4)
    fitted = {"weights": weights, "gains": log_gain.exp(), "offsets": prior_offsets + bias}
    return {name: value.detach().numpy() for name, value in fitted.items()}


def calibrate(
    whole: Scored,
    occluded: Scored,
    known: np.ndarray,
    priors: np.ndarray,
    offsets: np.ndarray,
    kept: np.ndarray,
    information_before_pruning: np.ndarray,
) -> Calibration:
    """Calibrate on the same faces, scored whole and occluded. `known` is false where a label is blank."""
    thresholds, accuracy = best_thresholds(whole, known)
    calibration = Calibration(
        priors=priors,
        guessing=smoothed_fraction(whole.labels == (priors >= 0.5), known),
        committee_accuracy=np.zeros_like(priors),
        map_scales={},
        kept=kept,
        thresholds=thresholds,
        accuracy=accuracy,
        information=np.where(kept, information(whole, known, priors, offsets), information_before_pruning),
        **_weighted_committee([whole, occluded], known, kept, offsets),
    )
    present = vote("weighted", whole.logits, whole.visible, calibration).scores >= 0.5
    return dataclasses.replace(calibration, committee_accuracy=smoothed_fraction(present == whole.labels, known))
