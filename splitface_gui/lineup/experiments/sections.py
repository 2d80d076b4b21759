"""The charts and portraits in a report, each with its title and caption."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from splitface_gui.drawing.charts import bar_chart, box_chart, grid_chart, line_chart
from splitface_gui.lineup.attributes import ATTRIBUTES
from splitface_gui.lineup.experiments.attribute_analysis import correlations, entropy, five_numbers
from splitface_gui.lineup.experiments.protocol import THRESHOLDS, cmc, compression
from splitface_gui.lineup.experiments.results import Results
from splitface_gui.lineup.experiments.simulation import REFERENCES
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.portrait import decode_portrait

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Chart = tuple[str, str, "Figure"]  # a title, a caption and the chart itself


def _cmc_chart(ranks: dict[str, np.ndarray], people: int) -> "Figure":
    xs = np.arange(1, min(people, 100) + 1)
    return line_chart({name: (xs, 100 * cmc(each, people)[xs - 1]) for name, each in ranks.items()}, "Rank", "Found, %")


def retrieval_charts(results: Results) -> Iterator[Chart]:
    people, c_values = len(results.names), list(results.ranks)

    def against_c(label: str, values: list[float]) -> "Figure":
        return line_chart({"Elo": (c_values, values)}, "Comparisons, c", label)

    caption = (
        "How often c comparisons find the person by each rank, in six-fold cross-validation. The probe and the"
        " gallery come from answers about the same photo, which flatters the result."
    )
    yield "Identification", caption, _cmc_chart({f"c = {c}": results.ranks[c] for c in c_values[-3:]}, people)
    if results.other_photo:
        caption = (
            f"A harder test, which is always simulated. Each of {len(results.other_photo['elo'])} witnesses answers"
            f" from the model-labelled ratings of a second photo, which the gallery lacks. Here c = {REFERENCES}."
        )
        yield "Another photo", caption, _cmc_chart(results.other_photo, results.gallery_size)
    chart = against_c("Mean rank", [ranks.mean() for ranks in results.ranks.values()])
    yield "Mean rank", "The person's place in the list, on average.", chart
    chart = against_c("Share of the gallery, %", [100 * compression(ranks, people) for ranks in results.ranks.values()])
    yield "Search compression", "How much of the gallery holds the person 99 times in 100.", chart

    c = max(value for value in c_values if value <= REFERENCES)
    errors = results.errors[c]
    rates = {"False accepts": errors.false_accepts, "False rejects": errors.false_rejects}
    chart = line_chart({name: (THRESHOLDS, 100 * ys) for name, ys in rates.items()}, "Distance accepted", "Errors, %")
    yield "Verification errors", f"Are two descriptions, of {c} comparisons each, of the same person?", chart
    curves = {f"c = {n}": (100 * far, 100 - 100 * frr) for n, (far, frr) in list(results.errors.items())[-3:]}
    chart = line_chart(curves, "False accepts, %", "True accepts, %")
    yield "ROC", f"The area under the curve is {errors.area_under_roc:.1%} at c = {c}.", chart
    chart = against_c("Equal error rate, %", [100 * each.equal_error_rate for each in results.errors.values()])
    yield "Equal error rate", "The error at the distance where false accepts equal false rejects.", chart


def attribute_charts(results: Results, attributes: list[int]) -> Iterator[Chart]:
    titles = [ATTRIBUTES[attribute].title for attribute in attributes]

    def ranked(values: np.ndarray, label: str) -> "Figure":
        order = np.argsort(-values[attributes], kind="stable")
        return bar_chart([titles[row] for row in order], {label: values[attributes][order]}, label)

    chart = ranked(entropy(results.ratings), "Normalised entropy")
    yield "Entropy", "How well each attribute tells people apart.", chart
    caption = (
        "How well ratings from two groups of annotators agree, or from two halves of the comparisons if there is"
        " only one annotator. An attribute with too few answers has no bar."
    )
    yield "Semantic stability", caption, ranked(results.stability, "Pearson's r")
    chart = grid_chart(titles, titles, correlations(results.ratings[:, attributes]))
    yield "Correlations", "Pearson's r between the attributes' ratings. Blue is positive and orange negative.", chart
    chart = box_chart(titles, five_numbers(results.ratings)[attributes], "Normalised rating")
    yield "Box plots", "The minimum, quartiles and maximum of each attribute's ratings.", chart


def extremes(results: Results, gallery: Gallery, attributes: list[int]) -> Iterator[tuple[str, np.ndarray]]:
    """Yield a caption and a picture of the lowest and the highest rated person, for each attribute that varies."""
    for attribute in attributes:
        words, ratings = ATTRIBUTES[attribute], results.ratings[:, attribute]
        low, high = ratings.argmin(), ratings.argmax()
        if low != high:
            picture = np.hstack([decode_portrait(gallery.portrait(results.ids[person]), 2) for person in (low, high)])
            yield f"{words.title}: {words.less} ({results.names[low]}), {words.more} ({results.names[high]})", picture
