"""Witnesses: what they say, and how likely they are to say it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from splitface_gui.lineup.attributes import COUNT, LESS, MORE, SAME, SAME_WITHIN


class Clue(NamedTuple):
    """The person sought has LESS, the SAME or MORE of an attribute than a reference person, or it is UNKNOWN."""

    reference: int
    attribute: int
    answer: int


def _by_attribute(attributes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The log of the product of each attribute's rows."""
    return (attributes == np.arange(COUNT)[:, None]) @ np.log(chances)


@dataclass(frozen=True, eq=False)
class Witness:
    """A kind of witness. The first three are in standard deviations of a rating."""

    same_within: float
    blur: float  # the noise in one comparison
    drift: float  # how far their impression of the person strays from the model's, beyond another photo's
    slips: float  # the share of answers given at random

    def chances(self, difference: np.ndarray, doubt: np.ndarray | float = 0) -> np.ndarray:
        """(3, ...): the chance of less, same and more, for a difference with a variance of `doubt`."""
        spread = np.sqrt(self.blur**2 + doubt)
        less, more = ndtr((-difference - self.same_within) / spread), ndtr((difference - self.same_within) / spread)
        return (1 - self.slips) * np.stack([less, 1 - less - more, more]) + self.slips / 3

    def log_likelihoods(
        self, grid: np.ndarray, levels: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        """(24, grid): of answers about references rated at `levels`, for each impression of the person."""
        return _by_attribute(attributes, self.chances(grid - levels[:, None])[answers - LESS, np.arange(len(answers))])


@dataclass(frozen=True, eq=False)
class Sorter(Witness):
    """A witness who sees only whether a face has a thing or not, and so calls most people the same.

    Questions are chosen for them as for a witness with a wide "same", which `chances` describes.
    """

    thresholds: np.ndarray  # (24,): the rating at which they see it in half of all faces
    spreads: np.ndarray  # (24,): how gradually that changes

    def log_likelihoods(
        self, grid: np.ndarray, levels: np.ndarray, attributes: np.ndarray, answers: np.ndarray
    ) -> np.ndarray:
        person = ndtr((grid - self.thresholds[:, None]) / self.spreads[:, None]).clip(1e-3, 1 - 1e-3)
        reference = ndtr((levels - self.thresholds[attributes]) / self.spreads[attributes])
        if_has = (answers == SAME) * reference + (answers == MORE) * (1 - reference)
        if_not = (answers == SAME) * (1 - reference) + (answers == LESS) * reference
        has, has_not = _by_attribute(
            attributes, (1 - self.slips) * np.column_stack([if_has, if_not]) + self.slips / 3
        ).T
        return np.logaddexp(has[:, None] + np.log(person), has_not[:, None] + np.log1p(-person))


def kinds_of_witness(thresholds: np.ndarray, spreads: np.ndarray) -> tuple[Witness, ...]:
    """The search averages over these, each by how well it explains the answers.

    So a witness who contradicts themselves, or calls most things the same, is trusted less on everything.
    """
    return (
        Witness(SAME_WITHIN, blur=0.08, drift=0.05, slips=0.03),
        Witness(SAME_WITHIN, blur=0.12, drift=0.1, slips=0.16),
        Witness(SAME_WITHIN, blur=0.6, drift=0.5, slips=0.1),
        Witness(1.5, blur=0.8, drift=0.8, slips=0.05),
        Sorter(1.5, blur=0.8, drift=0.1, slips=0.02, thresholds=thresholds, spreads=spreads),
    )
