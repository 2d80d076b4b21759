"""Plain words: the chance that someone who saw a person on another day would say yes to each trait.

It is a multivariate probit of another photo's labels on this photo's scores. A trait that seldom holds from one
photo to the next, such as a smile, gets small weights, and traits that go together are not counted twice.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.clues import DESCRIBED, Clues, known_about

_SLIPS = 0.03  # the share of answers given at random, so that none rules anyone out
_RIDGE = 40
_SHRINK = 0.7  # of the correlations, whose estimate is rough


def _density(values: np.ndarray) -> np.ndarray:
    return np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi)


def _chance(leanings: np.ndarray) -> np.ndarray:
    return _SLIPS / 2 + (1 - _SLIPS) * ndtr(leanings)


def _features(scores: np.ndarray) -> np.ndarray:
    """The constant is large, so that the ridge hardly holds it back."""
    return np.column_stack([np.tanh(scores / 4) * 2, np.full(len(scores), 10)])


def _probit(features: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """By Fisher scoring."""
    weights = np.zeros(features.shape[1])
    for _ in range(12):
        leanings = (features @ weights).clip(-5, 5)
        probs = ndtr(leanings)
        pull = _density(leanings) / (probs * (1 - probs))
        curvature = (features.T * pull * _density(leanings)) @ features + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (pull * (shares - probs)) - _RIDGE * weights)
    return weights


class Described(NamedTuple):
    log_likelihoods: np.ndarray  # (people,)
    evidence: np.ndarray  # (people, 40): each answer's log-likelihood, taken alone
    yes: np.ndarray  # (people, 40): the chance of a yes to come, if it was this person that the witness saw


@dataclass(frozen=True, eq=False)
class TraitModel:
    weights: np.ndarray  # (41, 40)
    correlation: np.ndarray  # (40, 40): of what the scores leave unexplained
    shares: np.ndarray  # (40,): how common each trait is

    @classmethod
    def fit(cls, scores: np.ndarray, others: list[np.ndarray]) -> "TraitModel":
        """For each photo, `others` has the (photos, 40) labels, 0 or 1, of other photos of the same person."""
        features = _features(scores)
        shares = np.array([labels.mean(axis=0) for labels in others])
        weights = np.column_stack([_probit(features, column) for column in shares.T])
        leanings = features @ weights
        residuals = [labels - ndtr(row) for labels, row in zip(others, leanings, strict=True)]
        # To first order, two labels' covariance is their latent correlation times the two densities.
        covariance = sum(rows.T @ rows / len(rows) for rows in residuals)
        correlation = _SHRINK * (covariance / (_density(leanings).T @ _density(leanings))).clip(-1, 1)
        np.fill_diagonal(correlation, 1)
        values, vectors = np.linalg.eigh(correlation)
        correlation = (vectors * values.clip(0.2)) @ vectors.T
        scale = np.sqrt(np.diag(correlation))
        return cls(weights, correlation / np.outer(scale, scale), shares.mean(axis=0))

    def leanings(self, scores: np.ndarray) -> np.ndarray:
        """(people, 40): the probit of a yes. Someone with no scores is anyone."""
        return np.where(np.isnan(scores), ndtri(self.shares), _features(scores) @ self.weights)

    def hear(self, leanings: np.ndarray, clues: Clues) -> Described:
        """Takes in one answer at a time, by matching moments. A yes and a no to the same trait cancel."""
        _, traits, answers = known_about(DESCRIBED, clues)
        signs = np.sign(np.bincount(traits, answers, len(TRAITS)))
        evidence = np.abs(signs) * np.log(_chance(signs * leanings))
        totals = np.zeros(len(leanings))
        covariance = self.correlation
        for trait in np.flatnonzero(signs):
            deviation = np.sqrt(covariance[trait, trait])
            margins = signs[trait] * leanings[:, trait] / deviation
            probs = _chance(margins)
            totals += np.log(probs)
            shifts = (1 - _SLIPS) * _density(margins) / probs
            reach = covariance[trait] / deviation
            leanings = leanings + np.outer(signs[trait] * shifts, reach)
            narrowing = np.average(shifts * (shifts + margins), weights=np.exp(totals - totals.max()))
            covariance = covariance - np.clip(narrowing, 0, 1) * np.outer(reach, reach)
        return Described(totals, evidence, _chance(leanings / np.sqrt(np.diag(covariance))))
