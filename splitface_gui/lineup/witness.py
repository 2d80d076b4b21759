"""Kinds of witness, and how likely each is to give an answer to a comparison."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from splitface_gui.lineup.attributes import COUNT, LESS, MORE, SAME, SAME_WITHIN

_BETWEEN_PEOPLE = 0.7  # assumed: how well a witness follows a rating that other people's answers have set


def _by_attribute(attributes: np.ndarray, probs: np.ndarray) -> np.ndarray:
    """The log of the product of each attribute's rows."""
    return (attributes == np.arange(COUNT)[:, None]) @ np.log(probs)


@dataclass(frozen=True, eq=False)
class Witness:
    """A kind of witness. The first three are in standard deviations of a rating."""

    same_within: float
    blur: float  # the noise in one comparison
    drift: float  # how far their impression of the person strays from the model's, beyond another photo's
    slips: float  # the share of answers given at random

    def follows(self, answered: np.ndarray) -> np.ndarray:
        """(people, 24): the correlation of what they see with each rating, which people may have `answered`."""
        return np.ones(answered.shape)

    def probs(self, difference: np.ndarray, doubt: np.ndarray | float = 0) -> np.ndarray:
        """(3, ...): the chance of less, same and more, for a difference with a variance of `doubt`."""
        spread = np.sqrt(self.blur**2 + doubt)
        less, more = ndtr((-difference - self.same_within) / spread), ndtr((difference - self.same_within) / spread)
        return (1 - self.slips) * np.stack([less, 1 - less - more, more]) + self.slips / 3

    def log_likelihoods(
        self, grid: np.ndarray, levels: np.ndarray, doubts: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        """(24, grid), for each impression of the person: of answers about references seen at `levels`.

        `doubts` are the variances of those levels.
        """
        probs = self.probs(grid - levels[:, None], doubts[:, None])
        return _by_attribute(attributes, probs[answers - LESS, np.arange(len(answers))])


@dataclass(frozen=True, eq=False)
class Layperson(Witness):
    """A witness who agrees with the automatic ratings only as far as a real crowd did."""

    correlations: np.ndarray  # (24,)

    def follows(self, answered: np.ndarray) -> np.ndarray:
        return np.maximum(self.correlations, _BETWEEN_PEOPLE * answered)


@dataclass(frozen=True, eq=False)
class Sorter(Witness):
    """A witness who sees only whether a face has a thing or not, and so calls most people the same.

    Questions are chosen for them as for a witness with a wide "same", which `probs` describes.
    """

    thresholds: np.ndarray  # (24,): the rating at which they see it in half of all faces
    spreads: np.ndarray  # (24,): how gradually that changes

    def log_likelihoods(
        self, grid: np.ndarray, levels: np.ndarray, doubts: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        person = ndtr((grid - self.thresholds[:, None]) / self.spreads[:, None]).clip(1e-3, 1 - 1e-3)
        reference = ndtr((levels - self.thresholds[attributes]) / self.spreads[attributes])
        if_has = (answers == SAME) * reference + (answers == MORE) * (1 - reference)
        if_not = (answers == SAME) * (1 - reference) + (answers == LESS) * reference
        has, has_not = _by_attribute(
            attributes, (1 - self.slips) * np.column_stack([if_has, if_not]) + self.slips / 3
        ).T
        return np.logaddexp(has[:, None] + np.log(person), has_not[:, None] + np.log1p(-person))


def kinds_of_witness(correlations: np.ndarray, thresholds: np.ndarray, spreads: np.ndarray) -> tuple[Witness, ...]:
    """The search averages over these, each by how well it explains the answers. It expects the first.

    So a witness who contradicts themselves, or calls most things the same, is trusted less on everything.
    """
    return (
        Layperson(SAME_WITHIN, blur=0.2, drift=0, slips=0.04, correlations=correlations),
        Witness(SAME_WITHIN, blur=0.08, drift=0.05, slips=0.03),
        Witness(SAME_WITHIN, blur=0.12, drift=0.1, slips=0.16),
        Witness(SAME_WITHIN, blur=0.6, drift=0.5, slips=0.1),
        Witness(1.5, blur=0.8, drift=0.8, slips=0.05),
        Sorter(1.5, blur=0.8, drift=0.1, slips=0.02, thresholds=thresholds, spreads=spreads),
    )
