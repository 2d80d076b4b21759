"""A Gaussian model of how ratings vary between people, and between two photos of one person."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES

_JITTER = 0.01  # Added to the diagonal, because some ratings are nearly collinear.
# The noise variance of a rating that is automatic, that people's answers have moved, and that is missing.
_NOISE = np.array([0, 0.3, 1e9])


class PredictedRatings(NamedTuple):
    """The distribution of each person's ratings in another photo of them."""

    means: np.ndarray  # (people, 24)
    variances: np.ndarray  # (people, 24)
    covariance: np.ndarray  # (24, 24), for a person with no missing rating


@dataclass(frozen=True, eq=False)
class RatingCovariance:
    same_photo: np.ndarray  # (24, 24): the covariance of the ratings of one photo
    other_photo: np.ndarray  # (24, 24): the cross-covariance between two photos of one person

    @classmethod
    def fit(cls, ratings: np.ndarray, pairs: np.ndarray) -> "RatingCovariance":
        """Each row of `pairs` indexes two photos of one person. Every pair must appear in both orders."""
        one, other = ratings[pairs[~np.isnan(ratings[pairs]).any(axis=(1, 2))].T]
        return cls(one.T @ one / len(one), one.T @ other / len(one))

    def predict(self, ratings: np.ndarray, answered: np.ndarray) -> PredictedRatings:
        """Condition the Gaussian on each person's ratings, where slopes = (same_photo + noise)⁻¹ other_photo."""
        states = np.where(np.isnan(ratings), 2, answered).astype(np.int8)  # indices into _NOISE
        # Most people have the same pattern of states, so each pattern is solved only once.
        patterns, pattern_of = np.unique(states.view(f"V{NUM_ATTRIBUTES}").ravel(), return_inverse=True)
        slopes = self._slopes(_NOISE[patterns.view(np.int8).reshape(-1, NUM_ATTRIBUTES)])
        variances = np.diag(self.same_photo) - (slopes * self.other_photo).sum(axis=1)
        means = np.einsum("na,nab->nb", np.nan_to_num(ratings), slopes[pattern_of])
        covariance = self.same_photo - self.other_photo @ self._slopes(np.zeros((1, NUM_ATTRIBUTES)))[0]
        return PredictedRatings(means, variances[pattern_of], covariance)

    def _slopes(self, noise: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.same_photo + (noise + _JITTER)[:, None] * np.eye(NUM_ATTRIBUTES), self.other_photo)
