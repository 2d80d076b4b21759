"""The results as files: a page of plots, and their data."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from splitface_gui.atomic import write_text
from splitface_gui.drawing import charts
from splitface_gui.export.page import Page
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.experiments import attribute_analysis
from splitface_gui.lineup.experiments.figures import BarFigure, Boxes, End, Extremes, GridFigure, Lines, basis, figures
from splitface_gui.lineup.experiments.protocol import THRESHOLDS, cmc, compression
from splitface_gui.lineup.experiments.results import Results
from splitface_gui.lineup.fit import caution
from splitface_gui.lineup.gallery import Gallery

FORMAT = 1
PAGE, DATA = "report.html", "results.json"


def retrieval(ranks: np.ndarray, people: int) -> dict[str, float]:
    return {
        "rank_1": float(np.mean(ranks == 1)),
        "rank_10": float(np.mean(ranks <= 10)),
        "mean_rank": float(ranks.mean()),
        "median_rank": float(np.median(ranks)),
        "compression": compression(ranks, people),
    }


def headline(results: Results, c: int) -> dict[str, float]:
    errors = results.errors[c]
    return retrieval(results.ranks[c], len(results.names)) | {
        "eer": errors.equal_error_rate,
        "auc": errors.area_under_roc,
    }


def summary(results: Results) -> list[list[str]]:
    """A table, with its header first."""
    columns = {
        "rank_1": "rank 1",
        "rank_10": "top ten",
        "mean_rank": "mean rank",
        "compression": "compression",
        "eer": "EER",
        "auc": "AUC",
    }

    def row(test: str, numbers: dict[str, float]) -> list[str]:
        return [
            test,
            *(
                format(numbers[key], ".1f" if key == "mean_rank" else ".1%") if key in numbers else ""
                for key in columns
            ),
        ]

    same = [row(f"same photo, c = {c}", headline(results, c)) for c in results.ranks]
    other = [
        row(f"another photo (simulated), {name}", retrieval(ranks, results.gallery_size))
        for name, ranks in results.other_photo.items()
    ]
    return [["test", *columns.values()], *same, *other]


def _data(results: Results) -> dict[str, Any]:
    ratings, people = results.ratings, len(results.names)
    return {
        "format": FORMAT,
        "simulated": results.simulated,
        "people": people,
        "given": results.given,
        "inferred": results.inferred,
        "k": results.k,
        "thresholds": THRESHOLDS,
        "same_photo": [
            {"c": c, **headline(results, c), "cmc": cmc(ranks, people), **results.errors[c]._asdict()}
            for c, ranks in results.ranks.items()
        ],
        "other_photo": {
            method: {**retrieval(ranks, results.gallery_size), "cmc": cmc(ranks, results.gallery_size)}
            for method, ranks in results.other_photo.items()
        },
        "attributes": ATTRIBUTE_NAMES,
        "entropy": attribute_analysis.entropy(ratings),
        "stability": results.stability,
        "correlations": attribute_analysis.correlations(ratings),
        "boxes": attribute_analysis.boxes(ratings),
        "extremes": [
            [results.names[column.argmin()], results.names[column.argmax()]] if np.ptp(column) else None
            for column in ratings.T
        ],
    }


def _listed(array: np.ndarray) -> list:
    return np.where(np.isnan(array), np.array(None), array.astype(float).round(5)).tolist()


def _side_by_side(gallery: Gallery, ends: list[End]) -> tuple[str, np.ndarray]:
    portraits = [np.asarray(Image.open(io.BytesIO(gallery.portrait(end.id))).reduce(3)) for end in ends]
    return f"{ends[0].attribute}: " + ", ".join(f"{end.word} ({end.name})" for end in ends), np.hstack(portraits)


def write_report(folder: Path, results: Results, gallery: Gallery, attributes: list[int]) -> None:
    """The page shows only `attributes`; the data has all 24."""
    page = Page(f"Line-up: {gallery.path.stem}")
    page.paragraph(basis(results))
    header, *rows = summary(results)
    page.table(header, rows)
    page.paragraph(caution())
    for title, caption, drawing in figures(results, attributes):
        page.heading(title)
        page.paragraph(caption)
        match drawing:
            case Lines():
                page.chart(charts.line_chart(*drawing), title)
            case BarFigure(names, values, label):
                page.chart(charts.bar_chart(names, {label: values}, label), title)
            case Boxes():
                page.chart(charts.box_chart(*drawing), title)
            case GridFigure(names, values):
                page.chart(charts.grid_chart(names, names, values), title)
            case Extremes(ends):
                page.pictures(_side_by_side(gallery, pair) for pair in ends)
    write_text(folder / DATA, json.dumps(_data(results), default=_listed, ensure_ascii=False) + "\n")
    write_text(folder / PAGE, page.html())
