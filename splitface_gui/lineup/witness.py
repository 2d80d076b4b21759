"""Models of a witness, which give the probability of each answer to a comparison."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from splitface_gui.lineup.attributes import LESS, MORE, NUM_ATTRIBUTES, SAME, SAME_THRESHOLD

# The assumed correlation between what a witness perceives and a rating that other people's answers have set.
_HUMAN_CORRELATION = 0.7


def _sum_logs_by_attribute(attributes: np.ndarray, probs: np.ndarray) -> np.ndarray:
    return (attributes == np.arange(NUM_ATTRIBUTES)[:, None]) @ np.log(probs)


@dataclass(frozen=True, eq=False)
class Witness:
    """An ordered probit model of the answers less, same and more. Distances are in the units of a rating."""

    same_threshold: float  # They answer "same" to a difference smaller than this.
    noise_std: float  # the noise in one comparison
    memory_std: float  # the error in their memory of the target, which is the same in every comparison
    lapse_rate: float  # the fraction of their answers that are random

    def correlations(self, answered: np.ndarray) -> np.ndarray:
        """The correlation between what they perceive and each rating, in the shape of `Ratings.answered`."""
        return np.ones(answered.shape)

    def probs(self, difference: np.ndarray, variance: np.ndarray | float = 0) -> np.ndarray:
        """The probabilities of less, same and more, on the first axis, for a difference of the given variance."""
        std = np.sqrt(self.noise_std**2 + variance)
        less = ndtr((-difference - self.same_threshold) / std)
        more = ndtr((difference - self.same_threshold) / std)
        return (1 - self.lapse_rate) * np.stack([less, 1 - less - more, more]) + self.lapse_rate / 3

    def log_likelihoods(
        self, grid: np.ndarray, means: np.ndarray, variances: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        """Return log P(an attribute's answers | the witness remembers the rating x), as (24, len(grid)).

        The other arrays have an entry for each answer. `means` and `variances` are of its reference's perceived rating.
        """
        probs = self.probs(grid - means[:, None], variances[:, None])
        return _sum_logs_by_attribute(attributes, probs[answers - LESS, np.arange(len(answers))])


@dataclass(frozen=True, eq=False)
class CrowdWitness(Witness):
    """A witness who agrees with the automatic ratings only as well as the crowd workers of LFW-MS4 did."""

    crowd_correlations: np.ndarray  # (24,)

    def correlations(self, answered: np.ndarray) -> np.ndarray:
        return np.maximum(self.crowd_correlations, _HUMAN_CORRELATION * answered)


@dataclass(frozen=True, eq=False)
class BinaryWitness(Witness):
    """A witness who perceives each attribute as present or absent, and so answers "same" to most comparisons.

    The probability that they perceive it as present is Φ((rating − threshold) / scale).
    """

    thresholds: np.ndarray  # (24,)
    scales: np.ndarray  # (24,)

    def log_likelihoods(
        self, grid: np.ndarray, means: np.ndarray, variances: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        in_target = ndtr((grid - self.thresholds[:, None]) / self.scales[:, None]).clip(1e-3, 1 - 1e-3)
        in_reference = ndtr((means - self.thresholds[attributes]) / self.scales[attributes])
        # The probability of each answer if the target has the attribute, and if they lack it.
        if_present = (answers == SAME) * in_reference + (answers == MORE) * (1 - in_reference)
        if_absent = (answers == SAME) * (1 - in_reference) + (answers == LESS) * in_reference
        probs = (1 - self.lapse_rate) * np.column_stack([if_present, if_absent]) + self.lapse_rate / 3
        present, absent = _sum_logs_by_attribute(attributes, probs).T
        return np.logaddexp(present[:, None] + np.log(in_target), absent[:, None] + np.log1p(-in_target))


def witness_models(crowd_correlations: np.ndarray, thresholds: np.ndarray, scales: np.ndarray) -> tuple[Witness, ...]:
    """The components of the search's mixture. The first is the default, and the others range from exact to careless."""
    return (
        CrowdWitness(
            SAME_THRESHOLD, noise_std=0.2, memory_std=0, lapse_rate=0.04, crowd_correlations=crowd_correlations
        ),
        Witness(SAME_THRESHOLD, noise_std=0.08, memory_std=0.05, lapse_rate=0.03),
        Witness(SAME_THRESHOLD, noise_std=0.12, memory_std=0.1, lapse_rate=0.16),
        Witness(SAME_THRESHOLD, noise_std=0.6, memory_std=0.5, lapse_rate=0.1),
        Witness(1.5, noise_std=0.8, memory_std=0.8, lapse_rate=0.05),
        BinaryWitness(1.5, noise_std=0.8, memory_std=0.1, lapse_rate=0.02, thresholds=thresholds, scales=scales),
    )
