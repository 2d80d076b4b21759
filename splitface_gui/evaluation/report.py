"""An evaluation as one HTML page: the verdict, each data set's figures and errors, then the paper's tables."""

from collections.abc import Sequence

from splitface_gui.datasets.splits import ALL, attribute_key
from splitface_gui.evaluation.figures import GUESSING, Figures
from splitface_gui.evaluation.maps import add_maps
from splitface_gui.evaluation.measure import CONDITIONS, WEBCAM, WHOLE, Measurement
from splitface_gui.evaluation.paper_tables import PaperTables, bounded, number, signed
from splitface_gui.evaluation.tables import models_of
from splitface_gui.evaluation.verdict import headline
from splitface_gui.export.page import Page
from splitface_gui.training.augmentation.webcam import DIM_WEBCAM

_IN_VIEW = {
    WHOLE: "whole face",
    "L12": "left half (L12)",
    "L34": "left three quarters (L34)",
    "R12": "right half (R12)",
    "R34": "right three quarters (R34)",
    "U12": "upper half (U12)",
    "U34": "upper three quarters (U34)",
    WEBCAM: "dim webcam",
}
_FIGURES = (
    "Figures are in percent, with the 95% interval in brackets: Wilson's, with a photo's answers not counted as "
    "independent. Balanced accuracy is the mean of the accuracies on yes and on no. AUC is the chance that a yes "
    "scores above a no. Guessing gives each attribute's commoner training value. A face that is not found counts as "
    "a guess, and a blank label is left out."
)
_WEBCAM = (
    f"The webcam condition blurs the photo (σ = {DIM_WEBCAM.blur:g} pixel), multiplies its levels by "
    f"{DIM_WEBCAM.gain:g}, adds noise (σ = {DIM_WEBCAM.noise:g} of 255) and saves it as JPEG of quality "
    f"{DIM_WEBCAM.quality}, all before the face is looked for."
)
_PROTOCOL = (
    "Tables and figures are numbered as in Mahbub, Sarkar and Chellappa's paper on SPLITFACE (2018). "
    "Our protocol differs from it. It tests on each data set's whole test split; we use the photos on disk, and "
    "split LFWA by person. It cuts partial faces at each face's own points, inside its face box; we hide fixed "
    "half-planes, which keep more hair and background, and take landmarks from the whole photo."
)
_TITLES = ("accuracy", "balanced", "AUC")


def _cells(figure: Figures) -> list[str]:
    return [bounded(figure), number(figure["balanced"], 1), number(figure["auc"], 1)]


def _summary(page: Page, summary: Figures) -> None:
    page.paragraph(" ".join(summary["verdict"]), "verdict")
    for note in summary["notes"]:
        if note not in summary["verdict"]:
            page.paragraph(note, "note")


def _side_by_side(page: Page, names: Sequence[str], results: Sequence[Figures], compared: Figures) -> None:
    page.heading("Side by side")
    page.paragraph("Accuracy on the same photos, and on the attributes that every model reads.")
    rows = [
        [_IN_VIEW[name], *map(bounded, figures), *(signed(figure["gain"]) for figure in figures[1:])]
        for name, figures in compared["conditions"].items()
    ]
    page.table(["in view", *names, *(f"{name} less {names[0]}" for name in names[1:])], rows)
    each = [{attribute_key(name): figure for name, figure in headline(one)["attributes"].items()} for one in results]
    rows = [[name, *(bounded(figures[attribute_key(name)]) for figures in each)] for name in compared["attributes"]]
    page.table(["attribute, on whole faces", *names], rows)


def _own_figures(page: Page, name: str, result: Figures, measurement: Measurement) -> None:
    page.heading(f"{name} on {result['dataset']}")
    rows = [
        [attribute, *result["labels"][attribute].values(), *_cells(figure)]
        for attribute, figure in headline(result)["attributes"].items()
    ]
    page.table(["attribute", "yes", "no", *_TITLES], rows)
    rows = [
        [_IN_VIEW[condition], *_cells(headline(result, condition)), number(figures["found"], 1)]
        for condition, figures in result["conditions"].items()
    ]
    guessing = result["conditions"][WHOLE]["committees"][GUESSING]
    page.table(["in view", *_TITLES, "faces found"], [*rows, [f"nothing ({GUESSING})", *_cells(guessing), "–"]])

    if measurement.mistakes:
        page.heading("The worst errors", 3)
        page.paragraph(
            "The surest answers that differ from the label, on faces as the model saw them. The label may be what is "
            "wrong. These are the data set's photos, so its terms apply to this page."
        )
        page.gallery(
            (image, [photo.name, attribute, f"labelled {'no' if score >= 0.5 else 'yes'}, scored {score:.2f}"])
            for photo, attribute, score, image in measurement.mistakes
        )

    page.heading("Reliable answers", 3)
    keys = ("reliable", "wrong_when_reliable", "wrong_when_unreliable")
    rows = [
        [_IN_VIEW[condition], *(number(result["conditions"][condition]["reliability"][key], 1) for key in keys)]
        for condition in CONDITIONS
    ]
    page.table(["in view", "marked reliable", "wrong, of those", "wrong, of the others"], rows)
    if groups := result["groups"]:
        page.heading("By the data set's labels for groups", 3)
        rows = [[title, each["photos"], *_cells(each), number(each[GUESSING])] for title, each in groups.items()]
        page.table(["group", "photos", *_TITLES, GUESSING], rows)


def _in_detail(page: Page, model: Figures, measurement: Measurement) -> None:
    tables = PaperTables(page, model)
    for result in model["results"]:
        page.heading(f"{model['model']} on {result['dataset']}, in detail")
        if tables.has_segments:
            tables.committees(result)
            tables.attributes(result)
            tables.predictors(result)
        tables.losses(result)
    tables.across(model["results"])
    if tables.has_segments:
        tables.ranking(measurement.classifier.model.attributes, measurement.classifier.calibration)


def _method(page: Page, evaluation: Figures) -> None:
    page.heading("Method")
    for model in models_of(evaluation):
        training = model["training"]
        origin = f"trained on {training.get('dataset', 'unknown data')}"
        if added := training.get("added"):
            origin = f"with {', '.join(added)} added from {training['dataset']}"
        page.paragraph(f"{model['model']}: the {model['architecture']} architecture, {origin}, on {model['runtime']}.")
    split = "every split" if evaluation["split"] == ALL else f"the {evaluation['split']} split"
    sensing = "on" if evaluation["occlusion_sensing"] else "off"
    for text in (f"The photos are from {split}, and occlusion sensing is {sensing}.", _FIGURES, _WEBCAM, _PROTOCOL):
        page.paragraph(text)


def report(evaluation: Figures, measurements: Sequence[Sequence[Measurement]]) -> str:
    """`measurements` are by data set, then by model."""
    models = models_of(evaluation)
    names = [model["model"] for model in models]
    page = Page(f"SplitFace: evaluation of {', '.join(names)}")
    for index, (summary, group) in enumerate(zip(evaluation["summaries"], measurements, strict=True)):
        results = [model["results"][index] for model in models]
        if index:
            page.heading(results[0]["dataset"])
        _summary(page, summary)
        if summary["side_by_side"]:
            _side_by_side(page, names, results, summary["side_by_side"])
        for name, result, measurement in zip(names, results, group, strict=True):
            _own_figures(page, name, result, measurement)
    for model, measurement in zip(models, measurements[0], strict=True):
        _in_detail(page, model, measurement)
        if measurement.examples:
            add_maps(page, measurement.examples)
    _method(page, evaluation)
    return page.html()
