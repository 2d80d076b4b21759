"""Accuracy and its relatives, in percent.

Scores and labels have the shape (photos, attributes). `known` is false where a label is blank, and those are left out.
"""

from typing import Any

import numpy as np

from splitface_gui.evaluation.uncertainty import difference_half_width, wilson_interval

Metrics = dict[str, Any]  # as they are written to evaluation.json


def percent(flags: np.ndarray) -> float | None:
    return round(100 * float(flags.mean()), 3) if flags.size else None


def roc_auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The probability that a positive scores above a negative, for one attribute. A tie counts half."""
    negatives = np.sort(scores[~labels])
    below = np.searchsorted(negatives, scores[labels], "left") + np.searchsorted(negatives, scores[labels], "right")
    return float(below.mean() / (2 * len(negatives)))


def accuracy(scores: np.ndarray, labels: np.ndarray, known: np.ndarray) -> Metrics:
    """Accuracy with its 95% interval. Balanced accuracy and AUC cover the attributes that have both a yes and a no."""
    correct = ((scores >= 0.5) == labels) & known
    classes = (labels & known, ~labels & known)
    both = np.flatnonzero(classes[0].any(axis=0) & classes[1].any(axis=0))
    recalls = [(correct & members)[:, both].sum(axis=0) / members[:, both].sum(axis=0) for members in classes]
    areas = [roc_auc(scores[known[:, n], n], labels[known[:, n], n]) for n in both]
    labelled = known.any(axis=1)
    low, high = wilson_interval(correct[labelled].sum(axis=1), known[labelled].sum(axis=1))
    return {
        "accuracy": percent(correct[known]),
        "interval": round(50 * (high - low), 3),
        "low": round(100 * low, 3),
        "high": round(100 * high, 3),
        "balanced": percent(np.array(recalls)),
        "auc": percent(np.array(areas)),
    }


def paired_gain(scores: np.ndarray, baseline: np.ndarray, labels: np.ndarray, known: np.ndarray) -> Metrics:
    """The points of accuracy that `scores` gain over `baseline`, and half the width of the paired 95% interval."""
    gains = (((scores >= 0.5) == labels).astype(int) - ((baseline >= 0.5) == labels)) * known
    labelled = known.any(axis=1)
    half_width = difference_half_width(gains[labelled].sum(axis=1), known[labelled].sum(axis=1))
    return {"points": percent(gains[known]), "interval": round(100 * half_width, 3)}


def with_interval(metrics: Metrics) -> str:
    return f"{metrics['accuracy']:.2f} ({metrics['low']:.1f}–{metrics['high']:.1f})"


def signed(gain: Metrics) -> str:
    return f"{gain['points']:+.2f}\xa0±\xa0{gain['interval']:.2f}"


def rounded(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{value:.{digits}f}"
