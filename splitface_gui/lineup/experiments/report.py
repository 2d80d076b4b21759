"""The results of the experiments as a table, a web page and a JSON file."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from splitface_gui.atomic import write_text
from splitface_gui.export.outputs import check_replaceable
from splitface_gui.export.page import Page
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.experiments import attribute_analysis
from splitface_gui.lineup.experiments.protocol import THRESHOLDS, cmc, compression
from splitface_gui.lineup.experiments.results import Results
from splitface_gui.lineup.experiments.sections import attribute_charts, extremes, retrieval_charts
from splitface_gui.lineup.fit import caution
from splitface_gui.lineup.gallery import Gallery

FORMAT = 1
PAGE, DATA = "report.html", "results.json"
_COLUMNS = {"rank_1": "rank 1", "rank_10": "top ten", "mean_rank": "mean rank"}
_COLUMNS |= {"compression": "compression", "eer": "EER", "auc": "AUC"}


def shortfall(missing: int) -> str:
    return f"To run on people's comparisons, the experiments need at least {missing:,} more."


def basis(results: Results) -> str:
    """Say where the comparisons came from, which decides what the figures mean."""
    counts = f"{len(results.names):,} people, {results.given:,} comparisons and {results.inferred:,} inferred"
    simulated = "Simulated: the comparisons come from model-labelled ratings, not from people."
    text = f"{counts}; K = {results.k}." + (f" {shortfall(results.missing)}" if results.missing else "")
    return f"{simulated} {text}" if results.simulated else f"From people's answers: {text}"


def _retrieval(ranks: np.ndarray, people: int) -> dict[str, float]:
    return {
        "rank_1": float(np.mean(ranks == 1)),
        "rank_10": float(np.mean(ranks <= 10)),
        "mean_rank": float(ranks.mean()),
        "median_rank": float(np.median(ranks)),
        "compression": compression(ranks, people),
    }


def _same_photo(results: Results, c: int) -> dict[str, float]:
    verification = {"eer": results.errors[c].equal_error_rate, "auc": results.errors[c].area_under_roc}
    return _retrieval(results.ranks[c], len(results.names)) | verification


def summary(results: Results) -> list[list[str]]:
    """Return the main figures as a table whose first row is its header."""
    tests = {f"same photo, c = {c}": _same_photo(results, c) for c in results.ranks}
    for method, ranks in results.other_photo.items():
        tests[f"another photo (simulated), {method}"] = _retrieval(ranks, results.gallery_size)
    rows = [["test", *_COLUMNS.values()]]
    for test, figures in tests.items():
        cells = {key: f"{value:.1f}" if key == "mean_rank" else f"{value:.1%}" for key, value in figures.items()}
        rows.append([test, *(cells.get(key, "") for key in _COLUMNS)])
    return rows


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
            {"c": c, **_same_photo(results, c), "cmc": cmc(ranks, people), **results.errors[c]._asdict()}
            for c, ranks in results.ranks.items()
        ],
        "other_photo": {
            method: {**_retrieval(ranks, results.gallery_size), "cmc": cmc(ranks, results.gallery_size)}
            for method, ranks in results.other_photo.items()
        },
        "attributes": ATTRIBUTE_NAMES,
        "entropy": attribute_analysis.entropy(ratings),
        "stability": results.stability,
        "correlations": attribute_analysis.correlations(ratings),
        "boxes": attribute_analysis.five_numbers(ratings),
        "extremes": [
            [results.names[column.argmin()], results.names[column.argmax()]] if np.ptp(column) else None
            for column in ratings.T
        ],
    }


def _to_list(array: np.ndarray) -> list:
    return np.where(np.isnan(array), np.array(None), array.astype(float).round(5)).tolist()


def report_page(results: Results, gallery: Gallery, attributes: list[int]) -> str:
    """Return the report as HTML. It shows only the given attributes, whereas the JSON file has all 24."""
    page = Page(f"Line-up: {gallery.path.stem}")
    page.paragraph(basis(results))
    header, *rows = summary(results)
    page.table(header, rows)
    page.paragraph(caution())
    for title, caption, chart in (*retrieval_charts(results), *attribute_charts(results, attributes)):
        page.heading(title)
        page.paragraph(caption)
        page.chart(chart, title)
    page.heading("Extremes")
    page.paragraph("Who is rated lowest and highest. These are impressions of one photo, not facts about a person.")
    page.pictures(extremes(results, gallery, attributes))
    return page.html()


def check_report_folder(folder: Path) -> None:
    """Refuse a folder in which a report would replace anything but an earlier report of the line-up."""
    check_replaceable(folder / PAGE, r'<!DOCTYPE html>\s+<html lang="en"><head><meta charset="utf-8"><title>Line-up: ')
    check_replaceable(folder / DATA, r'{"format": \d+, "simulated": ')


def write_report(folder: Path, results: Results, page: str) -> None:
    check_report_folder(folder)
    write_text(folder / DATA, json.dumps(_data(results), default=_to_list, ensure_ascii=False) + "\n")
    write_text(folder / PAGE, page)
