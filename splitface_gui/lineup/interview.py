"""Twenty questions: a witness's answers so far, and what to ask next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.clues import DESCRIBED, NOBODY, PERSON, Clue
from splitface_gui.lineup.questions import Question, questions
from splitface_gui.lineup.search import LikelihoodSearch

WORTH_SAYING = 1.1  # as a factor in the odds
_WORTH_ASKING = 0.003  # bits


class Reason(NamedTuple):
    topic: int
    factor: float  # how much likelier the answers about it are for this person than for the gallery's average
    denied: bool = False  # a plain word that their photos' scores contradict, whatever the factor

    @property
    def in_favour(self) -> bool:
        return self.factor > 1 and not self.denied


class Interview:
    def __init__(
        self,
        search: LikelihoodSearch,
        topics: Sequence[int] = range(PERSON),
        clues: Sequence[Clue] = (),
        unshown: int = NOBODY,
    ) -> None:
        """Only `topics` are asked about, or given as reasons. The person `unshown` is never a reference."""
        self.search = search
        self.topics = list(topics)
        self._unshown = unshown
        self._history: list[tuple[list[Clue], Question | None]] = []
        self._hear(clues)

    def _hear(self, clues: Sequence[Clue]) -> None:
        self.clues = list(clues)
        self.belief = self.search.believe(self.clues)
        self._agreement = self.search.agreement(self.clues)
        self.offers = questions(self.search, self.belief, self.clues, self.topics, self._unshown)
        # A witness may set another, to say what they remember.
        self.question = self.offers[0] if self.offers else None

    @property
    def exhausted(self) -> bool:
        """Whether no question is left that is likely to change the ranking much."""
        return not self.offers or self.offers[0].worth < _WORTH_ASKING

    def replace(self, clues: Sequence[Clue]) -> None:
        self._history.append((self.clues, self.question))
        self._hear(clues)

    def say(self, reference: int, topic: int, answer: int | None) -> None:
        """It takes the place of any earlier answer to the same question. None only takes that back."""
        kept = [clue for clue in self.clues if clue[:2] != (reference, topic)]
        self.replace(kept if answer is None else [*kept, Clue(reference, topic, answer)])

    def said(self, reference: int, topic: int) -> int | None:
        return next((clue.answer for clue in reversed(self.clues) if clue[:2] == (reference, topic)), None)

    def answer(self, answer: int) -> None:
        if self.question is not None:
            self.say(self.question.reference, self.question.topic, answer)

    @property
    def can_undo(self) -> bool:
        return bool(self._history or self.clues)

    def undo(self) -> None:
        """Takes back the last change, and after those the answers that the interview began with."""
        clues, question = self._history.pop() if self._history else (self.clues[:-1], None)
        self._hear(clues)
        self.question = question or self.question

    def reasons(self, person: int) -> list[Reason]:
        """The words that their photos deny, and then the weightiest first, whether for the person or against.

        The evidence is about another day, so a man without glasses can be likelier than most to wear them. That
        counts in his rank, but as a reason it would be read as a claim about his photo.
        """
        evidence = self.belief.evidence[person]
        agreement = self._agreement[person]
        reasons = []
        for topic in self.topics:
            denied = topic in DESCRIBED and bool(agreement[topic] < 0)
            telling = abs(evidence[topic]) >= np.log(WORTH_SAYING) and evidence[topic] * agreement[topic] >= 0
            if denied or telling:
                reasons.append(Reason(topic, float(np.exp(evidence[topic])), denied))
        return sorted(reasons, key=lambda reason: (not reason.denied, -abs(evidence[reason.topic])))

    @property
    def nobody_fits(self) -> bool:
        """Whether everyone's photos deny at least one of the plain words."""
        return bool((self._agreement[:, DESCRIBED.start :] < 0).any(axis=1).all())

    def shortlist(self) -> int:
        """How many people it takes to hold nine tenths of the chance."""
        return int(np.searchsorted(np.sort(self.belief.probs)[::-1].cumsum(), 0.9 - 1e-9)) + 1
