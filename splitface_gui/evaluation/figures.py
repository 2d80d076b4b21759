"""From the predictors' outputs to accuracy figures, in percent. A face that was not found counts as a guess."""

import dataclasses
from typing import Any

import numpy as np

from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.evaluation.measure import WHOLE, Measurement, Outputs
from splitface_gui.model.calibration import Calibration, sigmoid
from splitface_gui.model.committees import active, vote
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import Doubt, doubts

Figures = dict[str, Any]
GUESSING = "guessing"
_GROUPS = ("Male", "Young")
_Z = 1.96  # for 95% intervals


def percent(flags: np.ndarray) -> float | None:
    return round(100 * float(flags.mean()), 3) if flags.size else None


def interval(values: np.ndarray) -> float:
    """Half the width of the 95% interval of their mean. Photos count as independent, a photo's answers do not."""
    return round(100 * _Z * float(values.std() / np.sqrt(len(values))), 3)


def accuracy(answers: np.ndarray, labels: np.ndarray) -> Figures:
    """For (photos, attributes) answers. Balanced accuracy leaves out attributes that have only one value here."""
    right, both = answers == labels, labels.any(axis=0) & ~labels.all(axis=0)
    recalls = [(right & side)[:, both].sum(axis=0) / side[:, both].sum(axis=0) for side in (labels, ~labels)]
    return {
        "accuracy": percent(right),
        "interval": interval(right.mean(axis=1)),
        "balanced": percent(np.array(recalls)),
    }


class _Scorer:
    def __init__(self, measurement: Measurement, attributes: tuple[str, ...], calibration: Calibration) -> None:
        self._names, self._labels, self._calibration = measurement.attributes, measurement.labels, calibration
        self._columns = [attributes.index(name) for name in self._names]
        self._guess = np.broadcast_to((calibration.priors >= 0.5)[self._columns], self._labels.shape)

    def _or_guess(self, present: np.ndarray, found: np.ndarray) -> np.ndarray:
        return np.where(found[:, None], present[:, self._columns], self._guess)

    def answers(self, outputs: Outputs, committee: str, thresholds: bool = True) -> np.ndarray:
        calibration = self._calibration
        if not thresholds:
            calibration = dataclasses.replace(calibration, thresholds=np.full_like(calibration.thresholds, 0.5))
        return self._or_guess(
            vote(committee, outputs.logits, outputs.visible, calibration).scores >= 0.5, outputs.found
        )

    def _in_detail(self, answers: np.ndarray) -> Figures:
        each = {name: accuracy(answers[:, [n]], self._labels[:, [n]]) for n, name in enumerate(self._names)}
        return accuracy(answers, self._labels) | {"attributes": each}

    def condition(self, outputs: Outputs) -> Figures:
        answers = {name: self.answers(outputs, name) for name in COMMITTEES} | {GUESSING: self._guess}
        right = answers[DEFAULT_COMMITTEE] == self._labels
        gain = right.mean(axis=1) - (answers["full"] == self._labels).mean(axis=1)
        scores = vote(DEFAULT_COMMITTEE, outputs.logits, outputs.visible, self._calibration).scores
        doubt = doubts(scores, outputs.logits, outputs.visible, outputs.intact, self._calibration)[:, self._columns]
        reliable = (doubt == Doubt.NONE) & outputs.found[:, None]
        return {
            "found": percent(outputs.found),
            "committees": {name: self._in_detail(given) for name, given in answers.items()},
            "without_thresholds": {
                name: accuracy(self.answers(outputs, name, False), self._labels) for name in COMMITTEES
            },
            "gain_over_full": {"points": percent(gain), "interval": interval(gain)},
            "reliability": {
                "reliable": percent(reliable),
                "wrong_when_reliable": percent(~right[reliable]),
                "wrong_when_unreliable": percent(~right[~reliable & outputs.found[:, None]]),
                "attributes": dict(zip(self._names, map(percent, reliable.T), strict=True)),
            },
        }

    def predictors(self, outputs: Outputs) -> Figures:
        """Each alone, at its threshold. Where it is dropped or pruned, it guesses."""
        present = sigmoid(outputs.logits) >= self._calibration.thresholds
        present = np.where(self._calibration.kept, present, self._calibration.priors >= 0.5)
        usable = active(outputs.visible) & outputs.found[:, None]
        return {name: self._in_detail(self._or_guess(present[:, n], usable[:, n])) for n, name in enumerate(PREDICTORS)}

    def groups(self, outputs: Outputs) -> Figures:
        answers, groups = self.answers(outputs, DEFAULT_COMMITTEE), {}
        for name in (name for name in _GROUPS if name in self._names):
            members = self._labels[:, self._names.index(name)]
            for title, rows in ((name, members), (f"not {name}", ~members)):
                if rows.any():
                    guessing = percent(self._guess[rows] == self._labels[rows])
                    groups[title] = accuracy(answers[rows], self._labels[rows]) | {
                        "photos": int(rows.sum()),
                        GUESSING: guessing,
                    }
        return groups


def figures(measurement: Measurement, attributes: tuple[str, ...], calibration: Calibration) -> Figures:
    """`attributes` are the model's."""
    scorer, whole = _Scorer(measurement, attributes, calibration), measurement.outputs[WHOLE]
    return {
        "dataset": measurement.dataset.name,
        "photos": len(measurement.labels),
        "attributes": measurement.attributes,
        "conditions": {name: scorer.condition(outputs) for name, outputs in measurement.outputs.items()},
        "predictors": scorer.predictors(whole),
        "groups": scorer.groups(whole),
    }
