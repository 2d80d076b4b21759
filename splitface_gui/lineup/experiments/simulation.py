"""Simulated annotators and witnesses, who answer from automatic ratings."""

from collections.abc import Callable

import numpy as np

from splitface_gui.lineup.attributes import COUNT, LESS, UNKNOWN, answers_to
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.graph import missing_pairs
from splitface_gui.lineup.search import rank_of


def spoiled(answers: np.ndarray, wrong: float, chance: np.random.Generator) -> np.ndarray:
    """A share `wrong` of the answers become one of the other two."""
    others = (answers - LESS + chance.integers(1, 3, answers.shape)) % 3 + LESS
    return np.where((chance.random(answers.shape) < wrong) & (answers != UNKNOWN), others, answers)


def parade(person: int, people: int, count: int, chance: np.random.Generator) -> np.ndarray:
    """Up to `count` other people, at random."""
    others = chance.choice(people - 1, min(count, people - 1), replace=False)
    return others + (others >= person)


def clue_table(references: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Clues as rows, from (references, 24) answers."""
    return np.column_stack([references.repeat(COUNT), np.tile(np.arange(COUNT), len(references)), answers.ravel()])


def _deviations(ratings: np.ndarray) -> np.ndarray:
    return np.sqrt(np.ma.masked_invalid(ratings).var(axis=0).filled(1)).clip(1e-6)


def simulated_votes(ratings: np.ndarray) -> Comparisons:
    """The comparison graph, answered by someone who sees exactly these ratings."""
    pairs = np.array(missing_pairs(range(len(ratings)), []))
    first, second = ratings[pairs.T] / _deviations(ratings)
    return Comparisons(pairs, answers_to(first - second).astype(np.int8))


class Witnesses:
    """One witness for each person that `seen` has ratings for, from another photo than the gallery's."""

    def __init__(self, gallery: np.ndarray, seen: np.ndarray, wrong: float = 0, seed: int = 0) -> None:
        self._gallery, self._seen, self._wrong = gallery, seen, wrong
        self._deviation = _deviations(gallery)
        self._chance = np.random.default_rng(seed)
        self.people = np.flatnonzero(~np.isnan(seen).all(axis=1)).tolist()

    def _answers(self, person: int, references: np.ndarray) -> np.ndarray:
        differences = (self._seen[person] - self._gallery[references]) / self._deviation
        return spoiled(answers_to(differences), self._wrong, self._chance)

    def parade_ranks(self, scores: Callable[[np.ndarray], np.ndarray], count: int) -> np.ndarray:
        """Each person's rank, after comparisons with `count` others on all 24 attributes."""
        ranks = []
        for person in self.people:
            references = parade(person, len(self._gallery), count, self._chance)
            ranks.append(rank_of(person, scores(clue_table(references, self._answers(person, references)))))
        return np.array(ranks)
