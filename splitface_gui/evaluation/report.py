"""An evaluation as one HTML page, in the order of the paper's §4."""

import json
from collections.abc import Sequence

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.drawing.charts import bar_chart, grid_chart
from splitface_gui.evaluation.figures import GUESSING, Figures
from splitface_gui.evaluation.maps import add_maps
from splitface_gui.evaluation.measure import CONDITIONS, WHOLE
from splitface_gui.export.page import Page
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.places import RESOURCES
from splitface_gui.training.augmentation.webcam import DIM_WEBCAM

_PAPER = json.loads((RESOURCES / "paper.json").read_bytes())
_PROTOCOL = (
    "Accuracy is in percent, with half its 95% interval after ± and balanced accuracy in brackets. "
    "Guessing gives each attribute's commoner training value, and a face that is not found counts as a guess.",
    "The paper is Mahbub, Sarkar and Chellappa, Segment-based Methods for Facial Attribute Detection from Partial "
    "Faces. Our protocol differs from it. It tests on each data set's whole test split; we use the photos on disk, and "
    "split LFWA by person. It cuts partial faces at each face's own points, inside its face box; we hide fixed "
    "half-planes, which keep more hair and background, and take landmarks from the whole photo.",
    f"The webcam condition blurs the photo (σ = {DIM_WEBCAM.blur:g} pixel), multiplies its levels by "
    f"{DIM_WEBCAM.gain:g}, adds noise (σ = {DIM_WEBCAM.noise:g} of 255) and saves it as JPEG of quality "
    f"{DIM_WEBCAM.quality}, all before the face is looked for.",
)


def _number(value: float | None, digits: int = 2) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def _cell(figure: Figures) -> str:
    return f"{figure['accuracy']:.2f}\xa0±\xa0{figure['interval']:.2f} ({_number(figure['balanced'], 1)})"


def _paper_means(trained_on: str, tested_on: str, thresholds: bool) -> list[Figures]:
    wanted = trained_on, tested_on, thresholds
    return [row for row in _PAPER["means"] if (row["trained_on"], row["tested_on"], row["thresholds"]) == wanted]


def _across(page: Page, trained_on: str, results: Sequence[Figures]) -> None:
    page.heading("From one data set to another (Table IV)")
    names, rows = [GUESSING, "full", "nsa-product", DEFAULT_COMMITTEE], []
    for result in results:
        committees, paper = result["conditions"][WHOLE]["committees"], _paper_means(trained_on, result["dataset"], True)
        cells = [_cell(committees[name]) for name in names]
        rows.append(
            [
                f"{trained_on} to {result['dataset']}",
                result["photos"],
                *cells,
                _number(paper[0]["nsa-product"][0] if paper else None),
            ]
        )
    page.table(["trained to tested", "photos", *names, "paper, nsa-product"], rows)


def _partial_faces(page: Page, trained_on: str, result: Figures) -> None:
    conditions = [result["conditions"][name] for name in CONDITIONS]
    for thresholds, key in ((True, "committees"), (False, "without_thresholds")):
        page.heading(f"Partial faces, {'with' if thresholds else 'without'} fitted thresholds (Tables V to VIII)", 3)
        rows = [[name, *(_cell(condition[key][name]) for condition in conditions)] for name in COMMITTEES]
        rows.append([GUESSING, *(_cell(condition["committees"][GUESSING]) for condition in conditions)])
        if thresholds:
            gains = (condition["gain_over_full"] for condition in conditions)
            rows.append(
                [
                    f"{DEFAULT_COMMITTEE} less full",
                    *(f"{gain['points']:+.2f} ± {gain['interval']:.2f}" for gain in gains),
                ]
            )
            rows.append(["faces found", *(_number(condition["found"]) for condition in conditions)])
        for paper in _paper_means(trained_on, result["dataset"], thresholds):
            rows += [
                [f"paper, Table {paper['table']}, {name}", *map(_number, paper[name]), "–"]
                for name in COMMITTEES
                if name in paper
            ]
        page.table(["committee", *CONDITIONS], rows)
    page.paragraph(
        f"The {DEFAULT_COMMITTEE} committee uses no thresholds. The paper's Tables V and VI come from training on "
        "whole faces only, and its Tables VII and VIII from training with 30% partial faces."
    )


def _attributes(page: Page, trained_on: str, result: Figures) -> None:
    page.heading("Each attribute, on whole faces (Tables II and III)", 3)
    committees, predictors = result["conditions"][WHOLE]["committees"], result["predictors"]
    paper = _PAPER["hrp_by_attribute"].get(trained_on, {}) if trained_on == result["dataset"] else {}
    names = [GUESSING, *COMMITTEES]
    rows = [
        [
            attribute,
            *(_cell(committees[name]["attributes"][attribute]) for name in names),
            _number(paper.get(attribute)),
        ]
        for attribute in result["attributes"]
    ]
    mean = _number(float(np.mean(list(paper.values()))) if paper else None)
    page.table(
        ["attribute", *names, "paper, hrp"], [*rows, ["mean", *(_cell(committees[name]) for name in names), mean]]
    )

    page.heading("Each predictor alone", 3)
    columns = {GUESSING: committees[GUESSING], **predictors}
    page.table(["predictor", "mean"], [[name, _cell(figure)] for name, figure in columns.items()])
    rows = [
        [attribute, *(_number(figure["attributes"][attribute]["accuracy"], 1) for figure in columns.values())]
        for attribute in result["attributes"]
    ]
    page.table(["attribute", *columns], rows)


def _degradation(page: Page, result: Figures) -> None:
    page.heading("What each attribute loses (Fig. 6)", 3)

    def accuracies(condition: str) -> np.ndarray:
        each = result["conditions"][condition]["committees"][DEFAULT_COMMITTEE]["attributes"]
        return np.array([figure["accuracy"] for figure in each.values()])

    losses = {name: accuracies(WHOLE) - accuracies(name) for name in ("U12", "L12", "L34")}
    order = np.argsort(-losses["U12"])
    names, series = [result["attributes"][n] for n in order], {name: loss[order] for name, loss in losses.items()}
    page.chart(bar_chart(names, series, "points of accuracy lost"), "Each attribute's loss on three partial faces")

    page.heading("Reliable answers", 3)
    titles = {
        "reliable": "marked reliable",
        "wrong_when_reliable": "wrong, of those",
        "wrong_when_unreliable": "wrong, of the others",
    }
    conditions = [result["conditions"][name]["reliability"] for name in CONDITIONS]
    page.table(
        ["answers", *CONDITIONS],
        [[title, *(_number(part[key], 1) for part in conditions)] for key, title in titles.items()],
    )
    if result["groups"]:
        page.heading("By the data set's labels for groups", 3)
        rows = [
            [name, group["photos"], _cell(group), _number(group[GUESSING])] for name, group in result["groups"].items()
        ]
        page.table(["group", "photos", DEFAULT_COMMITTEE, GUESSING], rows)


def _ranking(page: Page, attributes: Sequence[str], calibration: Calibration) -> None:
    page.heading("The predictors' ranks (Fig. 3)")
    page.paragraph("By accuracy on validation faces; 1 is the best. Grey cells were pruned.")
    shades = np.where(calibration.kept, (1 - calibration.ranks / len(PREDICTORS)) ** 2, np.nan)
    texts = np.where(calibration.kept, (calibration.ranks + 1).astype(str), "")
    page.chart(grid_chart(PREDICTORS, attributes, shades, texts), "Each predictor's rank for each attribute")


def report(
    evaluation: Figures, attributes: Sequence[str], calibration: Calibration, examples: Sequence[Evidence]
) -> str:
    training = evaluation["training"]
    page, trained_on = Page(f"SplitFace: evaluation of {evaluation['model']}"), training.get("dataset", "unknown")
    page.paragraph(
        f"The {evaluation['architecture']} architecture, trained on {trained_on} for {training.get('minutes', '?')} "
        f"minutes, read on {evaluation['runtime']} with occlusion sensing on. "
        f"The photos are from the {evaluation['split']} split."
    )
    for text in _PROTOCOL:
        page.paragraph(text)
    _across(page, trained_on, evaluation["results"])
    for result in evaluation["results"]:
        page.heading(f"{result['dataset']}, {result['photos']} photos")
        _partial_faces(page, trained_on, result)
        _attributes(page, trained_on, result)
        _degradation(page, result)
    _ranking(page, attributes, calibration)
    if examples:
        add_maps(page, examples)
    return page.html()
