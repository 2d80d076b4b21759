"""An evaluation's tables for other programs: CSV for a spreadsheet, and LaTeX for a paper."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import RESULTS_START
from splitface_gui.errors import WouldOverwriteError
from splitface_gui.evaluation.figures import GUESSING, Figures, Scorer
from splitface_gui.evaluation.measure import CONDITIONS, WHOLE
from splitface_gui.evaluation.verdict import headline
from splitface_gui.export.cells import as_text

SCORES_FILE = "photo-scores.csv"
TABLE_FILES = (SCORES_FILE, "by-condition.csv", "by-attribute.csv", "by-condition.tex", "by-attribute.tex")
_FIGURES = ("accuracy", "low", "high", "balanced", "auc")
_LATEX_START = "% SplitFace"
_LATEX_SPECIALS = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}", "\n": " ", "\r": " "}
)


def models_of(evaluation: Figures) -> list[Figures]:
    return [evaluation, *evaluation["others"]]


def committees_of(model: Figures) -> list[str]:
    """Those worth showing. With one predictor, the others differ from it only in their thresholds."""
    return list(COMMITTEES) if len(model["results"][0]["predictors"]) > 1 else [DEFAULT_COMMITTEE]


def check_replaceable(output: Path) -> None:
    """Only our own earlier tables give way."""
    for path in (output / name for name in TABLE_FILES):
        if path.is_file() and (content := path.read_bytes().removeprefix(b"\xef\xbb\xbf")):
            start = _LATEX_START if path.suffix == ".tex" else RESULTS_START
            if not content.startswith(start.encode()):
                raise WouldOverwriteError(f"the output would overwrite {path}, which is not a table of results")


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*RESULTS_START.split(",")[:-1], *header])
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()


def _score_rows(name: str, scorer: Scorer, attributes: Sequence[str]) -> Iterator[list[object]]:
    measurement = scorer.measurement
    places = {photo: place for place, split in measurement.dataset.splits.items() for photo in split.photos}
    columns = {attribute: column for column, attribute in enumerate(measurement.attributes)}
    for row, (photo, scores) in enumerate(zip(measurement.photos, scorer.scores(), strict=True)):
        found = measurement.outputs[WHOLE].found[row]
        cells: list[object] = [measurement.dataset.name, name, os.fspath(photo), places[photo]]
        cells += [int(measurement.trained_on[row]), int(found)]
        for column in map(columns.get, attributes):
            cells.append(round(float(scores[column]), 5) if column is not None and found else None)
            labelled = column is not None and measurement.known[row, column]
            cells.append(int(measurement.labels[row, column]) if labelled else None)
        yield cells


def photo_scores(scorers: Sequence[tuple[str, Scorer]]) -> str:
    """A row for each named model and whole photo."""
    attributes = list(dict.fromkeys(name for _, scorer in scorers for name in scorer.measurement.attributes))
    header = ["photo", "split", "trained_on", "found"]
    header += [f"{kind}_{name}" for name in attributes for kind in ("score", "label")]
    return _csv(header, (row for name, scorer in scorers for row in _score_rows(name, scorer, attributes)))


def _tabular(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return " & ".join(str(cell).translate(_LATEX_SPECIALS) for cell in cells) + r" \\"

    lines = [
        f"{_LATEX_START}: {' '.join(title.split())}. In percent, with 95% intervals. It needs the package booktabs.",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
        line(header),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cells(figure: Figures) -> list[str]:
    accuracy, low, high, *rest = ("--" if figure[key] is None else f"{figure[key]:.1f}" for key in _FIGURES)
    return [accuracy, f"{low}--{high}", *rest]


def summary_tables(evaluation: Figures) -> dict[str, str]:
    """By file name. A CSV file holds every model and data set, and a LaTeX file has a table for each pair."""
    by_condition = []
    by_attribute = []
    latex: dict[str, list[str]] = {"by-condition.tex": [], "by-attribute.tex": []}
    titles = ["Accuracy", "95% interval", "Balanced", "AUC"]
    for model in models_of(evaluation):
        for result in model["results"]:
            start = [result["dataset"], model["model"]]
            for condition in CONDITIONS:
                for committee in [*committees_of(model), GUESSING]:
                    figure = result["conditions"][condition]["committees"][committee]
                    by_condition.append([*start, condition, committee, result["photos"], *map(figure.get, _FIGURES)])
                for name, figure in headline(result, condition)["attributes"].items():
                    counts = result["labels"][name].values()
                    by_attribute.append([*start, condition, name, *counts, *map(figure.get, _FIGURES)])
            title = f"{model['model']} on {result['photos']} photos of {result['dataset']}"
            rows = [[name, *_latex_cells(headline(result, name))] for name in CONDITIONS]
            latex["by-condition.tex"].append(_tabular(title, ["Condition", *titles], rows))
            each = headline(result)["attributes"].items()
            rows = [[name, *result["labels"][name].values(), *_latex_cells(figure)] for name, figure in each]
            latex["by-attribute.tex"].append(_tabular(title, ["Attribute", "Yes", "No", *titles], rows))
    return {name: "\n".join(parts) for name, parts in latex.items()} | {
        "by-condition.csv": _csv(["condition", "committee", "photos", *_FIGURES], by_condition),
        "by-attribute.csv": _csv(["condition", "attribute", "yes", "no", *_FIGURES], by_attribute),
    }
