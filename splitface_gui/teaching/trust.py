"""How far a taught attribute can be believed: its test, its warnings, and the scale of its scores."""

from typing import NamedTuple

import numpy as np

from splitface_gui.evaluation.uncertainty import share_bounds
from splitface_gui.model.calibration import sigmoid

MIN_EXAMPLES = 3  # on each side, to teach at all; and outside a side's largest take, to test
_ENOUGH = 10
_LEARNT = 0.7  # the balanced accuracy below which it is hardly more than a guess
_ALL_DIFFERENT = 0.25  # the median block's separation for each channel; two strangers' is about 2
_GAINS = np.r_[0, np.geomspace(0.05, 30, 80)]


class Trial(NamedTuple):
    right: int = 0
    tested: int = 0
    interval: tuple[float, float] = (0.0, 1.0)
    balanced: float = 0.0


def _take_sizes(takes: np.ndarray) -> np.ndarray:
    return np.unique(takes, return_counts=True)[1]


def can_be_tested(labels: np.ndarray, takes: np.ndarray) -> bool:
    """Whether each side has something left to learn from when its largest take is held out."""
    return all(side.sum() - _take_sizes(takes[side]).max() >= MIN_EXAMPLES for side in (labels, ~labels))


def in_stretches(labels: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """Takes, with any that is over a third of its side cut in three. They set the scores' scale, and are no test."""
    stretches = 3 * np.unique(takes, return_inverse=True)[1]
    for side in labels, ~labels:
        for take in np.unique(takes[side]):
            members = np.flatnonzero(side & (takes == take))
            if 3 * len(members) > side.sum():
                stretches[members] += 3 * np.arange(len(members)) // len(members)
    return stretches


def balanced_accuracy(margins: np.ndarray, labels: np.ndarray) -> float:
    return float((margins[labels] > 0).mean() + (margins[~labels] < 0).mean()) / 2


def trial_of(margins: np.ndarray, labels: np.ndarray, takes: np.ndarray) -> Trial:
    """From held-out margins. The interval counts a take's frames as the near copies that they are."""
    right = np.where(labels, margins > 0, margins < 0)
    take_of = np.unique(takes, return_inverse=True)[1]
    interval = share_bounds(np.bincount(take_of, right), np.bincount(take_of))
    return Trial(int(right.sum()), len(right), interval, balanced_accuracy(margins, labels))


def gain_of(margins: np.ndarray, labels: np.ndarray, importance: np.ndarray) -> tuple[float, float]:
    """What turns held-out margins into logits, and the share of guessing's cross-entropy that those remove.

    The targets stop short of 0 and 1 (Platt, 1999), so that a few examples cannot make it sure.
    """
    count = min(labels.sum(), (~labels).sum(), 50)
    target = (count + 1) / (count + 2)
    chances = sigmoid(np.outer(_GAINS, np.where(labels, margins, -margins))).clip(1e-9, 1 - 1e-9)
    losses = -(target * np.log(chances) + (1 - target) * np.log(1 - chances)) @ importance
    return float(_GAINS[losses.argmin()]), float(1 - losses.min() / losses[0])


def warnings_of(labels: np.ndarray, trial: Trial, usual_separation: float) -> tuple[str, ...]:
    warnings = []
    if min(labels.sum(), (~labels).sum()) < _ENOUGH:
        warnings.append("There are too few examples to rely on; give about 20 of each.")
    if not trial.tested:
        warnings.append("It could not be tested: each side needs a second recording, or more photos.")
    elif trial.balanced < _LEARNT:
        warnings.append("It does little better than guessing; give more examples, or clearer ones.")
    if usual_separation > _ALL_DIFFERENT:
        warnings.append(
            "The two sets differ in everything, so it may have learnt the person, the light or the background; "
            "use the same people and places in both."
        )
    return tuple(warnings)
