"""From models and data sets to a JSON file, tables and a report."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from splitface_gui import atomic
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.datasets.provenance import LEARNT_FROM
from splitface_gui.datasets.splits import Dataset
from splitface_gui.evaluation import tables
from splitface_gui.evaluation.figures import Figures, Scorer, side_by_side
from splitface_gui.evaluation.measure import Measurement, chosen_photos, measure
from splitface_gui.evaluation.report import report
from splitface_gui.evaluation.verdict import notes, verdict
from splitface_gui.model.inputs import PREDICTORS

FORMAT = 1
FIGURES_FILE = "evaluation.json"
REPORT_FILE = "report.html"


def _names(classifiers: Sequence[AttributeClassifier]) -> list[str]:
    """Models in folders of the same name go by their paths."""
    names = [classifier.model.name for classifier in classifiers]
    return [
        classifier.model.name if names.count(classifier.model.name) == 1 else str(classifier.model.path)
        for classifier in classifiers
    ]


def _described(name: str, classifier: AttributeClassifier) -> Figures:
    model = classifier.model
    orders = classifier.calibration.ranks.argsort(axis=0).T[:, : None if classifier.architecture.segment_side else 1]
    return {
        "model": name,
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
) -> Figures:
    """`others` are measured on the same photos, and set beside `classifier`."""
    classifiers = [classifier, *others]
    names = _names(classifiers)
    # Whatever can fail should fail before the long part.
    chosen = [chosen_photos(dataset, split, limit) for dataset in datasets]
    groups = [[Measurement(each, *pair) for each in classifiers] for pair in zip(datasets, chosen, strict=True)]
    tables.check_replaceable(output)
    output.mkdir(parents=True, exist_ok=True)

    models = list(map(_described, names, classifiers))
    summaries: list[Figures] = []
    for group in groups:
        measure(group, sense_occlusion, lambda fraction: progress((len(summaries) + fraction) / len(groups)))
        scorers = list(map(Scorer, group))
        results = [scorer.figures() for scorer in scorers]
        for model, result in zip(models, results, strict=True):
            model["results"].append(result)
        compared = side_by_side(scorers)
        words = {"verdict": verdict(names, results, compared), "notes": notes(names, results, group, split)}
        summaries.append(words | {"side_by_side": compared})

    settings = {"format": FORMAT, "split": split, "occlusion_sensing": sense_occlusion}
    evaluation = settings | {"summaries": summaries} | models[0] | {"others": models[1:]}
    named = [(name, Scorer(each)) for group in groups for name, each in zip(names, group, strict=True)]
    files = tables.summary_tables(evaluation) | {
        tables.SCORES_FILE: tables.photo_scores(named),
        FIGURES_FILE: json.dumps(evaluation, indent=1) + "\n",
        REPORT_FILE: report(evaluation, groups),
    }
    for name, text in files.items():
        atomic.write_text(output / name, text.encode(errors="backslashreplace").decode())
    return evaluation
