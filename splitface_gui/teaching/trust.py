"""How far a taught attribute can be believed: its test, its warnings, and the scale of its scores."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from splitface_gui.evaluation.uncertainty import share_bounds
from splitface_gui.model.calibration import sigmoid
from splitface_gui.teaching.examples import Example

MIN_EXAMPLES = 3  # on each side, to teach at all; and outside a side's largest take, to test
_ENOUGH = 10
_LEARNT = 0.7  # the balanced accuracy below which it is hardly more than a guess
_ALL_DIFFERENT = 0.45  # the median block's separation for each channel; two strangers' is about 1
_OTHER_LIGHT = 0.6  # standard deviations, in the median block
_STEADIEST = np.array([20, 4, 4])  # for Y, Cr and Cb: the least deviation, as a still recording has next to none
_ALIKE = 0.8  # the correlation of two pictures' detail from which they are near copies
_GAINS = np.r_[0, np.geomspace(0.05, 30, 80)]


class CrossValidation(NamedTuple):
    right: int = 0
    tested: int = 0
    interval: tuple[float, float] = (0.0, 1.0)
    balanced: float = 0.0


def _take_sizes(takes: np.ndarray) -> np.ndarray:
    return np.unique(takes, return_counts=True)[1]


def _detail(image: np.ndarray) -> np.ndarray:
    small = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (32, 40), interpolation=cv2.INTER_AREA).astype(float)
    detail = (small - cv2.blur(small, (7, 7))).ravel()
    return detail / max(float(np.linalg.norm(detail)), 1e-6)


def takes_of(examples: Sequence[Example]) -> np.ndarray:
    """Photos of one side that are near copies, as those of a burst are, count as one take."""
    takes = np.array([example.take for example in examples])
    labels = np.array([example.present for example in examples])
    same_take = takes[:, None] == takes
    photos = same_take.sum(axis=1) == 1
    details = np.array([_detail(example.image) for example in examples])
    alike = (details @ details.T > _ALIKE) & (labels[:, None] == labels) & np.outer(photos, photos)
    return connected_components(same_take | alike, directed=False)[1]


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


def trial_of(margins: np.ndarray, labels: np.ndarray, takes: np.ndarray) -> CrossValidation:
    """From held-out margins. The interval counts a take's frames as the near copies that they are."""
    right = np.where(labels, margins > 0, margins < 0)
    take_of = np.unique(takes, return_inverse=True)[1]
    interval = share_bounds(np.bincount(take_of, right), np.bincount(take_of))
    return CrossValidation(int(right.sum()), len(right), interval, balanced_accuracy(margins, labels))


def gain_of(margins: np.ndarray, labels: np.ndarray, importance: np.ndarray) -> tuple[float, float]:
    """What turns held-out margins into logits, and the share of guessing's cross-entropy that those remove.

    The targets stop short of 0 and 1 (Platt, 1999), so that a few examples cannot make it sure.
    """
    count = min(labels.sum(), (~labels).sum(), 50)
    target = (count + 1) / (count + 2)
    probs = sigmoid(np.outer(_GAINS, np.where(labels, margins, -margins))).clip(1e-9, 1 - 1e-9)
    losses = -(target * np.log(probs) + (1 - target) * np.log(1 - probs)) @ importance
    return float(_GAINS[losses.argmin()]), float(1 - losses.min() / losses[0])


def light_apart(images: Sequence[np.ndarray], labels: np.ndarray) -> float:
    """How far the sides' light or colour differ over most of the picture, beyond chance. Activations miss that."""
    small = (cv2.resize(image, (8, 10), interpolation=cv2.INTER_AREA) for image in images)
    colours = np.array([cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in small], float)
    sides = colours[labels], colours[~labels]
    deviation = np.sqrt((sides[0].var(axis=0, ddof=1) + sides[1].var(axis=0, ddof=1)) / 2)
    chance = deviation * np.sqrt(1 / len(sides[0]) + 1 / len(sides[1])) / 2
    gap = np.abs(sides[0].mean(axis=0) - sides[1].mean(axis=0)) - chance
    return float(np.median(gap / deviation.clip(_STEADIEST), axis=(0, 1)).max())


def warnings_of(labels: np.ndarray, trial: CrossValidation, usual_separation: float, light: float) -> tuple[str, ...]:
    warnings = []
    if min(labels.sum(), (~labels).sum()) < _ENOUGH:
        warnings.append("There are too few examples to rely on; give about 20 of each.")
    if not trial.tested:
        warnings.append("It could not be tested: each side needs a second recording, or more varied photos.")
    elif trial.balanced < _LEARNT:
        warnings.append("It does little better than guessing; give more examples, or clearer ones.")
    if usual_separation > _ALL_DIFFERENT or light > _OTHER_LIGHT:
        warnings.append(
            "The two sets differ in everything, so it may have learnt the person, the light or the background; "
            "use the same people and places in both."
        )
    return tuple(warnings)
