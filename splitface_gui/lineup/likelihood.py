"""The likelihood of a witness's comparisons, for each person in the gallery as the target.

The witness remembers a latent rating x of each attribute. They saw the target on another day, so x varies about the
gallery's rating as the ratings of another photo would. For one attribute:

    P(answers | person) = ∫ P(answers | x) p(x | person) dx

`witness.py` gives the first factor, the second is a Student's t, and the integral is a sum over a grid. The attributes'
likelihoods are multiplied, and a Gaussian copula corrects the product for their correlated errors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, Clues, answered_clues
from splitface_gui.lineup.covariance import PredictedRatings, RatingCovariance
from splitface_gui.lineup.ratings import Ratings
from splitface_gui.lineup.witness import Witness

_GRID = np.linspace(-5, 5, 81)  # values of x
_STDS = np.geomspace(0.2, 1.6, 16)  # standard deviations of p(x | person)
_DOF = 6  # The t distribution needs heavy tails, because spectacles come off and beards are shaved.
_MIN_PRECISION = 0.02
_DEFAULT_PRIOR = 0.9  # the prior probability of the default witness model


def _student_kernels() -> np.ndarray:
    """Tabulate p(x | person), with a row for each x and a column for each pair of a standard deviation and a mean."""
    distance = (_GRID[:, None, None] - _GRID) / _STDS[:, None]
    density = (1 + distance**2 / (_DOF - 2)) ** (-(_DOF + 1) / 2)
    return (density / density.sum(axis=0)).reshape(len(_GRID), -1)


_KERNELS = _student_kernels()


def _fractional_index(values: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return np.interp(values, steps, np.arange(len(steps)))


class ComparisonEvidence(NamedTuple):
    log_likelihoods: np.ndarray  # (people,)
    by_attribute: np.ndarray  # (people, 24): the log-likelihood of each attribute's answers on their own
    latent_means: np.ndarray  # (people, 24): the posterior mean of x, if this person is the target
    latent_variances: np.ndarray  # (24,): its posterior variance


class ComparisonModel:
    """The likelihood under one model of the witness."""

    def __init__(self, witness: Witness, ratings: Ratings, predicted: PredictedRatings) -> None:
        self.witness = witness
        # The witness perceives a rating r as N(ρ r, 1 − ρ²), where ρ is their correlation with the ratings.
        rho = witness.correlations(ratings.answered)
        values = np.where(np.isnan(ratings.values), predicted.means, ratings.values)
        self.reference_means = rho * values
        self.reference_variances = 1 - rho**2

        # p(x | person). A crowd witness perceives a rating that people have set, whatever the other ratings predict.
        memory = witness.memory_std**2
        self.means = rho * np.where(ratings.answered & (rho < 1), values, predicted.means)
        self._variances = rho**2 * predicted.variances + self.reference_variances + memory
        mean_rho = rho.mean(axis=0)
        self._covariance = np.outer(mean_rho, mean_rho) * predicted.covariance + np.diag(1 - mean_rho**2 + memory)

        # p(x) for an unknown person.
        self._prior_variance = 1 + memory
        prior = np.exp(-(_GRID**2) / (2 * self._prior_variance))
        self._prior = prior / prior.sum()

        # Where each person lies in a flattened table of integrals by (attribute, standard deviation, mean).
        std_index = _fractional_index(np.log(self._variances) / 2, np.log(_STDS)).round()
        mean_index, self._fractions = np.divmod(_fractional_index(self.means, _GRID[:-1]), 1)
        self._cells = ((np.arange(NUM_ATTRIBUTES) * len(_STDS) + std_index) * len(_GRID) + mean_index).astype(int)

    def evidence(self, references: np.ndarray, attributes: np.ndarray, answers: np.ndarray) -> ComparisonEvidence:
        # P(answers | x) for each attribute, divided by its average under the prior.
        perceived = self.reference_means[references, attributes], self.reference_variances[references, attributes]
        log_curves = self.witness.log_likelihoods(_GRID, *perceived, attributes, answers)
        peaks = log_curves.max(axis=1, keepdims=True)
        curves = np.exp(log_curves - peaks)
        marginals = curves @ self._prior
        curves /= marginals[:, None]

        # Integrate over x. An attribute with no answers gets exactly 0, so that rounding cannot break a tie.
        asked = np.bincount(attributes, minlength=NUM_ATTRIBUTES) > 0
        table = np.zeros((NUM_ATTRIBUTES, _KERNELS.shape[1]))
        table[asked] = np.log(curves[asked] @ _KERNELS)
        by_attribute = table.take(self._cells) * (1 - self._fractions) + table.take(self._cells + 1) * self._fractions

        # By moment matching, treat each curve as one Gaussian measurement of x, with the variance `noise`.
        mean = curves @ (self._prior * _GRID)
        variance = np.maximum(curves @ (self._prior * _GRID**2) - mean**2, 1e-3)
        noise = 1 / np.maximum(1 / variance - 1 / self._prior_variance, _MIN_PRECISION)
        noise[~asked] = 1e9
        residuals = mean * (1 + noise / self._prior_variance) - self.means
        joint = self._covariance + np.diag(noise)
        copula = _log_copula(asked * residuals / np.sqrt(self._variances + noise), joint)

        total = by_attribute.sum(axis=1) + copula + peaks.sum() + np.log(marginals).sum()
        gain = np.linalg.solve(joint, self._covariance)  # A Kalman update gives the posterior of x.
        latent_variances = np.diag(self._covariance - self._covariance @ gain)
        return ComparisonEvidence(total, by_attribute, self.means + residuals @ gain, latent_variances)


def _log_copula(t_scores: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The log-density of a Gaussian copula, −(zᵀ (R⁻¹ − I) z + log |R|) / 2, where R is the correlation matrix."""
    std = np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(std, std)
    z = np.sign(t_scores) * np.sqrt((_DOF + 1) * np.log1p(t_scores**2 / (_DOF + 1)))  # approximate normal scores
    quadratic = ((z @ (np.linalg.inv(correlation) - np.eye(len(std)))) * z).sum(axis=1)
    return -(quadratic + np.linalg.slogdet(correlation)[1]) / 2


class WitnessMixture:
    """The likelihood averaged over several witness models, so that inconsistent answers are trusted less."""

    def __init__(self, ratings: Ratings, covariance: RatingCovariance, witnesses: Sequence[Witness]) -> None:
        predicted = covariance.predict(*ratings)
        self._models = [ComparisonModel(witness, ratings, predicted) for witness in witnesses]
        self.default = self._models[0]
        others = len(witnesses) - 1
        self._log_weights = np.log([_DEFAULT_PRIOR, *[(1 - _DEFAULT_PRIOR) / max(others, 1)] * others])

    def evidence(self, clues: Clues, log_priors: np.ndarray) -> tuple[ComparisonEvidence, Witness]:
        """Return the mixture's evidence, and the witness model that is most probable given the people's `log_priors`.

        `by_attribute` comes from that model. The latent ratings come from the default model, for which the questions
        are chosen.
        """
        references, attributes, answers = answered_clues(ATTRIBUTE_TOPICS, clues)
        models = self._models if len(answers) else [self.default]
        results = [model.evidence(references, attributes, answers) for model in models]
        totals = np.stack([each.log_likelihoods for each in results]) + self._log_weights[: len(models), None]
        best = int(np.logaddexp.reduce(totals + log_priors, axis=1).argmax())
        mixed = results[0]._replace(
            log_likelihoods=np.logaddexp.reduce(totals), by_attribute=results[best].by_attribute
        )
        return mixed, models[best].witness
