"""The part of the report that repeats the tables and figures of the SPLITFACE paper's §4, beside its own numbers."""

import json

import numpy as np

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.cam import predictor_box
from splitface_gui.analysis.heatmap import scaled_heatmap
from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.drawing.charts import bar_chart, grid_chart
from splitface_gui.drawing.colours import with_heat
from splitface_gui.evaluation.conditions import WHOLE
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics, rounded, signed
from splitface_gui.evaluation.results import GUESSING, headline
from splitface_gui.export.page import Page
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.places import RESOURCES

_PAPER = json.loads((RESOURCES / "paper.json").read_bytes())
PAPER_CONDITIONS = (WHOLE, *PARTIAL_FACES)  # the order of the numbers in each row of its tables
_ATTRIBUTES = 40
_FIGURE_5 = {
    "UR12": ("Bald", "Receding_Hairline", "Wearing_Hat"),
    "EP": ("Bags_Under_Eyes", "Bangs", "Eyeglasses"),
    "NS": ("Big_Nose", "Narrow_Eyes", "Wearing_Lipstick"),
    "B12": ("5_o_Clock_Shadow", "Goatee", "Sideburns"),
}
_PROTOCOL = (
    "The paper's Tables V and VI come from training on whole faces, and VII and VIII from training with 30% partial "
    "faces. It tests on each data set's whole test split; we use the photos on disk, and split LFWA by person. It cuts "
    "partial faces at each face's own points, inside its face box; we hide fixed half-planes, which keep more hair and "
    "background, and take landmarks from the whole photo."
)


def paper_tables(trained_on: str, tested_on: str, thresholds: bool = True) -> list[Metrics]:
    """The paper's mean accuracies for a pair of data sets. In each table, a committee has one for each condition."""
    wanted = (trained_on, tested_on, thresholds)
    return [
        table for table in _PAPER["means"] if (table["trained_on"], table["tested_on"], table["thresholds"]) == wanted
    ]


def _committees(page: Page, name: str, result: Metrics, trained_on: str) -> None:
    conditions = result["conditions"]
    page.paragraph(
        f"The committees of {name} (Tables V to VIII). FULL is its whole-face network, and full is FULL alone."
    )
    rows = [
        [committee, *(rounded(each["committees"][committee]["accuracy"], 2) for each in conditions.values())]
        for committee in COMMITTEES
    ]
    rows.append([f"{DEFAULT_COMMITTEE} less full", *(signed(each["gain_over_full"]) for each in conditions.values())])
    # The paper's means are over all 40 attributes, so they are no match for a mean over fewer.
    tables = paper_tables(trained_on, result["dataset"]) if len(result["attributes"]) == _ATTRIBUTES else []
    for table in tables:
        for committee in filter(table.get, COMMITTEES):
            theirs = dict(zip(PAPER_CONDITIONS, table[committee], strict=True))
            rows.append(
                [f"paper, {table['table']}, {committee}", *(rounded(theirs.get(each), 2) for each in conditions)]
            )
    page.table(["committee", *conditions], rows)
    if tables:
        page.paragraph(_PROTOCOL)

    page.paragraph("Each attribute on whole faces, by committee (Tables II and III).")
    ours = {each: conditions[WHOLE]["committees"][each]["attributes"] for each in (GUESSING, *COMMITTEES)}
    columns = {title: {key: each["accuracy"] for key, each in column.items()} for title, column in ours.items()}
    if tables and trained_on == result["dataset"]:
        columns["paper, hrp"] = _PAPER["hrp_by_attribute"][trained_on]
    rows = [[each, *(rounded(column.get(each), 2) for column in columns.values())] for each in result["attributes"]]
    page.table(["attribute", *columns], rows)


def _losses(page: Page, name: str, result: Metrics) -> None:
    """Fig. 6, for the three conditions that cost the model most."""
    accuracies = {
        condition: np.array([each["accuracy"] for each in headline(result, condition)["attributes"].values()])
        for condition in result["conditions"]
    }
    whole = accuracies.pop(WHOLE)
    if hardest := sorted(accuracies, key=lambda condition: accuracies[condition].mean())[:3]:
        page.paragraph(f"What each attribute costs {name} under its hardest conditions (Fig. 6).")
        order = np.argsort(accuracies[hardest[0]] - whole)
        losses = {condition: (whole - accuracies[condition])[order] for condition in hardest}
        chart = bar_chart([result["attributes"][n] for n in order], losses, "points of accuracy lost")
        page.chart(chart, "Each attribute's loss of accuracy")


def _ranks(page: Page, name: str, measured: Measurement) -> None:
    calibration = measured.classifier.calibration
    kept, ranks = calibration.kept[:, measured.columns].T, calibration.ranks[:, measured.columns].T
    pruning = "None was pruned." if kept.all() else "Grey cells were pruned."
    page.paragraph(f"The predictors of {name}, ranked by validation accuracy with 1 as the best (Fig. 3). {pruning}")
    shades = np.where(kept, (1 - ranks / len(PREDICTORS)) ** 2, np.nan)
    chart = grid_chart(measured.attributes, PREDICTORS, shades, np.where(kept, (ranks + 1).astype(str), ""))
    page.chart(chart, "Each predictor's rank for each attribute")


def _maps(measured: Measurement, pairs: list[tuple[str, str]]) -> list[tuple[np.ndarray, list[str]]]:
    """The CAM for each pair of predictor and attribute that has one, cut to what the predictor sees."""
    pictures = []
    for predictor, attribute in pairs:
        face = measured.clearest.get(attribute)
        if face and (heat := scaled_heatmap(face, face.attributes.index(attribute), predictor, "cam")) is not None:
            left, top, right, bottom = predictor_box(face, PREDICTORS.index(predictor))
            pictures.append((with_heat(face.image, heat)[top:bottom, left:right], [f"{predictor}: {attribute}"]))
    return pictures


def _activation_maps(page: Page, name: str, measured: Measurement) -> None:
    """Fig. 5 with the paper's segments and attributes. A model that has none of those shows FULL's maps."""
    own = shown(map(measured.classifier.records.__getitem__, measured.clearest), judgemental=False)[:8]
    papers = [(segment, attributes[row]) for row in range(3) for segment, attributes in _FIGURE_5.items()]
    if pictures := _maps(measured, papers) or _maps(measured, [("FULL", attribute) for attribute in own]):
        kind = "Maps from hiding patches" if measured.classifier.model.imported else "Class activation maps"
        page.paragraph(
            f"{kind}, for {name} (Fig. 5), each on the face that has the attribute and scores highest. "
            "Orange is for the attribute, and blue is against it."
        )
        page.gallery(pictures)


def add_sections(
    page: Page, results: dict[str, Metrics], measurements: dict[str, Measurement], with_pictures: bool
) -> None:
    """Both mappings are by the model's name. The ranks and maps describe a model, so one data set shows them."""
    page.heading("The paper's tables and figures")
    page.paragraph("They are numbered as in Mahbub, Sarkar and Chellappa's paper on SPLITFACE (2018).")
    for name, measured in measurements.items():
        has_segments = measured.classifier.architecture.segment_side
        if has_segments:
            _committees(page, name, results[name], measured.classifier.model.training.get("dataset", ""))
        _losses(page, name, results[name])
        if with_pictures:
            if has_segments:
                _ranks(page, name, measured)
            _activation_maps(page, name, measured)
