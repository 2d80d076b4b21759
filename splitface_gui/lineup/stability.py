"""How ratings vary between people, and between two photos of one person."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import COUNT

_JITTER = 0.01  # keeps nearly collinear ratings from amplifying each other's noise
_ANSWERED = 0.3  # the variance by which people's answers move a rating away from the model's


class Impressions(NamedTuple):
    """How each person would be rated on another day."""

    means: np.ndarray  # (people, 24)
    variances: np.ndarray  # (people, 24)
    scatter: np.ndarray  # (24, 24): the covariance, for a person with all their ratings


@dataclass(frozen=True, eq=False)
class Stability:
    same_photo: np.ndarray  # (24, 24): the covariance of ratings
    other_photo: np.ndarray  # (24, 24): their covariance with the ratings of another photo of the person

    @classmethod
    def fit(cls, ratings: np.ndarray, pairs: np.ndarray) -> "Stability":
        """`pairs` indexes two photos of one person in each row, and holds every pair in both orders."""
        one, other = ratings[pairs[~np.isnan(ratings[pairs]).any(axis=(1, 2))].T]
        return cls(one.T @ one / len(one), one.T @ other / len(one))

    def impressions(self, ratings: np.ndarray, answered: np.ndarray) -> Impressions:
        states = np.where(np.isnan(ratings), 2, answered).astype(np.int8)
        kinds, kind_of = np.unique(states.view(f"V{COUNT}").ravel(), return_inverse=True)
        # A missing rating is one with boundless noise.
        noise = np.array([0, _ANSWERED, 1e9])[kinds.view(np.int8).reshape(-1, COUNT)]
        slopes = self._slopes(noise)
        variance = np.diag(self.same_photo) - (slopes * self.other_photo).sum(axis=1)
        means = np.einsum("na,nab->nb", np.nan_to_num(ratings), slopes[kind_of])
        scatter = self.same_photo - self.other_photo @ self._slopes(np.zeros((1, COUNT)))[0]
        return Impressions(means, variance[kind_of], scatter)

    def _slopes(self, noise: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.same_photo + (noise + _JITTER)[:, None] * np.eye(COUNT), self.other_photo)
