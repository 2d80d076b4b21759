"""One output for one attribute, fitted to features that stay as they are."""

from typing import NamedTuple

import numpy as np

from splitface_gui.model.calibration import sigmoid

_FOLDS = 5
_RIDGE = 30  # as strong as this many faces
_PLATT_STIFFNESS = 0.1


class Probe(NamedTuple):
    weights: np.ndarray
    bias: float
    held_out: np.ndarray  # each example's logit from the fit that left out its fold


def folds_of(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each fold has its share of both values. Neighbours, which may be shots of one moment, stay together."""
    folds = np.zeros(len(labels), int)
    for members in (labels & known, ~labels & known):
        folds[members] = np.arange(members.sum()) * _FOLDS // max(1, members.sum())
    return folds


def _platt(outputs: np.ndarray, targets: np.ndarray, weight: float) -> np.ndarray:
    """The slope and intercept that turn outputs into logits. Outputs that mislead get no slope."""
    if not len(outputs):
        return np.zeros(2)
    spread = outputs.std() + 1e-9
    design = np.stack([outputs / spread, np.ones_like(outputs)], axis=1)
    if np.dot(outputs, targets - targets.mean()) <= 0:
        design[:, 0] = 0
    line = np.zeros(2)
    for _ in range(15):
        probs = sigmoid(design @ line)
        gradient = weight * design.T @ (probs - targets) + _PLATT_STIFFNESS * line
        curvature = weight * (design.T * probs * (1 - probs)) @ design + _PLATT_STIFFNESS * np.eye(2)
        line -= np.linalg.solve(curvature, gradient)
    return line / (spread, 1)


def fit_probe(features: np.ndarray, targets: np.ndarray, folds: np.ndarray, copies: int) -> Probe:
    """Ridge regression, made into logits by how well it does on held-out folds. A face has `copies` examples."""
    if not len(features):
        return Probe(np.zeros(features.shape[1]), 0, np.zeros(0))
    centre = features.mean(axis=0, dtype=float)
    centred = features - centre
    wanted = targets - targets.mean()
    ridge = (_RIDGE * copies * centred.var(axis=0).mean() + 1e-6) * np.eye(len(centre))
    gram = centred.T @ centred + ridge
    moments = centred.T @ wanted
    outputs = np.zeros(len(features))
    for fold in range(_FOLDS):
        rows = folds == fold
        part = centred[rows]
        outputs[rows] = part @ np.linalg.solve(gram - part.T @ part, moments - part.T @ wanted[rows])
    # Each fold is also left out of its own scaling, which would otherwise pick out the predictors that were lucky.
    held_out = np.zeros(len(features))
    for rows in (folds == fold for fold in range(_FOLDS)):
        slope, intercept = _platt(outputs[~rows], targets[~rows], 1 / copies)
        held_out[rows] = slope * outputs[rows] + intercept
    slope, intercept = _platt(outputs, targets, 1 / copies)
    weights = slope * np.linalg.solve(gram, moments)
    return Probe(weights, float(intercept - weights @ centre), held_out)
