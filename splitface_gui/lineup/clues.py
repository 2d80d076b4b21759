"""What a witness can say: comparisons, plain words and verdicts on candidates, all in one form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.attributes import record_of
from splitface_gui.lineup.attributes import ATTRIBUTES, COUNT, LESS, MORE, NAMES, SAME, TRAITS, UNKNOWN

# A clue's topic is one of the 24 attributes, one of the 40 traits, or the person as a whole.
COMPARED = range(COUNT)
DESCRIBED = range(COUNT, COUNT + len(TRAITS))
PERSON = DESCRIBED.stop
TOPICS = (*NAMES, *TRAITS, "person")
PARTS = (*(attribute.part for attribute in ATTRIBUTES), *(record_of(trait).part for trait in TRAITS))

NOBODY = -1
NO = LESS
YES = MORE
SIMILAR = SAME


class Clue(NamedTuple):
    """One thing said about the person sought.

    Of an attribute, they have LESS, the SAME or MORE than the reference. A trait has NOBODY for a reference, and is
    YES or NO. Either may be UNKNOWN. As a PERSON they are SIMILAR to the reference, or NO, they are someone else.
    """

    reference: int
    topic: int
    answer: int


Clues = Sequence[Clue] | np.ndarray


def known_about(topics: range, clues: Clues) -> np.ndarray:
    """Three rows: the references, topics and answers of those clues that say something. Topics count from 0."""
    table = np.array(clues, int).reshape(-1, 3)
    wanted = (table[:, 1] >= topics.start) & (table[:, 1] < topics.stop) & (table[:, 2] != UNKNOWN)
    return (table[wanted] - [0, topics.start, 0]).T


def topics_shown(show_judgemental: bool) -> list[int]:
    judgemental = [*(each.judgemental for each in ATTRIBUTES), *(record_of(trait).judgemental for trait in TRAITS)]
    return [topic for topic, hidden in enumerate(judgemental) if show_judgemental or not hidden]
