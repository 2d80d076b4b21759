"""Twenty questions: which one would tell most, of those that a person can answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from splitface_gui.lineup.attributes import COUNT, LESS, MORE, UNKNOWN
from splitface_gui.lineup.clues import DESCRIBED, NOBODY, PARTS, PERSON, TOPICS, Clue
from splitface_gui.lineup.likelihood import Listener
from splitface_gui.lineup.search import Belief, LikelihoodSearch

_STEP = 0.125
_BINS = np.arange(-3, 3 + _STEP, _STEP)
_DIFFERENCES = np.arange(-len(_BINS) + 1, len(_BINS)) * _STEP
_DIFFERENCE_OF = np.subtract.outer(np.arange(len(_BINS)), np.arange(len(_BINS))) + len(_BINS) - 1
_PLAIN = 1.0  # standard deviations: ratings this far apart differ plainly
_FORGOTTEN = 0.05  # the chance of an answer about something that the witness did not know before
_REPEATED = 0.4  # people tire of a question, and answer it again from the same few impressions
_AT_CHANCE = 0.1  # a crowd's correlation with the ratings, below which an attribute is never asked about
# These belong to the day. They tell celebrities apart, but hardly a class, so they are asked late.
_PASSING = np.isin(
    TOPICS[:PERSON],
    ["Blurry", "Heavy_Makeup", "High_Cheekbones", "Mouth_Slightly_Open", "Rosy_Cheeks", "Smiling", "Wearing_Lipstick"],
)
_SAME_PART = np.equal.outer(PARTS, PARTS)
_SAME_KIND = np.equal.outer(*[np.arange(PERSON) < COUNT] * 2)


class Question(NamedTuple):
    reference: int
    topic: int
    worth: float = 0  # the bits that it is expected to tell about who the person is


def _bins(ratings: np.ndarray) -> np.ndarray:
    return ((ratings - _BINS[0]) / _STEP).round().clip(0, len(_BINS) - 1).astype(int) + np.arange(COUNT) * len(_BINS)


def _mass(probs: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """(24, 1, bins): the chance that the person sought has each rating."""
    return np.bincount(_bins(ratings).ravel(), np.repeat(probs, COUNT), COUNT * len(_BINS)).reshape(COUNT, 1, -1)


def _comparison_bits(belief: Belief, listener: Listener) -> np.ndarray:
    """(references, 24): the mutual information between a comparison's answer and who the person is."""
    mass = _mass(belief.probs, belief.compared.impressions)
    doubt = belief.compared.doubt + listener.level_doubts.mean(axis=0)
    probs = listener.witness.probs(_DIFFERENCES, doubt[:, None])
    overall = entr(mass @ probs[..., _DIFFERENCE_OF]).sum(axis=0)
    for_each = mass @ entr(probs).sum(axis=0)[:, _DIFFERENCE_OF]
    return (overall - for_each).ravel()[_bins(listener.levels)].clip(0) / np.log(2)


def _trait_bits(belief: Belief) -> np.ndarray:
    """(40,): the same for a yes or a no."""
    yes = belief.described.yes
    overall = belief.probs @ yes
    return (entr(overall) + entr(1 - overall) - belief.probs @ (entr(yes) + entr(1 - yes))).clip(0) / np.log(2)


def _plainness(probs: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """(references, 24): how plainly the person sought is likely to differ from each, up to 1.

    It falls again for someone so extreme that the answer is a foregone conclusion.
    """
    mass = _mass(probs, ratings)
    plain = mass @ (np.abs(_DIFFERENCES) / _PLAIN).clip(0.1, 1)[_DIFFERENCE_OF]
    above = (mass @ np.heaviside(_DIFFERENCES, 0.5)[_DIFFERENCE_OF]).clip(0.01, 0.99)
    return (plain * (4 * above * (1 - above)) ** 0.25).ravel()[_bins(ratings)]


def _answerable(clues: Sequence[Clue]) -> np.ndarray:
    """(64,): the chance of a fresh answer on each topic.

    "Don't know" counts against the topic, less against its part of the face, and a little against its kind of question.
    """
    asked = np.bincount([clue.topic for clue in clues], minlength=PERSON + 1)[:PERSON]
    unknown = np.bincount([clue.topic for clue in clues if clue.answer == UNKNOWN], minlength=PERSON + 1)[:PERSON]
    part = 1 - _SAME_PART @ unknown / (_SAME_PART @ asked + 1)
    kind = 1 - _SAME_KIND @ unknown / (_SAME_KIND @ asked + 4)
    return _FORGOTTEN**unknown * _REPEATED**asked * part * kind * np.where(_PASSING, 0.25, 1)


def _references(search: LikelihoodSearch, belief: Belief, clues: Sequence[Clue], unshown: int) -> list[Question]:
    """For each attribute that some portrait can still be asked about, the best one."""
    listener = search.listeners.expected
    bits = belief.fresh * _comparison_bits(belief, listener)
    fitness = search.clarity * _plainness(belief.probs, np.nan_to_num(search.ratings.values))
    for reference, topic, answer in clues:
        if topic < COUNT:
            fitness[reference] *= 0.8 if answer in (LESS, MORE) else 0.5  # or one sharp photo would serve every time
            fitness[reference, topic] = 0
    if unshown != NOBODY:
        fitness[unshown] = 0
    best = (fitness * (bits + 1e-9)).argmax(axis=0)
    askable = fitness.any(axis=0) & (listener.level_doubts.mean(axis=0) < 1 - _AT_CHANCE**2)
    return [Question(int(best[each]), int(each), bits[best[each], each]) for each in np.flatnonzero(askable)]


def questions(
    search: LikelihoodSearch, belief: Belief, clues: Sequence[Clue], topics: Sequence[int], unshown: int = NOBODY
) -> list[Question]:
    """One for each of `topics` that is left to ask about, the best first. The person `unshown` is never a reference."""
    found = _references(search, belief, clues, unshown) if min(topics) < COUNT else []
    asked = {clue.topic for clue in clues}
    bits = _trait_bits(belief)
    found += [Question(NOBODY, topic, bits[topic - COUNT]) for topic in DESCRIBED if topic not in asked]
    answerable = _answerable(clues)
    weighed = [each._replace(worth=each.worth * answerable[each.topic]) for each in found if each.topic in topics]
    return sorted(weighed, key=lambda each: -each.worth)
