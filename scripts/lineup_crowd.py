"""A simulated witness who agrees with the automatic ratings only as often as LFW-MS4's crowd does."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from splitface_gui.lineup.attributes import SAME_WITHIN, answers_to


def agreement(differences: np.ndarray, told: np.ndarray) -> np.ndarray:
    """(24,): of the answers of less or more, the share in the order of the ratings. Both arrays are (pairs, 24)."""
    counted = np.isin(told, (-1, 1)) & ~np.isnan(differences)
    return (counted & (np.sign(differences) == told)).sum(axis=0) / counted.sum(axis=0)


def correlations(differences: np.ndarray, told: np.ndarray) -> np.ndarray:
    """(24,): how closely a CrowdWitness must follow each rating, to agree on these pairs as often as the crowd."""

    def excess(correlation: float, gaps: np.ndarray, wanted: float) -> float:
        spread = np.sqrt(2 * (1 - correlation**2))
        right = ndtr((correlation * gaps - SAME_WITHIN) / spread).sum()
        wrong = ndtr((-correlation * gaps - SAME_WITHIN) / spread).sum()
        return right / (right + wrong) - wanted

    return np.array(
        [
            max(0, brentq(excess, -0.99, 0.99, (np.abs(column[~np.isnan(column)]), wanted)))
            for column, wanted in zip(differences.T, agreement(differences, told), strict=True)
        ]
    )


class CrowdWitness:
    """Sees in each face part of its rating, and for the rest something of their own, which stays the same."""

    def __init__(self, gallery: np.ndarray, seen: np.ndarray, follows: np.ndarray, seed: int) -> None:
        """`seen` has the ratings of another photo of the person sought."""
        faces = np.vstack([gallery, seen])
        own = np.random.default_rng(seed).normal(size=faces.shape)
        self._sees = follows * faces + np.sqrt(1 - follows**2) * own

    def answer(self, reference: int, attribute: int) -> int:
        return int(answers_to(self._sees[-1, attribute] - self._sees[reference, attribute]))
