"""The default search: for each person, the chance that a witness who saw them would give these answers.

The witness holds an impression of each attribute, which scatters about the person's ratings as another photo's
would. An unstable attribute scatters widely, so answers about it count for little. Each attribute's answers are
integrated over the impression on a grid; a Gaussian copula then accounts for attributes that stray together.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splitface_gui.lineup.attributes import COUNT, UNKNOWN
from splitface_gui.lineup.ratings import Ratings
from splitface_gui.lineup.stability import Stability
from splitface_gui.lineup.witness import Clue, Witness

GRID = np.linspace(-5, 5, 81)
_SPREADS = np.geomspace(0.2, 1.6, 16)
_TAILS = 6  # Student's degrees of freedom: spectacles come off, and beards are shaved
_MIN_PRECISION = 0.02
_ATTRIBUTES = np.arange(COUNT)


def _kernels() -> np.ndarray:
    """(impression, spread × expected impression): Student's t, with the variance of each spread."""
    distance = (GRID[:, None, None] - GRID) / _SPREADS[:, None]
    density = (1 + distance**2 / (_TAILS - 2)) ** (-(_TAILS + 1) / 2)
    return (density / density.sum(axis=0)).reshape(len(GRID), -1)


_KERNELS = _kernels()


def _places(values: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Fractional indices into evenly spaced steps."""
    return ((values - steps[0]) / (steps[1] - steps[0])).clip(0, len(steps) - 1)


@dataclass(frozen=True, eq=False)
class Belief:
    """What the answers so far say."""

    chances: np.ndarray  # (people,): they sum to one
    evidence: np.ndarray  # (people, 24): each attribute's log-likelihood, against a stranger's
    witness: Witness  # the kind that explains the answers best
    impressions: np.ndarray  # (people, 24): the witness's impression, if it was this person that they saw
    doubt: np.ndarray  # (24,): the variance left in it


class _Listener:
    """The search for one kind of witness."""

    def __init__(self, witness: Witness, means: np.ndarray, variances: np.ndarray, scatter: np.ndarray) -> None:
        self.witness, self.means = witness, means
        self.variances = variances + witness.drift**2
        self.scatter = scatter + witness.drift**2 * np.eye(COUNT)
        self.stranger_variance = 1 + witness.drift**2
        stranger = np.exp(-(GRID**2) / (2 * self.stranger_variance))
        self.stranger = stranger / stranger.sum()
        spread = _places(np.log(self.variances) / 2, np.log(_SPREADS)).round()
        place = _places(means, GRID[:-1])
        self.cells = ((_ATTRIBUTES * len(_SPREADS) + spread) * len(GRID) + np.floor(place)).astype(int)
        self.fractions = place - np.floor(place)

    def hear(self, levels: np.ndarray, attributes: np.ndarray, answers: np.ndarray) -> tuple[np.ndarray, Belief]:
        """Each person's log-likelihood, for answers about references rated at `levels`."""
        curves = self.witness.log_likelihoods(GRID, levels, attributes, answers)
        peaks = curves.max(axis=1, keepdims=True)
        curves = np.exp(curves - peaks)
        strangers = curves @ self.stranger
        curves /= strangers[:, None]

        asked = np.bincount(attributes, minlength=COUNT) > 0  # the rest count for exactly nothing, so ties stay ties
        table = (asked[:, None] * np.log(curves @ _KERNELS)).ravel()
        evidence = table[self.cells] * (1 - self.fractions) + table[self.cells + 1] * self.fractions

        # Each curve as one Gaussian measurement of the impression, by matching moments.
        mean, square = curves @ (self.stranger * GRID), curves @ (self.stranger * GRID**2)
        variance = np.maximum(square - mean**2, 1e-3)
        noise = 1 / np.maximum(1 / variance - 1 / self.stranger_variance, _MIN_PRECISION)
        noise[~asked] = 1e9
        errors = mean * (1 + noise / self.stranger_variance) - self.means
        joint = self.scatter + np.diag(noise)
        scale = np.sqrt(np.diag(joint))
        correlation = joint / np.outer(scale, scale)
        inverse = np.linalg.inv(correlation)
        scores = asked * errors / np.sqrt(self.variances + noise)
        scores = np.sign(scores) * np.sqrt((_TAILS + 1) * np.log1p(scores**2 / (_TAILS + 1)))  # as Student's t would
        copula = -(((scores @ (inverse - np.eye(COUNT))) * scores).sum(axis=1) + np.linalg.slogdet(correlation)[1]) / 2

        total = evidence.sum(axis=1) + copula + peaks.sum() + np.log(strangers).sum()
        gain = (inverse / np.outer(scale, scale)) @ self.scatter
        doubt = np.diag(self.scatter - self.scatter @ gain)
        return total, Belief(_normalised(total), evidence, self.witness, self.means + errors @ gain, doubt)


def _normalised(log_likelihoods: np.ndarray) -> np.ndarray:
    weights = np.exp(log_likelihoods - log_likelihoods.max())
    return weights / weights.sum()


class LikelihoodSearch:
    def __init__(self, ratings: Ratings, stability: Stability, witnesses: Sequence[Witness]) -> None:
        self.ratings = ratings
        means, variances = stability.impressions(*ratings)
        self._levels = np.where(np.isnan(ratings.values), means, ratings.values)
        self._listeners = [_Listener(witness, means, variances, stability.scatter()) for witness in witnesses]

    def believe(self, clues: Sequence[Clue] | np.ndarray) -> Belief:
        table = np.array(clues, int).reshape(-1, 3)
        references, attributes, answers = table[table[:, 2] != UNKNOWN].T
        levels = self._levels[references, attributes]
        totals, beliefs = zip(*(each.hear(levels, attributes, answers) for each in self._listeners), strict=True)
        chances = _normalised(np.stack(totals))
        best = beliefs[chances.sum(axis=1).argmax()]
        return Belief(chances.sum(axis=0), best.evidence, best.witness, best.impressions, best.doubt)

    def scores(self, clues: Sequence[Clue] | np.ndarray) -> np.ndarray:
        """Each person's chance of being the one, given that it is someone in the gallery."""
        return self.believe(clues).chances
