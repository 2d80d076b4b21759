"""Takes: groups of examples that are so alike that cross-validation must hold them out together."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from splitface_gui.teaching.examples import MIN_EXAMPLES, Example

_NEAR_COPY = 0.8  # the correlation between two high-passed thumbnails


def _high_passed(image: np.ndarray) -> np.ndarray:
    small = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (32, 40), interpolation=cv2.INTER_AREA).astype(float)
    detail = (small - cv2.blur(small, (7, 7))).ravel()
    return detail / max(float(np.linalg.norm(detail)), 1e-6)


def takes_of(examples: Sequence[Example]) -> np.ndarray:
    """Each example's take. A recording is one, and so are the photos of one side that are near copies."""
    takes = np.array([example.take for example in examples])
    labels = np.array([example.present for example in examples])
    same_take = takes[:, None] == takes
    photos = same_take.sum(axis=1) == 1
    details = np.array([_high_passed(example.image) for example in examples])
    copies = (details @ details.T > _NEAR_COPY) & (labels[:, None] == labels) & np.outer(photos, photos)
    return connected_components(same_take | copies, directed=False)[1]


def can_be_tested(labels: np.ndarray, takes: np.ndarray) -> bool:
    """Whether each side has enough left to learn from when its largest take is held out."""
    return all(side.sum() - np.bincount(takes[side]).max() >= MIN_EXAMPLES for side in (labels, ~labels))


def calibration_groups(labels: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """The groups for the folds of Platt scaling: one for each take, or three if it holds over a third of its class.

    Splitting a large take lets an attribute be calibrated even from a single recording.
    """
    groups = 3 * takes
    for side in labels, ~labels:
        for take in np.unique(takes[side]):
            members = np.flatnonzero(side & (takes == take))
            if 3 * len(members) > side.sum():
                groups[members] += 3 * np.arange(len(members)) // len(members)
    return groups
