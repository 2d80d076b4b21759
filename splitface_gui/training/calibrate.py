"""Pruning, thresholds, rankings and committee weights, all from validation faces."""

import dataclasses

import numpy as np
import torch

from splitface_gui.model.calibration import Calibration, logit, sigmoid
from splitface_gui.model.committees import active, vote
from splitface_gui.model.inputs import FIRST_SEGMENT
from splitface_gui.training.validation import Scored

_THRESHOLDS = np.arange(1, 200) / 200  # strictly inside (0, 1), for eq. 11
_FIRST_GUESS = (0.3, 0.3, *[0.4 / 14] * 14)  # committee weights, which scarce data leaves nearly alone
_STIFFNESS = 0.3  # the cost, in nats over the whole validation set, of moving a log weight by 1


def best_thresholds(scored: Scored) -> tuple[np.ndarray, np.ndarray]:
    """SPLITFACE eq. 7: each predictor's thresholds, and its accuracy at them where it is visible."""
    scores, seen = sigmoid(scored.logits), active(scored.visible)[:, :, None]
    candidates = _THRESHOLDS[np.argsort(np.abs(_THRESHOLDS - 0.5), kind="stable")]  # ties go to the middle
    right = np.stack([(((scores >= t) == scored.labels[:, None]) & seen).sum(axis=0) for t in candidates])
    return candidates[right.argmax(axis=0)], right.max(axis=0) / seen.sum(axis=0).clip(1)


def pruned(accuracy: np.ndarray, count: int) -> np.ndarray:
    """SPLITFACE §3.2: for each attribute, keep FULL, GP and the best `count` - 2 segments."""
    places = np.argsort(-accuracy[FIRST_SEGMENT:], axis=0, kind="stable").argsort(axis=0)
    return active((places < count - FIRST_SEGMENT).T).T


def information(scored: Scored, priors: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The share of guessing's cross-entropy that each predictor removes."""
    sides, seen = np.where(scored.labels, 1, -1)[:, None], active(scored.visible)[:, :, None]
    own, guessing = ((np.logaddexp(0, -sides * z) * seen).sum(axis=0) for z in (scored.logits + offsets, logit(priors)))
    return (1 - (own + 1e-9) / (guessing + 1e-9)).clip(0)


def _weighted_committee(sets: list[Scored], kept: np.ndarray, offsets: np.ndarray) -> dict[str, np.ndarray]:
    """The weights, gains and offsets with the least cross-entropy."""
    logits, visible, labels = (np.concatenate(part) for part in zip(*sets, strict=True))
    usable = torch.tensor(active(visible)[:, :, None] & kept)
    odds, targets, shift = (torch.tensor(part, dtype=torch.float32) for part in (logits, labels, offsets))
    start = torch.tensor(_FIRST_GUESS).log()[:, None]
    changes = [torch.zeros(shape, requires_grad=True) for shape in (kept.shape, offsets.shape, offsets.shape)]
    (weight, gain, bias), optimiser = changes, torch.optim.Adam(changes, lr=0.1)
    for _ in range(100):
        say = (start + weight).exp() * usable
        pooled = gain.exp() * (say * odds).sum(dim=1) / say.sum(dim=1) + shift + bias
        loss = torch.nn.functional.binary_cross_entropy_with_logits(pooled, targets, reduction="sum")
        optimiser.zero_grad()
        (loss + _STIFFNESS * (weight.square().sum() + 10 * (gain.square() + bias.square()).sum())).backward()
        optimiser.step()
    fitted = {"weights": (start + weight).softmax(dim=0).clip(1e-4), "gains": gain.exp(), "offsets": shift + bias}
    return {name: value.detach().numpy() for name, value in fitted.items()}


def calibrate(
    whole: Scored, occluded: Scored, priors: np.ndarray, offsets: np.ndarray, kept: np.ndarray, informed: np.ndarray
) -> Calibration:
    """`informed` is the information measured before pruning, which stands for the outputs that it removed."""
    thresholds, accuracy = best_thresholds(whole)
    calibration = Calibration(
        priors=priors,
        guessing=(whole.labels == (priors >= 0.5)).mean(axis=0),
        committee_accuracy=np.zeros_like(priors),
        map_scales={},
        kept=kept,
        thresholds=thresholds,
        accuracy=accuracy,
        information=np.where(kept, information(whole, priors, offsets), informed),
        **_weighted_committee([whole, occluded], kept, offsets),
    )
    present = vote("weighted", whole.logits, whole.visible, calibration).scores >= 0.5
    return dataclasses.replace(calibration, committee_accuracy=(present == whole.labels).mean(axis=0))
