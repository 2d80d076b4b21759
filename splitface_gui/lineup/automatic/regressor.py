"""Ridge regression from one photo's features to 24 ratings, in standard deviations of the training people.

A measurement of one photo mixes the person with their pose, expression and lighting. To remove those, the regression's
target is each attribute's definition as measured in *another* photo of the same person.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.automatic.definitions import DEFINITIONS, SATURATING

Features = Mapping[str, float]
_LIMIT = 4  # Features and ratings are clipped to this many standard deviations.
_RIDGE = 0.02


def _feature_matrix(photos: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    values = np.array([[features.get(name, np.nan) for name in names] for features in photos]).reshape(-1, len(names))
    return np.where(np.isin(names, SATURATING), np.tanh(values / 4), values)


def _definition_matrix(names: Sequence[str]) -> np.ndarray:
    return np.array([[DEFINITIONS[attribute].get(name, 0) for attribute in ATTRIBUTE_NAMES] for name in names])


@dataclass(frozen=True, eq=False)
class RatingRegressor:
    feature_names: np.ndarray
    mean: np.ndarray
    std: np.ndarray
    correlation: np.ndarray  # (features, features), with the ridge added to its diagonal
    weights: np.ndarray  # (features, 24)

    @classmethod
    def fit(cls, photos: Sequence[Features], pairs: np.ndarray) -> "RatingRegressor":
        """Each row of `pairs` indexes two photos of one person. Every pair must appear in both orders."""
        names = sorted({name for features in photos for name in features})
        values = _feature_matrix(photos, names)
        mean, std = np.nanmean(values[pairs[:, 0]], axis=0), np.nanstd(values[pairs[:, 0]], axis=0)
        one, other = np.nan_to_num((values - mean) / std).clip(-_LIMIT, _LIMIT)[pairs.T]
        correlation = one.T @ one / len(one) + _RIDGE * np.eye(len(names))
        weights = np.linalg.solve(correlation, one.T @ other @ _definition_matrix(names) / len(one))
        return cls(np.array(names), mean, std, correlation, weights / (one @ weights).std(axis=0))

    def predict(self, photos: Sequence[Features]) -> np.ndarray:
        """Return (photos, 24) ratings. A rating is NaN if a feature in its definition is missing."""
        names = self.feature_names.tolist()
        values = ((_feature_matrix(photos, names) - self.mean) / self.std).clip(-_LIMIT, _LIMIT)
        missing = np.isnan(values)
        for row in np.flatnonzero(missing.any(axis=1)):  # Impute missing features by their conditional mean.
            known = ~missing[row]
            coefficients = np.linalg.solve(self.correlation[np.ix_(known, known)], values[row, known])
            values[row, ~known] = self.correlation[np.ix_(~known, known)] @ coefficients
        undefined = missing @ (_definition_matrix(names) != 0)
        return np.where(undefined, np.nan, (values @ self.weights).clip(-_LIMIT, _LIMIT))
