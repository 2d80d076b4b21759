"""From measurements to the metrics in evaluation.json."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.datasets.splits import attribute_key
from splitface_gui.evaluation.conditions import CURVE_FRACTIONS, WHOLE, curve_steps
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics, accuracy, paired_gain, percent
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import PREDICTORS

GUESSING = "guessing"
_GROUP_LABELS = ("Male", "Young")


def headline(result: Metrics, condition: str = WHOLE) -> Metrics:
    """The metrics of the default committee."""
    return result["conditions"][condition]["committees"][DEFAULT_COMMITTEE]


def committees_of(result: Metrics) -> list[str]:
    """The committees worth showing. For a model with a single predictor they differ only in their thresholds."""
    return list(COMMITTEES) if len(result["predictors"]) > 1 else [DEFAULT_COMMITTEE]


def _accuracy(measured: Measurement, scores: np.ndarray, part: Any = np.s_[:]) -> Metrics:
    return accuracy(scores[part], measured.labels[part], measured.known[part])


def _by_attribute(measured: Measurement, scores: np.ndarray) -> Metrics:
    each = {name: _accuracy(measured, scores, np.s_[:, [n]]) for n, name in enumerate(measured.attributes)}
    return _accuracy(measured, scores) | {"attributes": each}


def _condition(measured: Measurement, condition: str) -> Metrics:
    outputs = measured.outputs[condition]
    scores = {name: measured.scores(condition, name) for name in COMMITTEES} | {GUESSING: measured.guesses}
    wrong = (scores[DEFAULT_COMMITTEE] >= 0.5) != measured.labels
    reliable = outputs.reliable[:, measured.columns]
    return {
        "found": percent(outputs.found),
        "committees": {name: _by_attribute(measured, each) for name, each in scores.items()},
        "without_thresholds": {
            name: _accuracy(measured, measured.scores(condition, name, thresholds=False)) for name in COMMITTEES
        },
        "gain_over_full": paired_gain(scores[DEFAULT_COMMITTEE], scores["full"], measured.labels, measured.known),
        "reliability": {
            "reliable": percent(reliable),
            "wrong_when_reliable": percent(wrong[reliable & measured.known]),
            "wrong_when_unreliable": percent(wrong[~reliable & outputs.found[:, None] & measured.known]),
            "attributes": dict(zip(measured.attributes, map(percent, reliable.T), strict=True)),
            "seen": dict(zip(measured.attributes, map(percent, outputs.seen[:, measured.columns].T), strict=True)),
        },
    }


def _predictors(measured: Measurement) -> Metrics:
    """Each predictor alone on whole faces, at its own threshold. If dropped or pruned, it gives the prior."""
    outputs = measured.outputs[WHOLE]
    calibration = measured.classifier.calibration
    scores = (sigmoid(outputs.logits) - calibration.thresholds) / 2 + 0.5
    scores = np.where(calibration.kept, scores, calibration.priors)
    usable = active(outputs.visible) & outputs.found[:, None]
    names = PREDICTORS if measured.classifier.architecture.segment_side else PREDICTORS[:1]
    return {
        name: _by_attribute(measured, measured.or_priors(scores[:, n], usable[:, n])) for n, name in enumerate(names)
    }


def groups(measured: Measurement) -> Metrics:
    """Accuracy on the whole faces with and without the labels Male and Young."""
    scores = measured.scores()
    results = {}
    for name in (name for name in _GROUP_LABELS if name in measured.attributes):
        column = measured.attributes.index(name)
        for title, value in ((name, True), (f"not {name}", False)):
            if (rows := (measured.labels[:, column] == value) & measured.known[:, column]).any():
                guessing = _accuracy(measured, measured.guesses, rows)["accuracy"]
                results[title] = _accuracy(measured, scores, rows) | {"photos": int(rows.sum()), GUESSING: guessing}
    return results


def curve(measured: Measurement, side: str = "bottom", attributes: Any = np.s_[:]) -> Metrics:
    """Accuracy at each step of a sliding cover, for the default committee and for FULL alone."""
    steps = [step.name for step in curve_steps(side)]
    rows = measured.rows[steps[0]]

    def mean(scores: np.ndarray) -> float | None:
        return percent(((scores >= 0.5) == measured.labels)[rows][:, attributes][measured.known[rows][:, attributes]])

    lines = {name: [mean(measured.scores(step, name)) for step in steps] for name in (DEFAULT_COMMITTEE, "full")}
    return {"photos": len(rows), "hidden": CURVE_FRACTIONS, GUESSING: mean(measured.guesses), **lines}


def result_of(measured: Measurement, conditions: Sequence[str]) -> Metrics:
    """All the metrics of one model on one data set."""
    labels, known, scores = measured.labels, measured.known, measured.scores()
    positives, negatives = (labels & known).sum(axis=0), (~labels & known).sum(axis=0)
    majority = np.broadcast_to(positives > negatives, labels.shape).astype(float)
    unseen = ~measured.trained_on & known.any(axis=1)
    return {
        "dataset": measured.dataset.name,
        "photos": len(labels),
        "attributes": measured.attributes,
        "labels": {
            name: {"yes": int(positives[n]), "no": int(negatives[n])} for n, name in enumerate(measured.attributes)
        },
        "trained_on": int(measured.trained_on.sum()),
        "not_trained_on": _accuracy(measured, scores, unseen) | {"photos": int(unseen.sum())} if unseen.any() else None,
        "commoner_label": _accuracy(measured, majority) | {"gain": paired_gain(scores, majority, labels, known)},
        "conditions": {name: _condition(measured, name) for name in conditions},
        "curve": curve(measured),
        "predictors": _predictors(measured),
        "groups": groups(measured),
    }


def side_by_side(measurements: Sequence[Measurement], conditions: Sequence[str]) -> Metrics | None:
    """Several models on the attributes that all of them read, each with its paired gain over the first."""
    keys = [list(map(attribute_key, measured.attributes)) for measured in measurements]
    common = [key for key in keys[0] if all(key in theirs for theirs in keys)]
    if len(measurements) < 2 or not common:
        return None
    first = measurements[0]
    columns = [[theirs.index(key) for key in common] for theirs in keys]
    pairs = list(zip(measurements, columns, strict=True))
    truth = (first.labels[:, columns[0]], first.known[:, columns[0]])
    compared = {}
    for name in conditions:
        scores = [measured.scores(name)[:, own] for measured, own in pairs]
        compared[name] = [accuracy(each, *truth) | {"gain": paired_gain(each, scores[0], *truth)} for each in scores]
    return {
        "attributes": [first.attributes[column] for column in columns[0]],
        "conditions": compared,
        "curves": [curve(measured, attributes=own) for measured, own in pairs],
    }
