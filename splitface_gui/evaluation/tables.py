"""An evaluation's tables for other programs: CSV for a spreadsheet, and LaTeX for a paper."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from splitface_gui.datasets.layouts import RESULTS_START
from splitface_gui.evaluation.conditions import WHOLE
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics
from splitface_gui.evaluation.results import GUESSING, committees_of, headline
from splitface_gui.export.cells import as_text

_METRICS = ("accuracy", "low", "high", "balanced", "auc")
# The columns that follow the data set and the model. The tables of scores go on with two for each attribute.
_CSV_COLUMNS = {
    "photo-scores.csv": ["photo", "split", "trained_on", "found"],
    "condition-scores.csv": ["condition", "photo", "split", "trained_on", "found"],
    "by-condition.csv": ["condition", "committee", "photos", *_METRICS],
    "by-attribute.csv": ["condition", "attribute", "yes", "no", *_METRICS],
    "differences.csv": ["condition", "baseline", "points", "interval"],
}
_LATEX_COLUMNS = {"by-condition.tex": ["Condition"], "by-attribute.tex": ["Attribute", "Yes", "No"]}
_LATEX_START = "% SplitFace: "
SIGNATURES = {name: RESULTS_START + ",".join(columns) for name, columns in _CSV_COLUMNS.items()}
SIGNATURES |= dict.fromkeys(_LATEX_COLUMNS, _LATEX_START)
_LATEX_SPECIALS = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}", "\n": " ", "\r": " "}
)


def models_of(evaluation: Metrics) -> list[Metrics]:
    return [evaluation, *evaluation["others"]]


def _csv(name: str, rows: Iterable[Sequence[object]], attributes: Sequence[str] = ()) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    pairs = [f"{kind}_{attribute}" for attribute in attributes for kind in ("score", "label")]
    writer.writerow([*SIGNATURES[name].split(","), *pairs])
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()


def _score_rows(measured: Measurement, condition: str, attributes: Sequence[str]) -> Iterator[list[object]]:
    """A row for each photo. A score is blank if no face was found, or if this model does not read the attribute."""
    splits = {photo: name for name, split in measured.dataset.splits.items() for photo in split.photos}
    columns = {attribute: column for column, attribute in enumerate(measured.attributes)}
    for row, (photo, scores) in enumerate(zip(measured.photos, measured.scores(condition), strict=True)):
        found = measured.outputs[condition].found[row]
        cells: list[object] = [str(photo), splits[photo], int(measured.trained_on[row]), int(found)]
        for column in map(columns.get, attributes):
            cells.append(round(float(scores[column]), 5) if column is not None and found else None)
            labelled = column is not None and measured.known[row, column]
            cells.append(int(measured.labels[row, column]) if labelled else None)
        yield cells


def _summary_rows(evaluation: Metrics) -> Iterator[tuple[str, list[object]]]:
    """Each row of the three tables of metrics, with its file's name."""
    for index, model in enumerate(models_of(evaluation)):
        for result, summary in zip(model["results"], evaluation["summaries"], strict=True):
            for condition, metrics in result["conditions"].items():
                start = [result["dataset"], model["model"], condition]
                for name in [*committees_of(result), GUESSING]:
                    values = map(metrics["committees"][name].get, _METRICS)
                    yield "by-condition.csv", [*start, name, result["photos"], *values]
                for name, each in headline(result, condition)["attributes"].items():
                    yield "by-attribute.csv", [*start, name, *result["labels"][name].values(), *map(each.get, _METRICS)]
                if index and summary["side_by_side"]:
                    gain = summary["side_by_side"]["conditions"][condition][index]["gain"]
                    yield "differences.csv", [*start, evaluation["model"], gain["points"], gain["interval"]]


def _tabular(name: str, model: str, result: Metrics) -> str:
    def line(cells: Sequence[object]) -> str:
        return " & ".join(str(cell).translate(_LATEX_SPECIALS) for cell in cells) + r" \\"

    def numbers(metrics: Metrics) -> list[str]:
        accuracy, low, high, *rest = ("--" if metrics[key] is None else f"{metrics[key]:.1f}" for key in _METRICS)
        return [accuracy, f"{low}--{high}", *rest]

    if name == "by-condition.tex":
        rows = [[condition, *numbers(headline(result, condition))] for condition in result["conditions"]]
    else:
        attributes = headline(result)["attributes"].items()
        rows = [[attribute, *result["labels"][attribute].values(), *numbers(each)] for attribute, each in attributes]
    header = [*_LATEX_COLUMNS[name], "Accuracy", "95% interval", "Balanced", "AUC"]
    title = " ".join(f"{model} on {result['photos']} photos of {result['dataset']}".split())
    lines = [
        f"{_LATEX_START}{title}. In percent, with 95% intervals. It needs the package booktabs.",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
        line(header),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def all_tables(evaluation: Metrics, groups: Sequence[Sequence[Measurement]]) -> dict[str, str]:
    """The text of each file, by its name. `groups` has the measurements by data set, then by model."""
    models = models_of(evaluation)
    named = [(model["model"], measured) for group in groups for model, measured in zip(models, group, strict=True)]
    attributes = list(dict.fromkeys(name for _, measured in named for name in measured.attributes))
    whole = ([each.dataset.name, model, *row] for model, each in named for row in _score_rows(each, WHOLE, attributes))
    by_condition = (
        [each.dataset.name, model, condition, *row]
        for model, each in named
        for condition in evaluation["results"][0]["conditions"]
        for row in _score_rows(each, condition, attributes)
    )
    files = {
        "photo-scores.csv": _csv("photo-scores.csv", whole, attributes),
        "condition-scores.csv": _csv("condition-scores.csv", by_condition, attributes),
    }
    rows = list(_summary_rows(evaluation))
    for name in _CSV_COLUMNS.keys() - files.keys():
        files[name] = _csv(name, (row for table, row in rows if table == name))
    for name in _LATEX_COLUMNS:
        files[name] = "\n".join(_tabular(name, each["model"], result) for each in models for result in each["results"])
    return files
