"""The state of an interview: the witness's answers so far, the ranking that they give, and the next question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.clues import NOBODY, PERSON, TRAIT_TOPICS, Clue
from splitface_gui.lineup.questions import Question, ranked_questions
from splitface_gui.lineup.search import LikelihoodSearch

MIN_ODDS_RATIO = 1.1  # An answer that changes the odds by less than this factor is not mentioned.
_MIN_BITS = 0.003  # A question that is expected to give less information than this is not worth asking.


class Reason(NamedTuple):
    """How the answers about one topic affect one candidate."""

    topic: int
    ratio: float  # the likelihood of those answers for this person, divided by its average over the gallery
    contradicted: bool = False  # The topic is a trait, and the logits of this person's photos say the opposite.

    @property
    def in_favour(self) -> bool:
        return self.ratio > 1 and not self.contradicted


class Interview:
    def __init__(
        self,
        search: LikelihoodSearch,
        topics: Sequence[int] = range(PERSON),
        clues: Sequence[Clue] = (),
        excluded: int = NOBODY,
    ) -> None:
        """Only `topics` are asked about or given as reasons. The person `excluded` is never shown as a reference."""
        self.search = search
        self.topics = list(topics)
        self._excluded = excluded
        self._history: list[tuple[list[Clue], Question | None]] = []
        self._update(clues)

    def _update(self, clues: Sequence[Clue]) -> None:
        self.clues = list(clues)
        self.posterior = self.search.posterior(self.clues)
        self._agreement = self.search.agreement(self.clues)
        self.questions = ranked_questions(self.search, self.posterior, self.clues, self.topics, self._excluded)
        # The window replaces this when the witness picks a question of their own.
        self.question = self.questions[0] if self.questions else None

    @property
    def exhausted(self) -> bool:
        """Whether no remaining question is likely to change the ranking much."""
        return not self.questions or self.questions[0].expected_bits < _MIN_BITS

    def replace(self, clues: Sequence[Clue]) -> None:
        self._history.append((self.clues, self.question))
        self._update(clues)

    def set_answer(self, reference: int, topic: int, answer: int | None) -> None:
        """Replace any earlier answer to the same question. An answer of None just removes the earlier one."""
        kept = [clue for clue in self.clues if clue[:2] != (reference, topic)]
        self.replace(kept if answer is None else [*kept, Clue(reference, topic, answer)])

    def answer_to(self, reference: int, topic: int) -> int | None:
        return next((clue.answer for clue in reversed(self.clues) if clue[:2] == (reference, topic)), None)

    def answer(self, answer: int) -> None:
        """Answer the current question."""
        if self.question is not None:
            self.set_answer(self.question.reference, self.question.topic, answer)

    @property
    def can_undo(self) -> bool:
        return bool(self._history or self.clues)

    def undo(self) -> None:
        """Undo the last change. When there is none, remove the last of the clues that the interview began with."""
        clues, question = self._history.pop() if self._history else (self.clues[:-1], None)
        self._update(clues)
        self.question = question or self.question

    def reasons(self, person: int) -> list[Reason]:
        """List the traits that the person's photos contradict, and then the other reasons, strongest first.

        The likelihood is about another day, so a man who has no glasses in his photo can still be likelier than most
        to wear them. That raises his rank, but it is not listed in his favour: users would read it as a claim about
        his photo.
        """
        log_ratios, agreement = self.posterior.log_ratios[person], self._agreement[person]
        reasons = []
        for topic in self.topics:
            contradicted = topic in TRAIT_TOPICS and bool(agreement[topic] < 0)
            matters = abs(log_ratios[topic]) >= np.log(MIN_ODDS_RATIO) and log_ratios[topic] * agreement[topic] >= 0
            if contradicted or matters:
                reasons.append(Reason(topic, float(np.exp(log_ratios[topic])), contradicted))
        return sorted(reasons, key=lambda reason: (not reason.contradicted, -abs(log_ratios[reason.topic])))

    @property
    def nobody_fits(self) -> bool:
        """Whether every person's photos contradict at least one answer about a trait."""
        return bool((self._agreement[:, TRAIT_TOPICS.start :] < 0).any(axis=1).all())
