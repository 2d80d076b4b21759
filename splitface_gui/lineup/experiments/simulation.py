"""Simulated annotators and witnesses, who answer from automatic ratings."""

from collections.abc import Callable

import numpy as np

from splitface_gui.lineup.attributes import answers_to
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.graph import missing_pairs
from splitface_gui.lineup.search import rank_of

REFERENCES = 10  # A witness who saw another photo compares the target with this many people.


def clue_table(references: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Turn (references, 24) answers into an array with a row for each clue."""
    rows, attributes = np.indices(answers.shape).reshape(2, -1)
    return np.column_stack([references[rows], attributes, answers.ravel()])


def _std(ratings: np.ndarray) -> np.ndarray:
    return np.ma.masked_invalid(ratings).std(axis=0).filled(1).clip(1e-6)


def simulated_comparisons(ratings: np.ndarray) -> Comparisons:
    """Answer the whole comparison graph as someone who perceives exactly these ratings."""
    pairs = np.array(missing_pairs(range(len(ratings)), []))
    first, second = ratings[pairs.T] / _std(ratings)
    return Comparisons(pairs, answers_to(first - second).astype(np.int8))


def other_photo_ranks(scores: Callable[[np.ndarray], np.ndarray], gallery: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Search for each person who has ratings in `seen`, which come from another photo, and return their ranks.

    The witness compares the target with random references, on all 24 attributes.
    """
    rng = np.random.default_rng(0)
    std = _std(gallery)
    ranks = []
    for target in np.flatnonzero(~np.isnan(seen).all(axis=1)).tolist():
        references = rng.permutation(np.delete(np.arange(len(gallery)), target))[:REFERENCES]
        answers = answers_to((seen[target] - gallery[references]) / std)
        ranks.append(rank_of(target, scores(clue_table(references, answers))))
    return np.array(ranks)
