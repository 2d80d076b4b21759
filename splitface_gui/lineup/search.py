"""Searching a gallery by description, with either method."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, ndtr, softmax

from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.clues import COMPARED, DESCRIBED, PERSON, Clues, known_about
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.likelihood import Compared, Listeners
from splitface_gui.lineup.ratings import Ratings, combined
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.traits import Described
from splitface_gui.lineup.verdicts import Verdicts
from splitface_gui.lineup.witness import Witness, kinds_of_witness

# Comparisons partly repeat a description: "more masculine" after "a beard". After so many words, they count so much.
_WORDS = (0, 8)
_FRESH = (1, 0.6)


@dataclass(frozen=True, eq=False)
class Belief:
    """What the answers so far say."""

    probs: np.ndarray  # (people,): they sum to one
    compared: Compared
    described: Described
    fresh: float  # the weight of the comparisons
    witness: Witness  # the kind that explains the comparisons best

    @functools.cached_property
    def evidence(self) -> np.ndarray:
        """(people, 64): each topic's log-likelihood, taken alone, against the gallery's average."""
        evidence = np.column_stack([self.fresh * self.compared.evidence, self.described.evidence])
        return evidence - logsumexp(evidence, axis=0, b=1 / len(evidence))


class LikelihoodSearch:
    """The default. Comparisons, plain words and verdicts each give every person a likelihood, and these multiply."""

    def __init__(
        self,
        automatic: np.ndarray,
        given: Comparisons | None = None,
        traits: np.ndarray | None = None,
        clarity: np.ndarray | None = None,
    ) -> None:
        """The arrays are a Roster's, and hold one person or more."""
        fitted = shipped()
        self.ratings = combined(automatic, given) if given else Ratings.unanswered(automatic)
        self.clarity = 1.0 * ~np.isnan(automatic) if clarity is None else clarity
        self.listeners = Listeners(self.ratings, fitted.stability, kinds_of_witness(fitted.crowd, *fitted.sorting))
        unscored = np.full((len(automatic), len(TRAITS)), np.nan)
        self._traits = unscored if traits is None else traits
        self._leanings = fitted.traits.leanings(self._traits)
        self._verdicts = Verdicts(np.column_stack([self.listeners.expected.means, 2 * ndtr(self._leanings)]))

    @classmethod
    def of(cls, roster: Roster) -> "LikelihoodSearch":
        return cls(roster.automatic, roster.given, roster.traits, roster.portrait_clarity)

    def believe(self, clues: Clues) -> Belief:
        described = shipped().traits.hear(self._leanings, clues)
        so_far = described.log_likelihoods + self._verdicts.hear(clues)
        compared, witness = self.listeners.hear(clues, so_far)
        fresh = float(np.interp(described.evidence.any(axis=0).sum(), _WORDS, _FRESH))
        return Belief(softmax(so_far + fresh * compared.log_likelihoods), compared, described, fresh, witness)

    def agreement(self, clues: Clues) -> np.ndarray:
        """(people, 64): 1 where a person's own scores or ratings bear out the answers, -1 where they deny them."""
        votes = np.zeros((len(self._traits), PERSON))
        for _, trait, answer in known_about(DESCRIBED, clues).T:
            votes[:, DESCRIBED[trait]] += answer * np.sign(self._traits[:, trait])
        for reference, attribute, answer in known_about(COMPARED, clues).T:
            ratings = self.ratings.values[:, attribute]
            votes[:, attribute] += answer * np.sign(np.nan_to_num(ratings - ratings[reference]))
        return np.sign(np.nan_to_num(votes))

    def scores(self, clues: Clues) -> np.ndarray:
        """Each person's chance of being the one, given that it is someone in the gallery."""
        return self.believe(clues).probs


def elo_search(automatic: np.ndarray, given: Comparisons | None = None) -> EloSearch:
    return EloSearch(automatic, given, shipped().probe_k)


def best_first(scores: np.ndarray) -> list[int]:
    """People who tie stay in the gallery's order."""
    return np.argsort(-scores, kind="stable").tolist()


def rank_of(person: int, scores: np.ndarray) -> int:
    """From 1. Ties count against the person."""
    return int((scores >= scores[person]).sum())
