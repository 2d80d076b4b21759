"""Comparisons: for each person, the chance that a witness who saw them would give these answers.

The witness holds an impression of each attribute, which scatters about the person's ratings as another photo's
would. An unstable attribute scatters widely, so answers about it count for little. Each attribute's answers are
integrated over the impression on a grid; a Gaussian copula then accounts for attributes that stray together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import COUNT
from splitface_gui.lineup.clues import COMPARED, Clues, known_about
from splitface_gui.lineup.ratings import Ratings
from splitface_gui.lineup.stability import Impressions, Stability
from splitface_gui.lineup.witness import Witness

GRID = np.linspace(-5, 5, 81)
_SPREADS = np.geomspace(0.2, 1.6, 16)
_TAILS = 6  # Student's degrees of freedom: spectacles come off, and beards are shaved
_MIN_PRECISION = 0.02
_EXPECTED = 0.9  # the chance, before any answer, that the witness is of the first kind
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


class Compared(NamedTuple):
    log_likelihoods: np.ndarray  # (people,)
    evidence: np.ndarray  # (people, 24): each attribute's log-likelihood, taken alone
    impressions: np.ndarray  # (people, 24): the witness's impression, if it was this person that they saw
    doubt: np.ndarray  # (24,): the variance left in it


class Listener:
    """For one kind of witness."""

    def __init__(self, witness: Witness, ratings: Ratings, expected: Impressions) -> None:
        follows = witness.follows(ratings.answered)
        usually = follows.mean(axis=0)
        levels = np.where(np.isnan(ratings.values), expected.means, ratings.values)
        self.witness = witness
        self.levels = follows * levels  # how the witness sees each portrait,
        self.level_doubts = 1 - follows**2  # and the variance of that
        # A rating that people set is what a layperson sees, whatever the other ratings would predict.
        self.means = follows * np.where(ratings.answered & (follows < 1), levels, expected.means)
        self.variances = follows**2 * expected.variances + self.level_doubts + witness.drift**2
        self.scatter = np.outer(usually, usually) * expected.scatter + np.diag(1 - usually**2 + witness.drift**2)
        self.stranger_variance = 1 + witness.drift**2
        stranger = np.exp(-(GRID**2) / (2 * self.stranger_variance))
        self.stranger = stranger / stranger.sum()
        spread = _places(np.log(self.variances) / 2, np.log(_SPREADS)).round()
        place = _places(self.means, GRID[:-1])
        self.cells = ((_ATTRIBUTES * len(_SPREADS) + spread) * len(GRID) + np.floor(place)).astype(int)
        self.fractions = place - np.floor(place)

    def hear(self, references: np.ndarray, attributes: np.ndarray, answers: np.ndarray) -> Compared:
        cells = references, attributes
        curves = self.witness.log_likelihoods(GRID, self.levels[cells], self.level_doubts[cells], attributes, answers)
        peaks = curves.max(axis=1, keepdims=True)
        curves = np.exp(curves - peaks)
        strangers = curves @ self.stranger
        curves /= strangers[:, None]

        asked = np.bincount(attributes, minlength=COUNT) > 0  # the rest count for exactly nothing, so ties stay ties
        table = np.zeros((COUNT, _KERNELS.shape[1]))
        table[asked] = np.log(curves[asked] @ _KERNELS)
        evidence = table.take(self.cells) * (1 - self.fractions) + table.take(self.cells + 1) * self.fractions

        # Each curve as one Gaussian measurement of the impression, by matching moments.
        mean = curves @ (self.stranger * GRID)
        square = curves @ (self.stranger * GRID**2)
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
        return Compared(total, evidence, self.means + errors @ gain, doubt)


class Listeners:
    """For a witness who may be of any of several kinds."""

    def __init__(self, ratings: Ratings, stability: Stability, witnesses: Sequence[Witness]) -> None:
        expected = stability.impressions(*ratings)
        self._listeners = [Listener(witness, ratings, expected) for witness in witnesses]
        self.expected = self._listeners[0]
        others = len(witnesses) - 1
        self._priors = np.log([_EXPECTED, *[(1 - _EXPECTED) / max(others, 1)] * others])

    def hear(self, clues: Clues, log_priors: np.ndarray) -> tuple[Compared, Witness]:
        """Also the kind that explains the answers best, given `log_priors` for the people. The evidence is theirs.

        The impressions are the expected kind's: questions are always chosen for someone like that.
        """
        references, attributes, answers = known_about(COMPARED, clues)
        heard = [each.hear(references, attributes, answers) for each in self._listeners[: None if len(answers) else 1]]
        totals = np.stack([each.log_likelihoods for each in heard]) + self._priors[: len(heard), None]
        best = int(np.logaddexp.reduce(totals + log_priors, axis=1).argmax())
        compared = heard[0]._replace(log_likelihoods=np.logaddexp.reduce(totals), evidence=heard[best].evidence)
        return compared, self._listeners[best].witness
