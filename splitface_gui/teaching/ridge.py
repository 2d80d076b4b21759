"""Ridge regression on the few blocks where the two sides differ most, and its cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_PENALTY = 0.2  # of the examples' mean squared length
_LEAST_SAY = 0.02
_FOLDS = 10
Parts = Sequence[np.ndarray]  # each is (examples, blocks, channels), whitened


class Ridge(NamedTuple):
    weights: list[np.ndarray]  # (blocks, channels) for each part
    centre: float

    def margins(self, parts: Parts) -> np.ndarray:
        """Above zero for a face that has it."""
        products = (np.tensordot(part, weights, 2) for part, weights in zip(parts, self.weights, strict=True))
        return np.sum(list(products), axis=0) - self.centre


def importances(labels: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """They sum to 1 on each side. A long recording counts for more than one photo, but for less than its frames."""
    _, take_of, sizes = np.unique(np.stack([labels, takes]), axis=1, return_inverse=True, return_counts=True)
    weights = sizes[take_of.ravel()] ** -0.5
    return (weights / np.where(labels, weights[labels].sum(), weights[~labels].sum())).astype(np.float32)


def separations(part: np.ndarray, labels: np.ndarray, importance: np.ndarray) -> np.ndarray:
    """For each block, the squared distance between the sides' means, less what chance alone would give."""
    sides = np.stack([importance * labels, importance * ~labels])
    means = np.tensordot(sides, part, 1)
    scatters = sides @ np.vecdot(part, part) - np.vecdot(means, means)
    chance = np.square(sides).sum(axis=1).clip(max=0.5)
    return (np.square(means[0] - means[1]).sum(axis=1) - (chance / (1 - chance)) @ scatters).clip(0)


def fit_ridge(parts: Parts, labels: np.ndarray, importance: np.ndarray) -> Ridge:
    """Examples of no importance are left out. Muting the blocks that hold only noise is what finds a small mark."""
    apart = [separations(part, labels, importance) for part in parts]
    says = [each / max(max(map(np.max, apart)), 1e-9) for each in apart]
    chosen = [np.flatnonzero(say**2 > _LEAST_SAY) for say in says]
    used = np.flatnonzero(importance)
    columns = [part[:, kept][used] * say[kept, None] for part, say, kept in zip(parts, says, chosen, strict=True)]
    design = np.concatenate([each.reshape(len(used), -1) for each in columns], axis=1)
    middle = importance[used] @ design / 2
    design -= middle
    kernel = (design @ design.T).astype(float)
    penalties = _PENALTY * (kernel.diagonal().mean() + 1e-6) * importance[used].mean() / importance[used]
    solution = (
        np.linalg.solve(kernel + np.diag(penalties), np.where(labels[used], 1.0, -1.0)).astype(np.float32) @ design
    )
    weights = [np.zeros(part.shape[1:], np.float32) for part in parts]
    pieces = np.split(solution, np.cumsum([each[0].size for each in columns])[:-1])
    for whole, piece, say, kept in zip(weights, pieces, says, chosen, strict=True):
        whole[kept] = piece.reshape(whole[kept].shape) * say[kept, None]
    return Ridge(weights, float(middle @ solution))


def folds_of(labels: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """Each take lies in one fold, and a side's takes are dealt out in turn."""
    folds: dict[int, int] = {}
    for side in True, False:
        for turn, take in enumerate(dict.fromkeys(takes[labels == side].tolist())):
            folds.setdefault(take, turn % _FOLDS)
    return np.array([folds[take] for take in takes.tolist()])


def held_out_margins(parts: Parts, labels: np.ndarray, takes: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each example's margin by a fit, and a choice of blocks, that saw nothing of its fold."""
    margins = np.zeros(len(labels))
    for fold in np.unique(folds):
        held = folds == fold
        if len(np.unique(labels[~held])) == 2:
            importance = np.zeros(len(labels), np.float32)
            importance[~held] = importances(labels[~held], takes[~held])
            margins[held] = fit_ridge(parts, labels, importance).margins([part[held] for part in parts])
    return margins
