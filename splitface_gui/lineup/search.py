"""Ranking the people in a gallery by how well they match a witness's clues."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, ndtr, softmax

from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, PERSON, TRAIT_TOPICS, Clues, answered_clues
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.feedback import feedback_log_likelihoods
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.likelihood import ComparisonEvidence, WitnessMixture
from splitface_gui.lineup.ratings import Ratings, fit_ratings
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.traits import TraitEvidence
from splitface_gui.lineup.witness import Witness, witness_models


@dataclass(frozen=True, eq=False)
class Posterior:
    """The probability that each person is the target, with the evidence behind it."""

    probs: np.ndarray  # (people,)
    comparisons: ComparisonEvidence
    traits: TraitEvidence
    comparison_weight: float
    witness: Witness  # the model that explains the comparisons best

    @functools.cached_property
    def log_ratios(self) -> np.ndarray:
        """(people, 64): the log of each topic's likelihood for a person, divided by its average over the gallery."""
        by_topic = np.column_stack([self.comparison_weight * self.comparisons.by_attribute, self.traits.by_trait])
        return by_topic - logsumexp(by_topic, axis=0, b=1 / len(by_topic))

    @functools.cached_property
    def shortlist(self) -> np.ndarray:
        """A mask of the smallest set of people who hold 90% of the probability, and of anyone who ties with them."""
        descending = np.sort(self.probs)[::-1]
        return self.probs >= descending[np.searchsorted(descending.cumsum(), 0.9 - 1e-9)] * (1 - 1e-9)


class LikelihoodSearch:
    """The default search, which is Bayesian with a uniform prior:

    P(person | clues) ∝ P(traits | person) × P(feedback | person) × P(comparisons | person) ^ weight
    """

    def __init__(
        self,
        automatic: np.ndarray,
        given: Comparisons | None = None,
        trait_logits: np.ndarray | None = None,
        clarity: np.ndarray | None = None,
    ) -> None:
        """The arguments are described in `Roster`. There must be at least one person."""
        fit = shipped_fit()
        self.ratings = fit_ratings(automatic, given) if given else Ratings.unanswered(automatic)
        self.clarity = 1.0 * ~np.isnan(automatic) if clarity is None else clarity
        witnesses = witness_models(fit.crowd_correlations, *fit.binary_witness)
        self.mixture = WitnessMixture(self.ratings, fit.covariance, witnesses)
        self._logits = np.full((len(automatic), len(TRAITS)), np.nan) if trait_logits is None else trait_logits
        self._probits = fit.traits.probits(self._logits)
        # These are what a witness would perceive, so each column varies only as much as people notice it.
        self._appearances = np.column_stack([self.mixture.default.means, 2 * ndtr(self._probits)])

    @classmethod
    def of(cls, roster: Roster) -> "LikelihoodSearch":
        return cls(roster.automatic_ratings, roster.given, roster.trait_logits, roster.portrait_clarity)

    def posterior(self, clues: Clues) -> Posterior:
        traits = shipped_fit().traits.evidence(self._probits, clues)
        log_probs = traits.log_likelihoods + feedback_log_likelihoods(self._appearances, clues)
        comparisons, witness = self.mixture.evidence(clues, log_probs)
        # Comparisons partly repeat the traits, as "more facial hair" repeats "a beard". So their weight falls from
        # 1 to 0.6 over the first eight traits that are answered.
        weight = float(np.interp(traits.by_trait.any(axis=0).sum(), (0, 8), (1, 0.6)))
        probs = softmax(log_probs + weight * comparisons.log_likelihoods)
        return Posterior(probs, comparisons, traits, weight, witness)

    def scores(self, clues: Clues) -> np.ndarray:
        """The probability that each person is the target, assuming that the target is in the gallery."""
        return self.posterior(clues).probs

    def agreement(self, clues: Clues) -> np.ndarray:
        """(people, 64): 1 where a person's logits or ratings agree with a topic's answers, and -1 where they do not."""
        votes = np.zeros((len(self._logits), PERSON))
        for _, trait, answer in answered_clues(TRAIT_TOPICS, clues).T:
            votes[:, TRAIT_TOPICS[trait]] += answer * np.sign(self._logits[:, trait])
        for reference, attribute, answer in answered_clues(ATTRIBUTE_TOPICS, clues).T:
            ratings = self.ratings.values[:, attribute]
            votes[:, attribute] += answer * np.sign(np.nan_to_num(ratings - ratings[reference]))
        return np.sign(np.nan_to_num(votes))


def elo_search(automatic: np.ndarray, given: Comparisons | None = None) -> EloSearch:
    return EloSearch(automatic, given, shipped_fit().probe_k)


def best_first(scores: np.ndarray) -> list[int]:
    """Sort the people by descending score. People who tie stay in the gallery's order."""
    return np.argsort(-scores, kind="stable").tolist()


def rank_of(person: int, scores: np.ndarray) -> int:
    """The person's rank, where 1 is the best. A tie gives the worse rank."""
    return int((scores >= scores[person]).sum())
