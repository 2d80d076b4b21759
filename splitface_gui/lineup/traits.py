"""The likelihood of a witness's yes-or-no answers, for each person in the gallery as the target.

The model is a multivariate probit regression from the network's logits for one photo to the labels of another photo
of the same person. A trait that changes between photos, such as a smile, therefore gets small weights, and correlated
traits are not counted twice.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.clues import TRAIT_TOPICS, Clues, answered_clues

_LAPSE_RATE = 0.03  # the fraction of answers that are assumed to be random, so that no answer rules anyone out
_RIDGE = 40
_SHRINKAGE = 0.7  # The estimated correlations are noisy, so they are multiplied by this.


def _normal_pdf(values: np.ndarray) -> np.ndarray:
    return np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi)


def _answer_prob(probits: np.ndarray) -> np.ndarray:
    return _LAPSE_RATE / 2 + (1 - _LAPSE_RATE) * ndtr(probits)


def _design_matrix(logits: np.ndarray) -> np.ndarray:
    """The squashed logits and a constant. The constant is large so that the ridge hardly penalises the intercept."""
    return np.column_stack([np.tanh(logits / 4) * 2, np.full(len(logits), 10)])


def _fit_probit(design: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Fit a ridge-penalised probit regression by Fisher scoring. The targets are fractions from 0 to 1."""
    weights = np.zeros(design.shape[1])
    for _ in range(12):
        probits = (design @ weights).clip(-5, 5)
        probs = ndtr(probits)
        factors = _normal_pdf(probits) / (probs * (1 - probs))
        gradient = design.T @ (factors * (targets - probs)) - _RIDGE * weights
        information = (design.T * factors * _normal_pdf(probits)) @ design + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(information, gradient)
    return weights


class TraitEvidence(NamedTuple):
    log_likelihoods: np.ndarray  # (people,)
    by_trait: np.ndarray  # (people, 40): the log-likelihood of each answer on its own
    yes_probs: np.ndarray  # (people, 40): the probability of a yes to the next question, if this person is the target


@dataclass(frozen=True, eq=False)
class TraitModel:
    weights: np.ndarray  # (41, 40)
    correlation: np.ndarray  # (40, 40), of the latent residuals
    base_rates: np.ndarray  # (40,)

    @classmethod
    def fit(cls, logits: np.ndarray, other_labels: list[np.ndarray]) -> "TraitModel":
        """For each row of `logits`, `other_labels` has the (photos, 40) labels of that person's other photos."""
        design = _design_matrix(logits)
        targets = np.array([labels.mean(axis=0) for labels in other_labels])
        weights = np.column_stack([_fit_probit(design, column) for column in targets.T])
        probits = design @ weights
        residuals = [labels - ndtr(row) for labels, row in zip(other_labels, probits, strict=True)]
        # To first order, cov(label i, label j) = latent correlation × φ(probit i) × φ(probit j).
        covariance = sum(rows.T @ rows / len(rows) for rows in residuals)
        correlation = _SHRINKAGE * (covariance / (_normal_pdf(probits).T @ _normal_pdf(probits))).clip(-1, 1)
        np.fill_diagonal(correlation, 1)
        eigenvalues, eigenvectors = np.linalg.eigh(correlation)
        positive_definite = (eigenvectors * eigenvalues.clip(0.2)) @ eigenvectors.T
        std = np.sqrt(np.diag(positive_definite))
        return cls(weights, positive_definite / np.outer(std, std), targets.mean(axis=0))

    def probits(self, logits: np.ndarray) -> np.ndarray:
        """Return Φ⁻¹(P(yes)) for each person and trait. A person with no logits gets the base rates."""
        return np.where(np.isnan(logits), ndtri(self.base_rates), _design_matrix(logits) @ self.weights)

    def evidence(self, probits: np.ndarray, clues: Clues) -> TraitEvidence:
        """Condition on one answer at a time, by assumed density filtering. A yes and a no to one trait cancel out."""
        _, traits, answers = answered_clues(TRAIT_TOPICS, clues)
        signs = np.sign(np.bincount(traits, answers, len(TRAITS)))
        by_trait = np.abs(signs) * np.log(_answer_prob(signs * probits))
        totals = np.zeros(len(probits))
        covariance = self.correlation
        for trait in np.flatnonzero(signs):
            std = np.sqrt(covariance[trait, trait])
            margins = signs[trait] * probits[:, trait] / std
            probs = _answer_prob(margins)
            totals += np.log(probs)
            mills_ratios = (1 - _LAPSE_RATE) * _normal_pdf(margins) / probs
            gain = covariance[trait] / std
            probits = probits + np.outer(signs[trait] * mills_ratios, gain)
            # All people share one covariance, so its update is an average weighted by their likelihoods.
            reduction = np.average(mills_ratios * (mills_ratios + margins), weights=np.exp(totals - totals.max()))
            covariance = covariance - np.clip(reduction, 0, 1) * np.outer(gain, gain)
        return TraitEvidence(totals, by_trait, _answer_prob(probits / np.sqrt(np.diag(covariance))))
