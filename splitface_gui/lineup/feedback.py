"""Relevance feedback: the witness says "not this one" or "more like this one" about a candidate."""

import numpy as np

from splitface_gui.lineup.clues import NO, PERSON, SIMILAR, Clues, answered_clues
from splitface_gui.lineup.elo import standardise_rows

_FALSE_REJECTION = 0.02  # the assumed probability that the witness rejects the target
_SIMILARITY_WEIGHT = 1.5


def feedback_log_likelihoods(appearances: np.ndarray, clues: Clues) -> np.ndarray:
    """Return a log-likelihood for each person. `appearances` has a feature vector for each.

    "More like this one" adds weight × Σ correlation(person, candidate) / √n, over the n candidates that were picked.
    The root is there because a witness picks faces for the same reasons each time.
    """
    people, _, answers = answered_clues(range(PERSON, PERSON + 1), clues)
    totals = np.zeros(len(appearances))
    totals[people[answers == NO]] = np.log(_FALSE_REJECTION)
    similar = np.unique(people[answers == SIMILAR])
    if len(similar):
        vectors = standardise_rows(appearances - appearances.mean(axis=0))
        totals += _SIMILARITY_WEIGHT * (vectors @ vectors[similar].T).sum(axis=1) / np.sqrt(len(similar))
    return totals
