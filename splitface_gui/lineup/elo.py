"""The paper's search: Elo ratings, signatures and Pearson distance."""

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, UNKNOWN
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, Clues, answered_clues
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.inference import infer

POINTS_PER_DEVIATION = 400  # This converts an automatic rating to Elo points, which are centred on 0, not on 1500.
K_CHOICES = (25, 50, 100, 200, 400)
_FOLDS = 3


def expected(rating: np.ndarray, opponent: np.ndarray) -> np.ndarray:
    """The expected score E of the paper's eq. 2.1."""
    return 1 / (1 + np.exp((opponent - rating) * (np.float32(np.log(10)) / 400)))


def surprise(rating: np.ndarray, opponent: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """S − E of eq. 2.3, where less, same and more score 0, 0.5 and 1. It is zero for UNKNOWN."""
    return (answers != UNKNOWN) * ((answers + 1) * np.float32(0.5) - expected(rating, opponent))


class Tournament:
    """Plays comparisons as games, in a fixed random order. Games with no player in common are computed together."""

    def __init__(self, comparisons: Comparisons, people: int) -> None:
        self._comparisons = comparisons
        order = np.random.default_rng(0).permutation(len(comparisons))
        free_from, rounds = [0] * people, []
        for first, second in comparisons.pairs[order].tolist():
            rounds.append(max(free_from[first], free_from[second]))
            free_from[first] = free_from[second] = rounds[-1] + 1
        self._rounds = np.split(order[np.argsort(rounds)], np.bincount(np.array(rounds, int)).cumsum()[:-1])

    def play(self, start: np.ndarray, k: float, without: np.ndarray | None = None) -> np.ndarray:
        """Return the (people, 24) ratings after playing all rows except `without` (eq. 2.3 and 2.4)."""
        ratings, answers = start.astype(np.float32), self._comparisons.answers.copy()
        if without is not None:
            answers[without] = UNKNOWN
        for rows in self._rounds:
            first, second = self._comparisons.pairs[rows].T
            change = k * surprise(ratings[first], ratings[second], answers[rows])
            ratings[first] += change
            ratings[second] -= change
        return ratings


def with_inferred(given: Comparisons, people: int) -> Tournament:
    return Tournament(given + infer(given, people), people)


def choose_k(given: Comparisons, start: np.ndarray) -> int:
    """Choose the K whose ratings best predict held-out comparisons. Each fold infers from its own comparisons only."""
    folds = np.random.default_rng(0).permutation(len(given)) % _FOLDS
    errors = np.zeros(len(K_CHOICES))
    for fold in range(_FOLDS):
        tournament, held_out = with_inferred(given[folds != fold], len(start)), given[folds == fold]
        for index, k in enumerate(K_CHOICES):
            first, second = tournament.play(start, k)[held_out.pairs.T]
            errors[index] += (surprise(first, second, held_out.answers) ** 2).sum()
    return K_CHOICES[errors.argmin()]


def probe_signatures(opponents: np.ndarray, answers: np.ndarray, k: float) -> np.ndarray:
    """Rate probes by eq. 2.3, starting from 0. Their opponents' (comparisons, ..., 24) ratings stay fixed."""
    signatures = np.zeros(opponents.shape[1:])
    for opponent, answer in zip(opponents, answers, strict=True):
        signatures += k * surprise(signatures, opponent, answer)
    return signatures


def standardise_rows(table: np.ndarray) -> np.ndarray:
    """Centre and scale each row, so that the dot product of two is Pearson's r. A constant row becomes zeros."""
    centred = table - table.mean(axis=-1, keepdims=True)
    return centred / np.linalg.norm(centred, axis=-1, keepdims=True).clip(1e-9)


def pearson_distances(probes: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """Eq. 2.6, from each probe to each signature."""
    return 1 - standardise_rows(probes) @ standardise_rows(signatures).T


class EloSearch:
    def __init__(self, automatic: np.ndarray, given: Comparisons | None, probe_k: float) -> None:
        """People start from their automatic ratings; given and inferred comparisons then move them."""
        self.signatures = np.nan_to_num(automatic) * POINTS_PER_DEVIATION
        if given:
            k = choose_k(given, self.signatures)
            self.signatures = with_inferred(given, len(automatic)).play(self.signatures, k)
        self._probe_k = probe_k

    def scores(self, clues: Clues) -> np.ndarray:
        """Pearson's r with each person, over the attributes that were answered. Only comparisons count."""
        references, attributes, answers = answered_clues(ATTRIBUTE_TOPICS, clues)
        asked = attributes[:, None] == np.arange(NUM_ATTRIBUTES)
        turns = asked.cumsum(axis=0)[asked] - 1  # the number of earlier answers about the same attribute
        opponents = np.zeros((turns.max(initial=0) + 1, NUM_ATTRIBUTES))
        outcomes = np.full(opponents.shape, UNKNOWN)
        opponents[turns, attributes], outcomes[turns, attributes] = self.signatures[references, attributes], answers
        probe, used = probe_signatures(opponents, outcomes, self._probe_k), asked.any(axis=0)
        used |= used.sum() < 3  # Over two attributes r would be ±1 for everyone, so all 24 are used instead.
        return 1 - pearson_distances(probe[used], self.signatures[:, used])
