"""From a model and some data sets to a JSON file and a report."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from splitface_gui import atomic
from splitface_gui.analysis.reader import Reader
from splitface_gui.datasets.splits import Dataset
from splitface_gui.evaluation.figures import Figures, figures
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.report import report
from splitface_gui.model.inputs import PREDICTORS

FORMAT = 1
FIGURES_FILE, REPORT_FILE = "evaluation.json", "report.html"


def evaluate(
    reader: Reader,
    datasets: Sequence[Dataset],
    output: Path,
    split: str = "test",
    limit: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Figures:
    model, measurements = reader.model, list[Measurement]()
    output.mkdir(parents=True, exist_ok=True)  # a folder that cannot be made should fail before the long part
    for dataset in datasets:
        measurements.append(
            measure(reader, dataset, split, limit, lambda share: progress((len(measurements) + share) / len(datasets)))
        )
    evaluation = {
        "format": FORMAT,
        "model": model.name,
        "sha256": model.sha256,
        "architecture": model.architecture,
        "training": model.training,
        "runtime": reader.runtime.label,
        "split": split,
        "ranks": dict(
            zip(
                model.attributes,
                ([PREDICTORS[row] for row in order] for order in reader.calibration.ranks.argsort(axis=0).T),
                strict=True,
            )
        ),
        "results": [figures(measurement, model.attributes, reader.calibration) for measurement in measurements],
    }
    atomic.write_text(output / FIGURES_FILE, json.dumps(evaluation, indent=1) + "\n")
    atomic.write_text(
        output / REPORT_FILE, report(evaluation, model.attributes, reader.calibration, measurements[0].examples)
    )
    return evaluation
