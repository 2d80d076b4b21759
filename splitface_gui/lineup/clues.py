"""One type for everything that a witness can say: comparisons, yes-or-no answers and feedback on candidates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from splitface_gui.analysis.attributes import record_of
from splitface_gui.lineup.attributes import (
    ATTRIBUTE_NAMES,
    ATTRIBUTES,
    LESS,
    MORE,
    NUM_ATTRIBUTES,
    SAME,
    TRAITS,
    UNKNOWN,
)

# Topics are numbered in this order: the 24 attributes, the 40 traits, and last the person as a whole.
ATTRIBUTE_TOPICS = range(NUM_ATTRIBUTES)
TRAIT_TOPICS = range(NUM_ATTRIBUTES, NUM_ATTRIBUTES + len(TRAITS))
PERSON = TRAIT_TOPICS.stop
TOPICS = (*ATTRIBUTE_NAMES, *TRAITS, "person")
_RECORDS: tuple[Any, ...] = (*ATTRIBUTES, *map(record_of, TRAITS))  # each has a name, a part and `judgemental`
PARTS = tuple(record.part for record in _RECORDS)

NOBODY = -1
NO = LESS
YES = MORE
SIMILAR = SAME


class Clue(NamedTuple):
    """One answer about the target. Any answer may be UNKNOWN, and otherwise it depends on the topic.

    - For an attribute, the target has LESS, the SAME or MORE of it than the reference.
    - For a trait, the answer is YES or NO, and the reference is NOBODY.
    - For PERSON, the target is SIMILAR to the reference, or the answer is NO: the target is someone else.
    """

    reference: int
    topic: int
    answer: int


Clues = Sequence[Clue] | np.ndarray


def answered_clues(topics: range, clues: Clues) -> np.ndarray:
    """Select the clues about `topics`, without those whose answer is UNKNOWN.

    The result has three rows: the references, the topics (counted from `topics.start`) and the answers.
    """
    table = np.array(clues, int).reshape(-1, 3)
    wanted = (table[:, 1] >= topics.start) & (table[:, 1] < topics.stop) & (table[:, 2] != UNKNOWN)
    return (table[wanted] - [0, topics.start, 0]).T


def topics_shown(show_judgemental: bool) -> list[int]:
    """The trait Pale_Skin is hidden along with the comparison of skin colour, since it asks the same thing."""
    hidden = [record.judgemental or record.name == "Pale_Skin" for record in _RECORDS]
    return [topic for topic in range(PERSON) if show_judgemental or not hidden[topic]]
