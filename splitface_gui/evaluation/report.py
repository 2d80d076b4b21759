"""An evaluation as one HTML page: the verdict and results for each data set, then the method."""

from collections.abc import Sequence

import numpy as np

from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.splits import ALL
from splitface_gui.drawing.charts import line_chart
from splitface_gui.evaluation import paper
from splitface_gui.evaluation.conditions import WHOLE
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics, rounded, signed, with_interval
from splitface_gui.evaluation.results import GUESSING, committees_of, headline
from splitface_gui.evaluation.tables import models_of
from splitface_gui.export.page import Page
from splitface_gui.zoo.models import IMPORTED

TITLE = "SplitFace: evaluation of "
_METHOD = (
    "Figures are in percent. In brackets is Wilson's 95% interval, which allows for a photo's answers being right or "
    "wrong together. After ± is half of a paired 95% interval, over the same photos. Balanced accuracy is the mean of "
    "the accuracies on yes and on no. AUC is the chance that a yes scores above a no. Guessing gives each attribute's "
    "commoner label in the data set's training split, or in the tested photos if there is none. Where no face is "
    "found, a model gives the commoner label of its own training, or guesses if that is unknown. A blank label is left "
    "out. The pictures are the data set's photos, so its terms apply to this page."
)
_TITLES = ("accuracy", "balanced", "AUC")
Results = dict[str, Metrics]  # on one data set, by the model's name


def _cells(metrics: Metrics) -> list[str]:
    return [with_interval(metrics), rounded(metrics["balanced"]), rounded(metrics["auc"])]


def _conditions(page: Page, results: Results, compared: Metrics | None, measured: Measurement) -> None:
    page.heading("Accuracy under each condition")
    first, *others = results
    if compared:
        page.paragraph(f"On the same photos, and on the {len(compared['attributes'])} attributes that all models read.")
        rows = [
            [condition, *map(with_interval, models), *(signed(each["gain"]) for each in models[1:])]
            for condition, models in compared["conditions"].items()
        ]
        page.table(["condition", *results, *(f"{name} less {first}" for name in others)], rows)
    for name, result in results.items():
        rows = [
            [
                f"{condition}: {measured.conditions[condition].description}",
                *_cells(headline(result, condition)),
                *map(rounded, (each["found"], *map(each["reliability"].get, ("reliable", "wrong_when_reliable")))),
            ]
            for condition, each in result["conditions"].items()
        ]
        rows.append([GUESSING, *_cells(result["conditions"][WHOLE]["committees"][GUESSING]), "", "", ""])
        page.table([name, *_TITLES, "faces found", "reliable", "of those, wrong"], rows)


def _curves(page: Page, results: Results, compared: Metrics | None) -> None:
    curves = compared["curves"] if compared else [result["curve"] for result in results.values()]
    page.heading("As more is hidden")
    page.paragraph(f"A grey cover rises over {curves[0]['photos']} of the faces.")
    hidden = 100 * np.array(curves[0]["hidden"])
    lines = {}
    for (name, result), curve in zip(results.items(), curves, strict=True):
        lines[name] = hidden, curve[DEFAULT_COMMITTEE]
        if "full" in committees_of(result):
            lines[f"{name}, FULL alone"] = hidden, curve["full"]
    chart = line_chart(lines, "% of the head hidden, from below", "accuracy, %", curves[0][GUESSING])
    page.chart(chart, "Each model's accuracy as more of the head is hidden")


def _attributes(page: Page, results: Results) -> None:
    page.heading("Each attribute, on whole faces")
    columns: dict[str, dict[str, list[str]]] = {}  # by the model, then by the attribute
    labels: Metrics = {}
    for name, result in results.items():
        labels |= result["labels"]
        columns[name] = {attribute: _cells(each) for attribute, each in headline(result)["attributes"].items()}
    header = ["attribute", "yes", "no", *(title for name in results for title in (name, *_TITLES[1:]))]
    rows = [
        [attribute, *counts.values(), *(cell for each in columns.values() for cell in each.get(attribute, ["–"] * 3))]
        for attribute, counts in labels.items()
    ]
    page.table(header, rows)
    for name, result in results.items():
        groups = result["groups"].items()
        if rows := [[title, each["photos"], *_cells(each), rounded(each[GUESSING])] for title, each in groups]:
            page.table([f"{name}, on the faces labelled", "photos", *_TITLES, GUESSING], rows)


def _mistakes(page: Page, measurements: dict[str, Measurement]) -> None:
    if any(measured.mistakes for measured in measurements.values()):
        page.heading("The worst errors")
    for name, measured in measurements.items():
        if measured.mistakes:
            page.paragraph(f"The surest answers of {name} that differ from the label. The label may be what is wrong.")
            page.gallery(
                (image, [photo.name, attribute, f"labelled {'no' if score >= 0.5 else 'yes'}, scored {score:.2f}"])
                for photo, attribute, score, image in measured.mistakes
            )


def _method(page: Page, evaluation: Metrics) -> None:
    page.heading("Method")
    for model in models_of(evaluation):
        training = model["training"]
        origin = f"trained on {training.get('dataset', 'unknown data')}"
        if added := training.get("added"):
            origin = f"with {', '.join(added)} added from {training['dataset']}"
        kind = f"the {model['architecture']} architecture, {origin}, on {model['runtime']}"
        if model["architecture"] == IMPORTED:
            kind = "an imported model, with its scores taken as they are. Only those near the middle are unreliable"
        page.paragraph(f"{model['model']}: {kind}.")
    split = "every split" if evaluation["split"] == ALL else f"the {evaluation['split']} split"
    sensing = "on" if evaluation["occlusion_sensing"] else "off"
    page.paragraph(f"The photos are from {split}, and occlusion sensing is {sensing}. {_METHOD}")


def report(evaluation: Metrics, groups: Sequence[Sequence[Measurement]]) -> str:
    """`groups` has the measurements by data set, then by model."""
    models = models_of(evaluation)
    page = Page(TITLE + ", ".join(model["model"] for model in models))
    for index, (summary, group) in enumerate(zip(evaluation["summaries"], groups, strict=True)):
        results = {model["model"]: model["results"][index] for model in models}
        measurements = dict(zip(results, group, strict=True))
        if len(groups) > 1:
            page.heading(f"On {group[0].dataset.name}", 1)
        page.paragraph(" ".join(summary["verdict"]), "verdict")
        for note in summary["notes"]:
            if note not in summary["verdict"]:
                page.paragraph(note, "note")
        _conditions(page, results, summary["side_by_side"], group[0])
        _curves(page, results, summary["side_by_side"])
        _attributes(page, results)
        _mistakes(page, measurements)
        paper.add_sections(page, results, measurements, with_pictures=index == 0)
    _method(page, evaluation)
    return page.html()
