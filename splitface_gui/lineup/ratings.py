"""Combining the automatic ratings with people's comparisons."""

from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, SAME, SAME_THRESHOLD
from splitface_gui.lineup.comparisons import Comparisons

# The scale of the ordered logit. It is small enough that one answer overturns any order that the model gave.
_SCALE = 0.11


class Ratings(NamedTuple):
    values: np.ndarray  # (people, 24), in standard deviations; NaN where there is none
    answered: np.ndarray  # (people, 24): true where people's answers contributed to the rating

    @classmethod
    def unanswered(cls, automatic: np.ndarray) -> "Ratings":
        return cls(automatic.copy(), np.zeros(automatic.shape, bool))

    def source(self, person: int, attribute: int) -> str:
        if self.answered[person, attribute]:
            return "answered"
        return "hidden" if np.isnan(self.values[person, attribute]) else "model-labelled"


def fit_ratings(automatic: np.ndarray, given: Comparisons) -> Ratings:
    """Find the MAP ratings under an ordered logit of the answers, with the prior N(automatic rating, 1).

    Inferred comparisons are left out: the fit already follows every chain, and they would count answers twice.
    """
    values, answered = Ratings.unanswered(automatic)
    for attribute in range(NUM_ATTRIBUTES):
        rows = given.known[:, attribute]
        people, pairs = np.unique(given.pairs[rows], return_inverse=True)
        if len(people):
            prior = np.nan_to_num(automatic[people, attribute])
            values[people, attribute] = _fit(prior, pairs.reshape(-1, 2), given.answers[rows, attribute])
            answered[people, attribute] = True
    return Ratings(values, answered)


def _fit(prior: np.ndarray, pairs: np.ndarray, answers: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize  # It is slow to import, and most galleries have no answers.

    # Each answer is a soft bound, high − low > margin; "same" gives two such bounds.
    both, signed = np.concatenate([pairs, pairs[:, ::-1]]), np.concatenate([answers, -answers])
    (high, low), margins = (
        both[signed >= SAME].T,
        np.where(signed[signed >= SAME] == SAME, -SAME_THRESHOLD, SAME_THRESHOLD),
    )

    def loss(ratings: np.ndarray) -> tuple[float, np.ndarray]:
        shortfalls = (margins - ratings[high] + ratings[low]) / _SCALE
        losses = np.logaddexp(0, shortfalls)
        pulls, moves = np.exp(shortfalls - losses) / _SCALE, ratings - prior
        gradient = moves + np.bincount(low, pulls, len(prior)) - np.bincount(high, pulls, len(prior))
        return losses.sum() + moves @ moves / 2, gradient

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
