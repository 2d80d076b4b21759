"""The accuracy on LFWA of weights that never saw LFW, with thresholds fitted on either set (SPLITFACE Table IV)."""

import dataclasses
from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.released import celeba_only
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.cores import limit_opencv
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.conditions import WHOLE, named
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.metrics import accuracy, roc_auc
from splitface_gui.evaluation.paper import paper_tables
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import vote
from splitface_gui.training.calibrate import best_thresholds
from splitface_gui.training.validation import Scored
from splitface_gui.zoo.models import DEFAULT_MODEL

_COMMITTEES = ("full", "hrp", "nsa-product", "nsa-median")  # the paper's
_PHOTOS = {"validation": 600, "test": 1000}
_SHOWN_ATTRIBUTES = 5


def _with_thresholds_of(validation: Measurement) -> Calibration:
    """The model's calibration with each predictor's thresholds fitted again (SPLITFACE eq. 7). The ranks stay."""
    outputs, calibration = validation.outputs[WHOLE], validation.classifier.calibration
    found = outputs.found
    scored = Scored(outputs.logits[found][..., validation.columns], outputs.visible[found], validation.labels[found])
    thresholds = calibration.thresholds.copy()
    thresholds[:, validation.columns] = best_thresholds(scored)[0]
    return dataclasses.replace(calibration, thresholds=thresholds)


def _scores(test: Measurement, committee: str, calibration: Calibration) -> np.ndarray:
    outputs = test.outputs[WHOLE]
    return test.or_priors(vote(committee, outputs.logits, outputs.visible, calibration).scores, outputs.found)


def _means(test: Measurement, refitted: Calibration) -> str:
    calibration = test.classifier.calibration
    calibrations = {
        "none (0.5)": dataclasses.replace(calibration, thresholds=np.full_like(calibration.thresholds, 0.5)),
        "fitted on CelebA": calibration,
        "fitted on LFWA": refitted,
    }
    rows = []
    for title, each in calibrations.items():
        metrics = [accuracy(_scores(test, name, each), test.labels, test.known) for name in _COMMITTEES]
        rows.append([f"ours, {title}", *(f"{each['accuracy']:.2f}" for each in metrics)])
    for title, thresholds in (("none (0.5)", False), ("fitted", True)):
        (paper,) = paper_tables("CelebA", "LFWA", thresholds)
        rows.append([f"the paper's, {title}", *(f"{paper[name][0]:.2f}" for name in _COMMITTEES)])
    priors = np.broadcast_to(calibration.priors[test.columns], test.labels.shape)
    own, celebas = (accuracy(guesses, test.labels, test.known)["accuracy"] for guesses in (test.guesses, priors))
    caption = (
        f"On {len(test.photos):,} test photos, good to ±{metrics[0]['interval']:.1f}. Guessing scores {own:.2f} with "
        f"LFWA's commoner labels, and {celebas:.2f} with CelebA's. LFWA's thresholds are from "
        f"{_PHOTOS['validation']} photos of other people."
    )
    return f"{caption}\n\n{markdown_table(['thresholds', *_COMMITTEES], rows)}"


def _most_changed(test: Measurement, refitted: Calibration) -> str:
    """The attributes that gain most from LFWA's thresholds, under the committee of the paper's Table IV."""
    calibration = test.classifier.calibration
    scores = [_scores(test, "nsa-product", each) for each in (calibration, refitted)]
    before, after = (((each >= 0.5) == test.labels).mean(axis=0) for each in scores)
    areas = [roc_auc(*pair) for pair in zip(scores[0].T, test.labels.T, strict=True)]
    columns = {
        "present in CelebA": calibration.priors[test.columns],
        "present in LFWA": test.guesses[0],
        "accuracy, CelebA's thresholds": before,
        "accuracy, LFWA's": after,
        "AUC, CelebA's thresholds": areas,
    }
    rows = (
        [f"`{test.attributes[n]}`", *(f"{100 * column[n]:.0f}" for column in columns.values())]
        for n in np.argsort(before - after)[:_SHOWN_ATTRIBUTES]
    )
    return markdown_table(["", *columns], rows)


def rebuild(data: Path) -> dict[str, str]:
    limit_opencv()
    lfwa, classifier = load_dataset(data / "lfw"), AttributeClassifier(celeba_only(DEFAULT_MODEL, data), "cpu")
    validation, test = (
        Measurement(classifier, lfwa, lfwa.split(name).sample(limit), named([])) for name, limit in _PHOTOS.items()
    )
    for measured in (validation, test):
        measure([measured])
    refitted = _with_thresholds_of(validation)
    return {"means": _means(test, refitted), "attributes": _most_changed(test, refitted)}
