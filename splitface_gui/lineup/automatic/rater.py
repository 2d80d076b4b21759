"""From one photo's cues to 24 ratings, in standard deviations of the people that it was fitted on.

One photo's measurement is the person plus the moment: pose, expression and light. So each rating is a ridge
regression from all the cues of one photo to the attribute's definition in *another* photo of the same person.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from splitface_gui.lineup.attributes import NAMES
from splitface_gui.lineup.automatic.definitions import DEFINITIONS, YES_OR_NO

Cues = Mapping[str, float]
LIMIT = 4  # standard deviations; a cue or a rating beyond it is a failed measurement
_RIDGE = 0.02
_SATURATION = 4


def _table(photos: Sequence[Cues], names: Sequence[str]) -> np.ndarray:
    values = np.array([[cues.get(name, np.nan) for name in names] for cues in photos]).reshape(-1, len(names))
    return np.where(np.isin(names, YES_OR_NO), np.tanh(values / _SATURATION), values)


def _definitions(names: Sequence[str]) -> np.ndarray:
    return np.array([[DEFINITIONS[attribute].get(name, 0) for attribute in NAMES] for name in names])


@dataclass(frozen=True, eq=False)
class Rater:
    cues: np.ndarray  # their names
    mean: np.ndarray
    deviation: np.ndarray
    correlation: np.ndarray  # (cues, cues), with the ridge on its diagonal
    weights: np.ndarray  # (cues, 24)

    @classmethod
    def fit(cls, photos: Sequence[Cues], pairs: np.ndarray) -> "Rater":
        """`pairs` indexes two photos of one person in each row, and holds every pair in both orders."""
        names = sorted({name for cues in photos for name in cues})
        values = _table(photos, names)
        mean, deviation = np.nanmean(values[pairs[:, 0]], axis=0), np.nanstd(values[pairs[:, 0]], axis=0)
        one, other = np.nan_to_num((values - mean) / deviation).clip(-LIMIT, LIMIT)[pairs.T]
        correlation = one.T @ one / len(one) + _RIDGE * np.eye(len(names))
        weights = np.linalg.solve(correlation, one.T @ other @ _definitions(names) / len(one))
        return cls(np.array(names), mean, deviation, correlation, weights / (one @ weights).std(axis=0))

    def rate(self, photos: Sequence[Cues]) -> np.ndarray:
        """(photos, 24), with NaN for an attribute when a cue that defines it is hidden."""
        names = self.cues.tolist()
        values = ((_table(photos, names) - self.mean) / self.deviation).clip(-LIMIT, LIMIT)
        hidden = np.isnan(values)
        for row in np.flatnonzero(hidden.any(axis=1)):  # a hidden cue takes the value that the others predict
            seen = ~hidden[row]
            shares = np.linalg.solve(self.correlation[np.ix_(seen, seen)], values[row, seen])
            values[row, ~seen] = self.correlation[np.ix_(~seen, seen)] @ shares
        return np.where(hidden @ (_definitions(names) != 0), np.nan, (values @ self.weights).clip(-LIMIT, LIMIT))
