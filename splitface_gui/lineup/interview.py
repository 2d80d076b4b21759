"""Twenty questions: a witness's answers so far, and what to ask next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import COUNT
from splitface_gui.lineup.likelihood import LikelihoodSearch
from splitface_gui.lineup.questions import best_question
from splitface_gui.lineup.witness import Clue

_WORTH_SAYING = 1.25  # as a factor in the odds


class Reason(NamedTuple):
    attribute: int
    factor: float  # how much likelier the answers about it are for this person than for a stranger


class Interview:
    def __init__(
        self, search: LikelihoodSearch, attributes: Sequence[int] = range(COUNT), clues: Sequence[Clue] = ()
    ) -> None:
        """Only `attributes` are asked about, or given as reasons."""
        self.search, self.attributes = search, list(attributes)
        self._history: list[tuple[list[Clue], tuple[int, int] | None]] = []
        self._hear(clues)

    def _hear(self, clues: Sequence[Clue]) -> None:
        self.clues = list(clues)
        self.belief = self.search.believe(self.clues)
        # The reference and the attribute. A witness may set another, to say what they remember.
        self.question = best_question(self.belief, self.search.ratings.values, self.clues, self.attributes)

    def replace(self, clues: Sequence[Clue]) -> None:
        self._history.append((self.clues, self.question))
        self._hear(clues)

    def answer(self, answer: int) -> None:
        """An answer to a question that was asked before takes the old one's place."""
        if self.question is not None:
            self.replace([*(clue for clue in self.clues if clue[:2] != self.question), Clue(*self.question, answer)])

    @property
    def can_undo(self) -> bool:
        return bool(self._history or self.clues)

    def undo(self) -> None:
        """Takes back the last change, and after those the answers that the interview began with."""
        clues, question = self._history.pop() if self._history else (self.clues[:-1], None)
        self._hear(clues)
        self.question = question or self.question

    def reasons(self, person: int) -> list[Reason]:
        """The weightiest first, whether for the person or against."""
        evidence = self.belief.evidence[person]
        telling = [attribute for attribute in self.attributes if abs(evidence[attribute]) >= np.log(_WORTH_SAYING)]
        telling.sort(key=lambda attribute: -abs(evidence[attribute]))
        return [Reason(attribute, float(np.exp(evidence[attribute]))) for attribute in telling]

    def shortlist(self) -> int:
        """How many people it takes to hold nine tenths of the chance."""
        return int(np.searchsorted(np.sort(self.belief.chances)[::-1].cumsum(), 0.9 - 1e-9)) + 1
