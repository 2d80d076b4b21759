"""Choosing the next question by its expected information gain about who the target is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from splitface_gui.lineup.attributes import LESS, MORE, NUM_ATTRIBUTES, UNKNOWN
from splitface_gui.lineup.clues import NOBODY, PARTS, PERSON, TOPICS, TRAIT_TOPICS, Clue
from splitface_gui.lineup.likelihood import ComparisonModel
from splitface_gui.lineup.search import LikelihoodSearch, Posterior

# Ratings are binned, so that scoring every reference costs O(people) instead of O(people²).
_STEP = 0.125
_BINS = np.arange(-3, 3 + _STEP, _STEP)
_DIFFERENCES = np.arange(-len(_BINS) + 1, len(_BINS)) * _STEP
# _DIFFERENCES[_DIFFERENCE_INDEX[i, j]] equals _BINS[i] − _BINS[j].
_DIFFERENCE_INDEX = np.subtract.outer(np.arange(len(_BINS)), np.arange(len(_BINS))) + len(_BINS) - 1

_MIN_CORRELATION = 0.1  # An attribute is not asked about if the crowd agrees with its ratings less than this.
_UNKNOWN_DISCOUNT = 0.05  # for each "don't know" about the same topic
_REPEAT_DISCOUNT = 0.4  # for each earlier question about the same topic, since people tire of it
_STREAK_DISCOUNT = 0.85  # for each question in a row of one kind, or plain words would crowd out every comparison
_TRANSIENT_DISCOUNT = 0.25
# These traits change from day to day. They tell celebrities apart but hardly a class of students, so they come late.
_IS_TRANSIENT = np.isin(
    TOPICS[:PERSON],
    ["Blurry", "Heavy_Makeup", "High_Cheekbones", "Mouth_Slightly_Open", "Rosy_Cheeks", "Smiling", "Wearing_Lipstick"],
)
_SAME_PART = np.equal.outer(PARTS, PARTS)
_IS_COMPARISON = np.arange(PERSON) < NUM_ATTRIBUTES
_SAME_KIND = np.equal.outer(_IS_COMPARISON, _IS_COMPARISON)


class Question(NamedTuple):
    reference: int
    topic: int
    expected_bits: float = 0


def _flat_bins(ratings: np.ndarray) -> np.ndarray:
    """The index of each of the (people, 24) ratings in a flattened (24, bins) table."""
    bins = ((ratings - _BINS[0]) / _STEP).round().clip(0, len(_BINS) - 1).astype(int)
    return bins + np.arange(NUM_ATTRIBUTES) * len(_BINS)


def _histograms(probs: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """(24, 1, bins): the posterior distribution of the target's rating of each attribute."""
    counts = np.bincount(_flat_bins(ratings).ravel(), np.repeat(probs, NUM_ATTRIBUTES), NUM_ATTRIBUTES * len(_BINS))
    return counts.reshape(NUM_ATTRIBUTES, 1, -1)


def _comparison_bits(posterior: Posterior, model: ComparisonModel) -> np.ndarray:
    """The mutual information H(answer) − H(answer | target), for each reference and attribute."""
    histograms = _histograms(posterior.probs, posterior.comparisons.latent_means)
    variances = posterior.comparisons.latent_variances + model.reference_variances.mean(axis=0)
    answer_probs = model.witness.probs(_DIFFERENCES, variances[:, None])
    entropy = entr(histograms @ answer_probs[..., _DIFFERENCE_INDEX]).sum(axis=0)
    conditional_entropy = histograms @ entr(answer_probs).sum(axis=0)[:, _DIFFERENCE_INDEX]
    return (entropy - conditional_entropy).ravel()[_flat_bins(model.reference_means)].clip(0) / np.log(2)


def _trait_bits(posterior: Posterior) -> np.ndarray:
    """The mutual information H(answer) − H(answer | target), for each trait."""

    def entropy(yes: np.ndarray) -> np.ndarray:
        return (entr(yes) + entr(1 - yes)) / np.log(2)

    yes_probs = posterior.traits.yes_probs
    return (entropy(posterior.probs @ yes_probs) - posterior.probs @ entropy(yes_probs)).clip(0)


def _contrast(probs: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Score from 0 to 1 how visibly each reference differs from the target in each attribute.

    It is E[min(|difference|, 1)] × (4 p (1 − p)) ^ ¼, where p is the probability that the target has more. The second
    factor penalises a reference who is so extreme that the answer is known in advance.
    """
    histograms = _histograms(probs, ratings)
    distance = histograms @ np.abs(_DIFFERENCES).clip(0.1, 1)[_DIFFERENCE_INDEX]
    p = (histograms @ np.heaviside(_DIFFERENCES, 0.5)[_DIFFERENCE_INDEX]).clip(0.01, 0.99)
    return (distance * (4 * p * (1 - p)) ** 0.25).ravel()[_flat_bins(ratings)]


def _discounts(clues: Sequence[Clue]) -> np.ndarray:
    """Estimate for each topic the probability that asking about it gets a new and useful answer.

    A "don't know" lowers this for its own topic, less for the same part of the face, and least for the same kind of
    question (comparison or trait).
    """
    asked = np.bincount([clue.topic for clue in clues], minlength=PERSON + 1)[:PERSON]
    unknown = np.bincount([clue.topic for clue in clues if clue.answer == UNKNOWN], minlength=PERSON + 1)[:PERSON]
    by_part = 1 - _SAME_PART @ unknown / (_SAME_PART @ asked + 1)
    by_kind = 1 - _SAME_KIND @ unknown / (_SAME_KIND @ asked + 4)
    streak = np.zeros(PERSON)
    for clue in clues:
        streak = (streak + 1) * _SAME_KIND[clue.topic] if clue.topic < PERSON else streak
    by_kind *= _STREAK_DISCOUNT**streak
    return _UNKNOWN_DISCOUNT**unknown * _REPEAT_DISCOUNT**asked * _TRANSIENT_DISCOUNT**_IS_TRANSIENT * by_part * by_kind


def _comparisons(
    search: LikelihoodSearch, posterior: Posterior, clues: Sequence[Clue], excluded: int
) -> list[Question]:
    """Choose the best reference for each attribute: one whose portrait is clear, and who gives the most information."""
    model = search.mixture.default
    bits = posterior.comparison_weight * _comparison_bits(posterior, model)
    suitability = search.clarity * _contrast(posterior.probs, np.nan_to_num(search.ratings.values))
    for reference, topic, answer in clues:
        if topic < NUM_ATTRIBUTES:
            # Without this penalty, the sharpest portrait would be the reference every time.
            suitability[reference] *= 0.8 if answer in (LESS, MORE) else 0.5
            suitability[reference, topic] = 0
    if excluded != NOBODY:
        suitability[excluded] = 0
    best = (suitability * (bits + 1e-9)).argmax(axis=0)
    askable = suitability.any(axis=0) & (model.reference_variances.mean(axis=0) < 1 - _MIN_CORRELATION**2)
    return [Question(int(best[each]), int(each), bits[best[each], each]) for each in np.flatnonzero(askable)]


def ranked_questions(
    search: LikelihoodSearch, posterior: Posterior, clues: Sequence[Clue], topics: Sequence[int], excluded: int = NOBODY
) -> list[Question]:
    """Return a question for each of `topics` that can still be asked, best first. `excluded` is never a reference."""
    questions = _comparisons(search, posterior, clues, excluded) if min(topics) < NUM_ATTRIBUTES else []
    asked = {clue.topic for clue in clues}
    trait_bits = zip(TRAIT_TOPICS, _trait_bits(posterior), strict=True)
    questions += [Question(NOBODY, topic, bits) for topic, bits in trait_bits if topic not in asked]
    discounts = _discounts(clues)
    wanted = [Question(who, topic, bits * discounts[topic]) for who, topic, bits in questions if topic in topics]
    return sorted(wanted, key=lambda question: -question.expected_bits)
