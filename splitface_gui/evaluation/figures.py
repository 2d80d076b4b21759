"""From the predictors' outputs to accuracy figures, in percent.

A face that was not found counts as a guess, and a blank label counts for nothing.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.datasets.splits import attribute_key
from splitface_gui.evaluation.measure import CONDITIONS, WHOLE, Measurement, Outputs
from splitface_gui.evaluation.uncertainty import difference_half_width, half_width, share_bounds
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.committees import active, vote
from splitface_gui.model.inputs import PREDICTORS

Figures = dict[str, Any]
GUESSING = "guessing"
_GROUPS = ("Male", "Young")


def percent(flags: np.ndarray) -> float | None:
    return round(100 * float(flags.mean()), 3) if flags.size else None


def interval(values: np.ndarray) -> float:
    """Half the width of the 95% interval of the mean of one value from each photo."""
    return round(100 * half_width(values.astype(float), np.ones(len(values))), 3)


def area_under_curve(scores: np.ndarray, labels: np.ndarray) -> float:
    """The chance that a face with the attribute scores above one without. A tie counts half."""
    absent = np.sort(scores[~labels])
    below = np.searchsorted(absent, scores[labels], "left") + np.searchsorted(absent, scores[labels], "right")
    return float(below.mean() / (2 * len(absent)))


def accuracy(scores: np.ndarray, labels: np.ndarray, known: np.ndarray | None = None) -> Figures:
    """For (photos, attributes) scores. Balanced accuracy and AUC leave out attributes that have one value here."""
    known = np.ones(labels.shape, bool) if known is None else known
    right = ((scores >= 0.5) == labels) & known
    sides = (labels & known, ~labels & known)
    both = np.flatnonzero(sides[0].any(axis=0) & sides[1].any(axis=0))
    recalls = [(right & side)[:, both].sum(axis=0) / side[:, both].sum(axis=0) for side in sides]
    areas = [area_under_curve(scores[known[:, n], n], labels[known[:, n], n]) for n in both]
    labelled = known.any(axis=1)
    low, high = share_bounds(right[labelled].sum(axis=1), known[labelled].sum(axis=1))
    return {
        "accuracy": percent(right[known]),
        "interval": round(50 * (high - low), 3),
        "low": round(100 * low, 3),
        "high": round(100 * high, 3),
        "balanced": percent(np.array(recalls)),
        "auc": percent(np.array(areas)),
    }


def gain(scores: np.ndarray, baseline: np.ndarray, labels: np.ndarray, known: np.ndarray) -> Figures:
    """How much more often these scores are right than the baseline's, photo by photo."""
    gains = (((scores >= 0.5) == labels).astype(int) - ((baseline >= 0.5) == labels)) * known
    labelled = known.any(axis=1)
    reach = difference_half_width(gains[labelled].sum(axis=1), known[labelled].sum(axis=1))
    return {"points": percent(gains[known]), "interval": round(100 * reach, 3)}


class Scorer:
    """One model on one data set."""

    def __init__(self, measurement: Measurement) -> None:
        self.measurement = measurement
        self._names = measurement.attributes
        self._labels = measurement.labels
        self._known = measurement.known
        self._calibration = measurement.classifier.calibration
        self._columns = measurement.columns
        self._guess = np.broadcast_to(self._calibration.priors[self._columns], self._labels.shape)

    def _or_guess(self, scores: np.ndarray, found: np.ndarray) -> np.ndarray:
        return np.where(found[:, None], scores[:, self._columns], self._guess)

    def scores(self, condition: str = WHOLE, committee: str = DEFAULT_COMMITTEE, thresholds: bool = True) -> np.ndarray:
        outputs = self.measurement.outputs[condition]
        calibration = self._calibration
        if not thresholds:
            calibration = dataclasses.replace(calibration, thresholds=np.full_like(calibration.thresholds, 0.5))
        return self._or_guess(vote(committee, outputs.logits, outputs.visible, calibration).scores, outputs.found)

    def _accuracy(self, scores: np.ndarray, part: Any = np.s_[:]) -> Figures:
        return accuracy(scores[part], self._labels[part], self._known[part])

    def _in_detail(self, scores: np.ndarray) -> Figures:
        each = {name: self._accuracy(scores, np.s_[:, [n]]) for n, name in enumerate(self._names)}
        return self._accuracy(scores) | {"attributes": each}

    def _reliability(self, outputs: Outputs) -> Figures:
        scores = vote(DEFAULT_COMMITTEE, outputs.logits, outputs.visible, self._calibration).scores
        wrong = (scores[:, self._columns] >= 0.5) != self._labels
        reliable = outputs.reliable[:, self._columns]
        return {
            "reliable": percent(reliable),
            "wrong_when_reliable": percent(wrong[reliable & self._known]),
            "wrong_when_unreliable": percent(wrong[~reliable & outputs.found[:, None] & self._known]),
            "attributes": dict(zip(self._names, map(percent, reliable.T), strict=True)),
            "seen": dict(zip(self._names, map(percent, outputs.seen[:, self._columns].T), strict=True)),
        }

    def _condition(self, condition: str) -> Figures:
        outputs = self.measurement.outputs[condition]
        scores = {name: self.scores(condition, name) for name in COMMITTEES} | {GUESSING: self._guess}
        return {
            "found": percent(outputs.found),
            "committees": {name: self._in_detail(given) for name, given in scores.items()},
            "without_thresholds": {name: self._accuracy(self.scores(condition, name, False)) for name in COMMITTEES},
            "gain_over_full": gain(scores[DEFAULT_COMMITTEE], scores["full"], self._labels, self._known),
            "reliability": self._reliability(outputs),
        }

    def _predictors(self) -> Figures:
        """Each alone, at its threshold. Where it is dropped or pruned, it guesses."""
        outputs = self.measurement.outputs[WHOLE]
        scores = (sigmoid(outputs.logits) - self._calibration.thresholds) / 2 + 0.5
        scores = np.where(self._calibration.kept, scores, self._calibration.priors)
        usable = active(outputs.visible) & outputs.found[:, None]
        names = PREDICTORS if self.measurement.classifier.architecture.segment_side else PREDICTORS[:1]
        return {name: self._in_detail(self._or_guess(scores[:, n], usable[:, n])) for n, name in enumerate(names)}

    def _groups(self, scores: np.ndarray) -> Figures:
        groups = {}
        for name in (name for name in _GROUPS if name in self._names):
            column = self._names.index(name)
            for title, value in ((name, True), (f"not {name}", False)):
                if (rows := (self._labels[:, column] == value) & self._known[:, column]).any():
                    guessing = self._accuracy(self._guess, rows)["accuracy"]
                    groups[title] = self._accuracy(scores, rows) | {"photos": int(rows.sum()), GUESSING: guessing}
        return groups

    def figures(self) -> Figures:
        measurement = self.measurement
        scores = self.scores()
        present = (self._labels & self._known).sum(axis=0)
        absent = (~self._labels & self._known).sum(axis=0)
        commoner = np.broadcast_to(present > absent, self._labels.shape).astype(float)
        new = ~measurement.trained_on & self._known.any(axis=1)
        return {
            "dataset": measurement.dataset.name,
            "photos": len(self._labels),
            "attributes": self._names,
            "labels": {name: {"yes": int(present[n]), "no": int(absent[n])} for n, name in enumerate(self._names)},
            "trained_on": int(measurement.trained_on.sum()),
            "not_trained_on": self._accuracy(scores, new) | {"photos": int(new.sum())} if new.any() else None,
            "commoner_label": self._accuracy(commoner) | {"gain": gain(scores, commoner, self._labels, self._known)},
            "conditions": {name: self._condition(name) for name in CONDITIONS},
            "predictors": self._predictors(),
            "groups": self._groups(scores),
        }


def side_by_side(scorers: Sequence[Scorer]) -> Figures | None:
    """Several models on the attributes that all of them read, each with its gain over the first."""
    keys = [list(map(attribute_key, scorer.measurement.attributes)) for scorer in scorers]
    common = [key for key in keys[0] if all(key in theirs for theirs in keys)]
    if len(scorers) < 2 or not common:
        return None
    columns = [[theirs.index(key) for key in common] for theirs in keys]
    first = scorers[0].measurement
    truth = (first.labels[:, columns[0]], first.known[:, columns[0]])
    conditions = {}
    for name in CONDITIONS:
        scores = [scorer.scores(name)[:, own] for scorer, own in zip(scorers, columns, strict=True)]
        conditions[name] = [accuracy(each, *truth) | {"gain": gain(each, scores[0], *truth)} for each in scores]
    return {"attributes": [first.attributes[column] for column in columns[0]], "conditions": conditions}
