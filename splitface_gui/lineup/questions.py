"""Twenty questions: which comparison would tell most."""

from collections.abc import Sequence

import numpy as np
from scipy.special import entr

from splitface_gui.lineup.attributes import COUNT, UNKNOWN
from splitface_gui.lineup.likelihood import Belief
from splitface_gui.lineup.witness import Clue

_STEP = 0.25
_BINS = np.arange(-4, 4 + _STEP, _STEP)
_DIFFERENCES = np.arange(-len(_BINS) + 1, len(_BINS)) * _STEP
_DIFFERENCE_OF = np.subtract.outer(np.arange(len(_BINS)), np.arange(len(_BINS))) + len(_BINS) - 1
_FORGOTTEN = 0.2  # the chance of an answer about an attribute that the witness did not know before


def _bins(ratings: np.ndarray) -> np.ndarray:
    return ((ratings - _BINS[0]) / _STEP).round().clip(0, len(_BINS) - 1).astype(int) + np.arange(COUNT) * len(_BINS)


def information(belief: Belief, ratings: np.ndarray) -> np.ndarray:
    """(references, 24): the mutual information, in bits, between a comparison's answer and who the person is."""
    weights = np.repeat(belief.chances, COUNT)
    mass = np.bincount(_bins(belief.impressions).ravel(), weights, COUNT * len(_BINS)).reshape(COUNT, 1, -1)
    chances = belief.witness.chances(_DIFFERENCES, belief.doubt[:, None])
    overall = entr(mass @ chances[..., _DIFFERENCE_OF]).sum(axis=0)
    for_each = mass @ entr(chances).sum(axis=0)[:, _DIFFERENCE_OF]
    return (overall - for_each).ravel()[_bins(np.nan_to_num(ratings))] / np.log(2)


def best_question(
    belief: Belief, ratings: np.ndarray, clues: Sequence[Clue], attributes: Sequence[int] = range(COUNT)
) -> tuple[int, int] | None:
    """The reference and the attribute to ask about next, or None when all have been asked."""
    gains = information(belief, ratings).clip(0)
    askable = ~np.isnan(ratings) & np.isin(np.arange(COUNT), attributes)
    for clue in clues:
        askable[clue.reference, clue.attribute] = False
        if clue.answer == UNKNOWN:
            gains[:, clue.attribute] *= _FORGOTTEN
    return divmod(int(np.where(askable, gains, -1).argmax()), COUNT) if askable.any() else None
