"""The paper's §4 for one model, in its order, with its own figures beside ours where they apply."""

import json
from collections.abc import Sequence

import numpy as np

from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.drawing.charts import bar_chart, grid_chart
from splitface_gui.evaluation.figures import GUESSING, Figures
from splitface_gui.evaluation.measure import CONDITIONS, WHOLE
from splitface_gui.evaluation.tables import committees_of
from splitface_gui.evaluation.verdict import headline
from splitface_gui.export.page import Page
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.places import RESOURCES

_PAPER = json.loads((RESOURCES / "paper.json").read_bytes())


def number(value: float | None, digits: int = 2) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def bounded(figure: Figures) -> str:
    return f"{figure['accuracy']:.2f} ({figure['low']:.1f}–{figure['high']:.1f})"


def signed(gain: Figures) -> str:
    return f"{gain['points']:+.2f}\xa0±\xa0{gain['interval']:.2f}"


class PaperTables:
    def __init__(self, page: Page, model: Figures) -> None:
        self._page = page
        self._trained_on = model["training"].get("dataset", "unknown")
        self._committees = committees_of(model)
        self.has_segments = len(self._committees) > 1

    def _paper_means(self, result: Figures, thresholds: bool) -> list[Figures]:
        wanted = (self._trained_on, result["dataset"], thresholds)
        rows = _PAPER["means"] if self.has_segments else []
        return [row for row in rows if (row["trained_on"], row["tested_on"], row["thresholds"]) == wanted]

    def across(self, results: Sequence[Figures]) -> None:
        papers = [self._paper_means(result, True) for result in results]
        if len(results) == 1 and not papers[0]:
            return
        self._page.heading("From one data set to another (Table IV)", 3)
        names = [GUESSING, *(name for name in ("full", "nsa-product", DEFAULT_COMMITTEE) if name in self._committees)]
        rows = []
        for result, paper in zip(results, papers, strict=True):
            cells = [bounded(result["conditions"][WHOLE]["committees"][name]) for name in names]
            cells += [number(paper[0]["nsa-product"][0] if paper else None)] * any(papers)
            rows.append([f"{self._trained_on} to {result['dataset']}", result["photos"], *cells])
        self._page.table(["trained to tested", "photos", *names, *["paper, nsa-product"] * any(papers)], rows)

    def committees(self, result: Figures) -> None:
        conditions = [result["conditions"][name] for name in CONDITIONS]
        for thresholds, key in ((True, "committees"), (False, "without_thresholds")):
            self._page.heading(f"Committees, {'with' if thresholds else 'without'} thresholds (Tables V to VIII)", 3)
            rows = [[name, *(bounded(each[key][name]) for each in conditions)] for name in self._committees]
            rows.append([GUESSING, *(bounded(each["committees"][GUESSING]) for each in conditions)])
            if thresholds:
                rows.append(
                    [f"{DEFAULT_COMMITTEE} less full", *(signed(each["gain_over_full"]) for each in conditions)]
                )
            for paper in self._paper_means(result, thresholds):
                rows += [
                    [f"paper, Table {paper['table']}, {name}", *map(number, paper[name]), "–"]
                    for name in self._committees
                    if name in paper
                ]
            self._page.table(["committee", *CONDITIONS], rows)
        self._page.paragraph(
            f"The {DEFAULT_COMMITTEE} committee uses no thresholds. The paper's Tables V and VI come from training on "
            "whole faces only, and its Tables VII and VIII from training with 30% partial faces."
        )

    def attributes(self, result: Figures) -> None:
        self._page.heading("Each attribute by each committee, on whole faces (Tables II and III)", 3)
        committees = result["conditions"][WHOLE]["committees"]
        paper = _PAPER["hrp_by_attribute"].get(self._trained_on, {}) if self._trained_on == result["dataset"] else {}
        names = [GUESSING, *self._committees]
        rows = [
            [attribute, *(bounded(committees[name]["attributes"][attribute]) for name in names)]
            + [number(paper.get(attribute))] * bool(paper)
            for attribute in result["attributes"]
        ]
        means = [bounded(committees[name]) for name in names]
        means += [number(float(np.mean(list(paper.values()))))] if paper else []
        self._page.table(["attribute", *names, *["paper, hrp"] * bool(paper)], [*rows, ["mean", *means]])

    def predictors(self, result: Figures) -> None:
        self._page.heading("Each predictor alone", 3)
        columns = {GUESSING: result["conditions"][WHOLE]["committees"][GUESSING], **result["predictors"]}
        self._page.table(["predictor", "mean"], [[name, bounded(figure)] for name, figure in columns.items()])
        rows = [
            [attribute, *(number(figure["attributes"][attribute]["accuracy"], 1) for figure in columns.values())]
            for attribute in result["attributes"]
        ]
        self._page.table(["attribute", *columns], rows)

    def losses(self, result: Figures) -> None:
        self._page.heading("What each attribute loses (Fig. 6)", 3)

        def accuracies(condition: str) -> np.ndarray:
            return np.array([figure["accuracy"] for figure in headline(result, condition)["attributes"].values()])

        losses = {name: accuracies(WHOLE) - accuracies(name) for name in ("U12", "L12", "L34")}
        order = np.argsort(-losses["U12"])
        names = [result["attributes"][n] for n in order]
        chart = bar_chart(names, {name: loss[order] for name, loss in losses.items()}, "points of accuracy lost")
        self._page.chart(chart, "Each attribute's loss on three partial faces")

    def ranking(self, attributes: Sequence[str], calibration: Calibration) -> None:
        self._page.heading("The predictors' ranks (Fig. 3)", 3)
        self._page.paragraph("By accuracy on validation faces; 1 is the best. Grey cells were pruned.")
        shades = np.where(calibration.kept, (1 - calibration.ranks / len(PREDICTORS)) ** 2, np.nan)
        texts = np.where(calibration.kept, (calibration.ranks + 1).astype(str), "")
        self._page.chart(grid_chart(PREDICTORS, attributes, shades, texts), "Each predictor's rank for each attribute")
