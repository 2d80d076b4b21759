"""From models and data sets to a JSON file, tables and a report."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from splitface_gui import atomic
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.datasets.provenance import LEARNT_FROM
from splitface_gui.datasets.splits import ALL, Dataset, Split
from splitface_gui.errors import SplitFaceError
from splitface_gui.evaluation import tables
from splitface_gui.evaluation.conditions import DEFAULT_CONDITIONS, Condition, curve_steps
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.metrics import Metrics
from splitface_gui.evaluation.report import TITLE, report
from splitface_gui.evaluation.results import result_of, side_by_side
from splitface_gui.evaluation.verdict import notes, verdict
from splitface_gui.export.outputs import check_replaceable
from splitface_gui.model.inputs import PREDICTORS

FORMAT = 1
REPORT_FILE = "report.html"
_JSON_FILE = "evaluation.json"
# How each of our files begins. A file that begins otherwise is the user's, and is never replaced.
SIGNATURES = tables.SIGNATURES | {
    REPORT_FILE: rf'<!DOCTYPE html>\s+<html lang="en"><head><meta charset="utf-8"><title>{TITLE}',
    _JSON_FILE: r'{\s*"format": \d+,\s*"split": ',
}


def _test_photos(dataset: Dataset, split: str, limit: int | None) -> Split:
    if not len(photos := dataset.split(split).sample(limit)):
        others = sum(map(len, dataset.splits.values()))
        hint = f"; --split all tests the {others} that it has" if others else ""
        which = "" if split == ALL else f" {split}"
        raise SplitFaceError(
            f"{dataset.name} has no{which} photos on disk ({dataset.missing} listed are missing){hint}"
        )
    return photos


def _describe(classifier: AttributeClassifier, all_names: Sequence[str]) -> Metrics:
    """A model goes by its name, or by its path if another has the same name."""
    model = classifier.model
    orders = classifier.calibration.ranks.argsort(axis=0).T[:, : None if classifier.architecture.segment_side else 1]
    return {
        "model": model.name if all_names.count(model.name) == 1 else str(model.path),
        "sha256": model.sha256,
        "architecture": model.architecture,
        "training": {key: value for key, value in model.training.items() if key != LEARNT_FROM},
        "runtime": classifier.runtime.label,
        "ranks": {
            name: [PREDICTORS[row] for row in order] for name, order in zip(model.attributes, orders, strict=True)
        },
        "results": [],
    }


def evaluate(
    classifier: AttributeClassifier,
    datasets: Sequence[Dataset],
    output: Path,
    split: str = "test",
    limit: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
    others: Sequence[AttributeClassifier] = (),
    sense_occlusion: bool = True,
    conditions: Sequence[Condition] = DEFAULT_CONDITIONS,
) -> Metrics:
    """Write the results to the folder `output`. The `others` are compared with `classifier` on the same photos."""
    classifiers = [classifier, *others]
    # Whatever can fail should fail before the long part.
    groups = []
    for dataset in datasets:
        photos = _test_photos(dataset, split, limit)
        groups.append([Measurement(each, dataset, photos, [*conditions, *curve_steps()]) for each in classifiers])
    for name, signature in SIGNATURES.items():
        check_replaceable(output / name, signature)
    output.mkdir(parents=True, exist_ok=True)

    models = [_describe(each, [other.model.name for other in classifiers]) for each in classifiers]
    names = [model["model"] for model in models]
    condition_names = [condition.name for condition in conditions]
    summaries: list[Metrics] = []
    for group in groups:
        measure(group, sense_occlusion, lambda fraction: progress((len(summaries) + fraction) / len(groups)))
        results = [result_of(measured, condition_names) for measured in group]
        for model, result in zip(models, results, strict=True):
            model["results"].append(result)
        compared = side_by_side(group, condition_names)
        words = {"verdict": verdict(names, results, compared), "notes": notes(names, results, group, split)}
        summaries.append(words | {"side_by_side": compared})

    settings = {"format": FORMAT, "split": split, "occlusion_sensing": sense_occlusion}
    evaluation = settings | {"summaries": summaries} | models[0] | {"others": models[1:]}
    files = tables.all_tables(evaluation, groups) | {
        _JSON_FILE: json.dumps(evaluation, indent=1) + "\n",
        REPORT_FILE: report(evaluation, groups),
    }
    for name, text in files.items():
        atomic.write_text(output / name, text.encode(errors="backslashreplace").decode())
    return evaluation
