"""Comparing a gallery's people in short rounds, with every answer saved as it is given."""

from dataclasses import dataclass, field

import numpy as np

from splitface_gui.lineup.attributes import LESS, MORE, NUM_ATTRIBUTES, UNKNOWN, answers_to
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.gallery import Gallery, PairLabel
from splitface_gui.lineup.roster import name_key

ROUND_LENGTH = 10  # questions


@dataclass
class Round:
    """A few pairs of the comparison graph, all on one attribute."""

    attribute: int
    annotator: str
    rows: list[int]  # indices into `AnnotationSession.pairs`
    second_opinion: bool  # whether other annotators have already answered these pairs
    rated_before: int  # `AnnotationSession.rated` when the round began
    answers: list[int] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return len(self.answers) == len(self.rows)


class AnnotationSession:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.pairs = gallery.plan()
        roster = gallery.roster()
        self.people = len(roster)
        self._members = np.searchsorted(roster.ids, self.pairs)
        self._clarity = roster.portrait_clarity[self._members].min(axis=1)
        self._modelled = answers_to(np.subtract(*roster.automatic_ratings[self._members.T]))
        self._spellings = roster.annotator_spellings()
        self._asked: dict[str, np.ndarray] = {}  # For each annotator, a (pairs, 24) mask of what they have answered.
        # The number of answers about each person and attribute, not counting "don't know".
        self._known = np.zeros((self.people, NUM_ATTRIBUTES), int)
        np.add.at(self._known, roster.given.pairs, roster.given.known[:, None])
        rows = {(first, second): row for row, (first, second) in enumerate(self.pairs.tolist())}
        given = roster.ids[roster.given.pairs].tolist(), roster.annotators.tolist(), roster.asked
        for (first, second), annotator, asked in zip(*given, strict=True):
            if (row := rows.get((first, second))) is not None:
                self._by(annotator)[row] = asked

    def _by(self, annotator: str) -> np.ndarray:
        return self._asked.setdefault(annotator, np.zeros(self._clarity.shape, bool))

    def rated(self, attribute: int) -> int:
        """Count the people who have been compared on an attribute."""
        return int(np.count_nonzero(self._known[:, attribute]))

    def _choose(self, attribute: int, waiting: np.ndarray) -> list[int]:
        """Greedily choose pairs of the people with the fewest answers, and break ties by clarity."""
        rows = np.flatnonzero(waiting)
        counts = self._known[:, attribute].copy()
        chosen: list[int] = []
        while len(rows) and len(chosen) < ROUND_LENGTH:
            best = (counts[self._members[rows]].sum(axis=1) - self._clarity[rows, attribute]).argmin()
            chosen.append(int(rows[best]))
            counts[self._members[rows[best]]] += 1
            rows = np.delete(rows, best)
        return chosen

    def _usefulness(self) -> np.ndarray:
        """Score how much a round on each attribute would help.

        The score is high if people can see the attribute but the model misses much of what they see, if these faces
        differ in it, and if it has few answers so far.
        """
        crowd = shipped_fit().crowd_correlations
        differing = np.isin(self._modelled, (LESS, MORE)).sum(axis=0) / max(len(self.pairs), 1)
        answers_each = self._known.sum(axis=0) / max(self.people, 1)
        return (0.05 + crowd * (1 - crowd**2)) * (0.1 + differing) / (1 + 2 * answers_each)

    def rounds(self, annotator: str, attributes: list[int]) -> list[Round]:
        """Offer a round for each attribute that has questions left: the most useful first, and second opinions last."""
        annotator = self._spellings.get(name_key(annotator), annotator)
        clear = self._clarity > 0
        fresh = clear & ~np.any([np.zeros_like(clear), *self._asked.values()], axis=0)
        unseen = clear & ~self._asked.get(annotator, np.zeros_like(clear))
        usefulness = self._usefulness()
        rounds = []
        for attribute in attributes:
            again = not fresh[:, attribute].any()
            if rows := self._choose(attribute, (unseen if again else fresh)[:, attribute]):
                rounds.append(Round(attribute, annotator, rows, again, self.rated(attribute)))
        return sorted(rounds, key=lambda each: (each.second_opinion, -usefulness[each.attribute]))

    def pair(self, current: Round) -> tuple[int, int]:
        """Return the roster indices of the two people to compare next."""
        first, second = self._members[current.rows[len(current.answers)]].tolist()
        return first, second

    def answer(self, current: Round, answer: int) -> None:
        self._gallery.record([self._label(current, len(current.answers), answer)])
        self._spellings.setdefault(name_key(current.annotator), current.annotator)
        self._mark(current, current.rows[len(current.answers)], answer, True)
        current.answers.append(answer)

    def undo(self, current: Round) -> None:
        if current.answers:
            last = len(current.answers) - 1
            self._gallery.retract(self._label(current, last, current.answers[last]))
            self._mark(current, current.rows[last], current.answers.pop(), False)

    def _label(self, current: Round, number: int, answer: int) -> PairLabel:
        first, second = self.pairs[current.rows[number]].tolist()
        return PairLabel(first, second, current.annotator, current.attribute, answer)

    def _mark(self, current: Round, row: int, answer: int, asked: bool) -> None:
        self._by(current.annotator)[row, current.attribute] = asked
        if answer != UNKNOWN:
            self._known[self._members[row], current.attribute] += 1 if asked else -1

    def corrections(self, current: Round) -> int:
        """How many of the round's answers differ from the automatic ratings."""
        modelled = self._modelled[current.rows, current.attribute]
        return sum(answer not in (UNKNOWN, model) for answer, model in zip(current.answers, modelled, strict=False))
