"""Linear probes on frozen features: ridge regression, cross-validation and Platt scaling.

Both teaching an attribute and adding one to a model fit their heads with these.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from splitface_gui.model.calibration import sigmoid

_FOLDS = 5
_PLATT_L2 = 0.1  # keeps the slope finite when the classes are separable


class Linear(NamedTuple):
    weights: np.ndarray
    bias: float

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.bias


def ridge(features: np.ndarray, targets: np.ndarray, sample_weights: np.ndarray, penalty: float) -> Linear:
    """Minimise `mean(s * (X @ w + b - y) ** 2) + penalty * var(X) * |w| ** 2 / n`.

    The sample weights `s` are scaled to a mean of 1, and `var(X)` is the sum of the features' variances.
    """
    count, width = features.shape
    fractions = (sample_weights / sample_weights.sum()).astype(np.float32)
    mean, mean_target = fractions @ features, fractions @ targets
    design = np.sqrt(fractions)[:, None] * (features - mean)
    wanted = np.sqrt(fractions) * (targets - mean_target)
    dual = count < width  # The two forms are equal, so solve the smaller system.
    gram = (design @ design.T if dual else design.T @ design).astype(float)
    gram[np.diag_indices_from(gram)] += penalty * gram.trace() / count + 1e-9
    solution = np.linalg.solve(gram, wanted if dual else wanted.astype(np.float32) @ design).astype(np.float32)
    weights = solution @ design if dual else solution
    return Linear(weights, float(mean_target - mean @ weights))


def stratified_folds(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each example's fold. A group lies in one fold, and so do most neighbours, which may be shots of one moment."""
    folds: dict[int, int] = {}
    for label in np.unique(labels):
        members = dict.fromkeys(groups[labels == label].tolist())
        for rank, group in enumerate(members):
            folds.setdefault(group, rank * _FOLDS // len(members))
    return np.array([folds[group] for group in groups.tolist()])


def cross_val_predict(fit: Callable[[np.ndarray], Linear], features: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each example's output from a fit that saw nothing of its fold. `fit` takes a mask of the training rows."""
    outputs = np.zeros(len(features))
    for fold in np.unique(folds):
        if not (held_out := folds == fold).all():
            outputs[held_out] = fit(~held_out)(features[held_out])
    return outputs


def platt(outputs: np.ndarray, targets: np.ndarray, sample_weights: np.ndarray, intercept: bool = True) -> Linear:
    """The line that turns (n, 1) outputs into logits (Platt, 1999). Outputs that mislead get a slope of zero."""
    scale = outputs.std() + 1e-9
    design = np.c_[outputs / scale, np.full(len(outputs), intercept)]
    if design[:, 0] @ (sample_weights * (targets - np.average(targets, weights=sample_weights))) <= 0:
        design[:, 0] = 0
    line = np.zeros(2)
    for _ in range(15):  # Newton's method
        probs = sigmoid(design @ line)
        gradient = design.T @ (sample_weights * (probs - targets)) + _PLATT_L2 * line
        hessian = (design.T * sample_weights * probs * (1 - probs)) @ design + _PLATT_L2 * np.eye(2)
        line -= np.linalg.solve(hessian, gradient)
    return Linear(line[:1] / scale, float(line[1]))
