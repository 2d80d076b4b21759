"""What the results look like, in terms that both the report and the window can draw."""

from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import ATTRIBUTES
from splitface_gui.lineup.experiments import attribute_analysis
from splitface_gui.lineup.experiments.protocol import THRESHOLDS, cmc, compression
from splitface_gui.lineup.experiments.results import Results
from splitface_gui.lineup.experiments.simulation import REFERENCES

_RANKS_DRAWN = 100


class Lines(NamedTuple):
    series: dict[str, tuple[np.ndarray, np.ndarray]]
    x_label: str
    y_label: str


class BarFigure(NamedTuple):
    names: list[str]
    values: np.ndarray
    label: str


class Boxes(NamedTuple):
    names: list[str]
    values: np.ndarray  # (names, 5): the least, the quartiles and the greatest
    label: str


class GridFigure(NamedTuple):
    names: list[str]
    values: np.ndarray  # from -1 to 1


class End(NamedTuple):
    attribute: str
    word: str
    name: str
    id: int


class Extremes(NamedTuple):
    rows: list[list[End]]  # for each attribute, its two ends


class Figure(NamedTuple):
    title: str
    caption: str
    drawing: Lines | BarFigure | Boxes | GridFigure | Extremes


def shortfall(missing: int) -> str:
    return f"To run on people's comparisons, the experiments need at least {missing:,} more."


def basis(results: Results) -> str:
    """Where the comparisons came from, which decides what the figures mean."""
    counts = (
        f"{len(results.names):,} people, {results.given:,} comparisons and {results.inferred:,} inferred;"
        f" K = {results.k}."
    )
    if results.simulated:
        more = f" {shortfall(results.missing)}" if results.missing else ""
        return f"Simulated: the comparisons come from model-labelled ratings, not from people. {counts}{more}"
    return f"From people's answers: {counts}"


def _curves(ranks: dict[str, np.ndarray], people: int) -> Lines:
    places = np.arange(1, min(people, _RANKS_DRAWN) + 1)
    return Lines(
        {name: (places, 100 * cmc(each, people)[: len(places)]) for name, each in ranks.items()}, "Rank", "Found, %"
    )


def _retrieval(results: Results) -> list[Figure]:
    people, values = len(results.names), list(results.ranks)
    ranks, errors, largest = results.ranks.values(), results.errors.values(), values[-3:]
    c = max(value for value in values if value <= REFERENCES)
    at_c = results.errors[c]

    def against_c(label: str, numbers: list[float]) -> Lines:
        return Lines({"Elo": (np.array(values), np.array(numbers))}, "Comparisons, c", label)

    roc = {
        f"c = {each}": (100 * results.errors[each].false_accepts, 100 - 100 * results.errors[each].false_rejects)
        for each in largest
    }
    rates = {
        "False accepts": (THRESHOLDS, 100 * at_c.false_accepts),
        "False rejects": (THRESHOLDS, 100 * at_c.false_rejects),
    }
    figures = [
        Figure(
            "Identification",
            "How often c comparisons find the person by each rank, in six-fold cross-validation. The probe and the"
            " gallery come from answers about the same photo, which flatters the result.",
            _curves({f"c = {each}": results.ranks[each] for each in largest}, people),
        ),
        Figure(
            "Mean rank",
            "The person's place in the list, on average.",
            against_c("Mean rank", [each.mean() for each in ranks]),
        ),
        Figure(
            "Search compression",
            "How much of the gallery holds the person 99 times in 100.",
            against_c("Share of the gallery, %", [100 * compression(each, people) for each in ranks]),
        ),
        Figure(
            "Verification errors",
            f"Are two descriptions, of {c} comparisons each, of one person?"
            f" The equal error rate is {at_c.equal_error_rate:.1%}.",
            Lines(rates, "Pearson distance accepted", "Errors, %"),
        ),
        Figure(
            "ROC",
            f"The area under the curve is {at_c.area_under_roc:.1%} at c = {c}.",
            Lines(roc, "False accepts, %", "True accepts, %"),
        ),
        Figure(
            "Equal error rate",
            "The error at the distance where false accepts equal false rejects.",
            against_c("Equal error rate, %", [100 * each.equal_error_rate for each in errors]),
        ),
    ]
    if results.other_photo:
        caption = (
            f"The harder test, always simulated: each of {len(results.other_photo['elo'])} witnesses answers from the"
            f" model-labelled ratings of a person's second photo, and the gallery has only first photos."
            f" c = {REFERENCES}."
        )
        curves = _curves({name.capitalize(): each for name, each in results.other_photo.items()}, results.gallery_size)
        figures.insert(1, Figure("Another photo", caption, curves))
    return figures


def _attributes(results: Results, attributes: list[int]) -> list[Figure]:
    ratings, titles = results.ratings, [ATTRIBUTES[attribute].title for attribute in attributes]

    def ranked(values: np.ndarray, label: str) -> BarFigure:
        order = np.argsort(-values[attributes], kind="stable")
        return BarFigure([titles[place] for place in order], values[attributes][order], label)

    def ends(attribute: int) -> list[End]:
        column, words = ratings[:, attribute], ATTRIBUTES[attribute]
        both = (words.less, column.argmin()), (words.more, column.argmax())
        return [End(words.title, word, results.names[person], int(results.ids[person])) for word, person in both]

    return [
        Figure(
            "Entropy",
            "How well each attribute tells people apart.",
            ranked(attribute_analysis.entropy(ratings), "Normalised entropy"),
        ),
        Figure(
            "Semantic stability",
            "How well ratings from two groups of annotators agree, or from two halves of the comparisons if there is"
            " only one. An attribute with too few answers has no bar.",
            ranked(results.stability, "Pearson's r"),
        ),
        Figure(
            "Correlations",
            "Pearson's r between the attributes' ratings. It is positive where blue.",
            GridFigure(titles, attribute_analysis.correlations(ratings[:, attributes])),
        ),
        Figure(
            "Box plots",
            "Each attribute's ratings: the least, the quartiles and the greatest.",
            Boxes(titles, attribute_analysis.boxes(ratings)[attributes], "Normalised rating"),
        ),
        Figure(
            "Extremes",
            "Who is rated lowest and highest. These are impressions of one photo, not facts about a person.",
            Extremes([ends(attribute) for attribute in attributes if np.ptp(ratings[:, attribute]) > 0]),
        ),
    ]


def figures(results: Results, attributes: list[int]) -> list[Figure]:
    """Those about single attributes show only the given ones."""
    return _retrieval(results) + _attributes(results, attributes)
