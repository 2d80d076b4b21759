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


def share_of(flags: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each attribute, by the Krichevsky–Trofimov estimate: two faces of two make 83%, not 100%."""
    return ((flags & known).sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)


def rarer_count(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each attribute, how many faces have its rarer value."""
    return np.minimum((labels & known).sum(axis=0), (~labels & known).sum(axis=0))


def cautious_targets(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Platt's (1999): a fit to n examples of a value may be no surer of it than (n + 1) / (n + 2)."""
    return np.where(labels, 1 - 1 / ((labels & known).sum(axis=0) + 2), 1 / ((~labels & known).sum(axis=0) + 2))


def _counted(scored: Scored, known: np.ndarray | None) -> np.ndarray:
    seen = active(scored.visible)[:, :, None]
    return seen if known is None else seen & known[:, None]


def best_thresholds(scored: Scored, known: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """SPLITFACE eq. 7: each predictor's thresholds, and its accuracy at them where it is visible."""
    scores = sigmoid(scored.logits)
    seen = _counted(scored, known)
    candidates = _THRESHOLDS[np.argsort(np.abs(_THRESHOLDS - 0.5), kind="stable")]  # ties go to the middle
    right = np.stack([(((scores >= t) == scored.labels[:, None]) & seen).sum(axis=0) for t in candidates])
    return candidates[right.argmax(axis=0)], right.max(axis=0) / seen.sum(axis=0).clip(1)


def pruned(accuracy: np.ndarray, count: int) -> np.ndarray:
    """SPLITFACE §3.2: for each attribute, keep FULL, GP and the best `count` - 2 segments."""
    places = np.argsort(-accuracy[FIRST_SEGMENT:], axis=0, kind="stable").argsort(axis=0)
    return active((places < count - FIRST_SEGMENT).T).T


def information(scored: Scored, known: np.ndarray, priors: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The share of guessing's cross-entropy that each predictor removes."""
    sides = np.where(scored.labels, 1, -1)[:, None]
    seen = _counted(scored, known)
    own, guessing = ((np.logaddexp(0, -sides * z) * seen).sum(axis=0) for z in (scored.logits + offsets, logit(priors)))
    return (1 - (own + 1e-9) / (guessing + 1e-9)).clip(0)


def _weighted_committee(
    sets: list[Scored], known: np.ndarray, kept: np.ndarray, offsets: np.ndarray
) -> dict[str, np.ndarray]:
    """The weights, gains and offsets with the least cross-entropy."""
    parts = ((each.logits, each.visible, cautious_targets(each.labels, known), known) for each in sets)
    logits, visible, wanted, labelled = (np.concatenate(part) for part in zip(*parts, strict=True))
    usable = torch.tensor(active(visible)[:, :, None] & kept)
    odds, targets, counted, shift = (torch.tensor(part).float() for part in (logits, wanted, labelled, offsets))
    start = torch.tensor(_FIRST_GUESS).log()[:, None]
    changes = [torch.zeros(shape, requires_grad=True) for shape in (kept.shape, offsets.shape, offsets.shape)]
    (weight, gain, bias), optimiser = changes, torch.optim.Adam(changes, lr=0.1)
    for _ in range(100):
        say = (start + weight).exp() * usable
        pooled = gain.exp() * (say * odds).sum(dim=1) / say.sum(dim=1) + shift + bias
        loss = torch.nn.functional.binary_cross_entropy_with_logits(pooled, targets, counted, reduction="sum")
        optimiser.zero_grad()
        (loss + _STIFFNESS * (weight.square().sum() + 10 * (gain.square() + bias.square()).sum())).backward()
        optimiser.step()
    fitted = {"weights": (start + weight).softmax(dim=0).clip(1e-4), "gains": gain.exp(), "offsets": shift + bias}
    return {name: value.detach().numpy() for name, value in fitted.items()}


def calibrate(
    whole: Scored,
    occluded: Scored,
    known: np.ndarray,
    priors: np.ndarray,
    offsets: np.ndarray,
    kept: np.ndarray,
    informed: np.ndarray,
) -> Calibration:
    """Of the same faces, whole and occluded. `known` is false where a label is blank.

    `informed` is the information measured before pruning, which stands for the outputs that it removed.
    """
    thresholds, accuracy = best_thresholds(whole, known)
    calibration = Calibration(
        priors=priors,
        guessing=share_of(whole.labels == (priors >= 0.5), known),
        committee_accuracy=np.zeros_like(priors),
        map_scales={},
        kept=kept,
        thresholds=thresholds,
        accuracy=accuracy,
        information=np.where(kept, information(whole, known, priors, offsets), informed),
        **_weighted_committee([whole, occluded], known, kept, offsets),
    )
    present = vote("weighted", whole.logits, whole.visible, calibration).scores >= 0.5
    return dataclasses.replace(calibration, committee_accuracy=share_of(present == whole.labels, known))
