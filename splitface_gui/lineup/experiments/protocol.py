"""The paper's identification and verification experiments, in which every answer is about the same photo."""

from typing import NamedTuple

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, UNKNOWN
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.elo import Tournament, choose_k, pearson_distances, probe_signatures
from splitface_gui.lineup.inference import infer

FOLDS = 6
_MAX_REPEATS, _CONVERGED = 8, 0.01
THRESHOLDS = np.linspace(0, 2, 401)  # of Pearson distance


def cmc(ranks: np.ndarray, people: int) -> np.ndarray:
    """The cumulative match characteristic: the fraction of searches that found the person by rank 1, 2 and so on."""
    return np.bincount(ranks, minlength=people + 1)[1:].cumsum() / len(ranks)


def compression(ranks: np.ndarray, people: int) -> float:
    """The fraction of the gallery that one must look through to find the person 99 times in 100."""
    return float(np.quantile(ranks, 0.99, method="inverted_cdf") / people)


class ErrorRates(NamedTuple):
    """The false accept and false reject rates at each of THRESHOLDS."""

    false_accepts: np.ndarray
    false_rejects: np.ndarray

    @classmethod
    def of(cls, distances: np.ndarray) -> "ErrorRates":
        """The diagonal holds the distances between two signatures of one person."""
        bins = np.ceil(distances.clip(0, 2) / THRESHOLDS[1]).astype(np.int16)
        everyone, genuine = (
            np.bincount(part, minlength=len(THRESHOLDS)).cumsum() for part in (bins.ravel(), bins.diagonal())
        )
        return cls((everyone - genuine) / (bins.size - len(bins)), 1 - genuine / len(bins))

    @property
    def equal_error_rate(self) -> float:
        return float(np.interp(0, np.r_[-1, self.false_accepts - self.false_rejects], np.r_[0, self.false_accepts]))

    @property
    def area_under_roc(self) -> float:
        return float(np.trapezoid(np.r_[0, 1 - self.false_rejects], np.r_[0, self.false_accepts]))


class PaperProtocol:
    """A probe is a signature made from c of a person's comparisons, which are held out of the gallery's ratings."""

    def __init__(self, given: Comparisons, people: int) -> None:
        self.people, self._start = people, np.zeros((people, NUM_ATTRIBUTES))
        self.inferred = infer(given, people)
        self.k = choose_k(given, self._start)
        pool = given + self.inferred
        self._tournament, self._size = Tournament(pool, people), len(pool)
        self.ratings = self._tournament.play(self._start, self.k)
        self._both = pool + pool.mirrored()
        self._degrees = np.bincount(self._both.pairs[:, 0], minlength=people)
        self._rng = np.random.default_rng(0)

    @property
    def largest_c(self) -> int:
        """A probe may use at most half of a person's comparisons, because the rest must make their signature."""
        return max(1, int(np.median(self._degrees)) // 2)

    def _shuffle_by_person(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Shuffle the rows and group them by person. Return them, and the position of each within its group."""
        rows = self._rng.permutation(rows)
        rows = rows[np.argsort(self._both.pairs[rows, 0], kind="stable")]
        owners = self._both.pairs[rows, 0]
        return rows, np.arange(len(rows)) - np.searchsorted(owners, owners)

    def _probes(self, people: np.ndarray, rows: np.ndarray, positions: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        owners, others = self._both.pairs[rows].T
        opponents = np.zeros((positions.max(initial=0) + 1, len(people), NUM_ATTRIBUTES), np.float32)
        answers, cells = np.full(opponents.shape, UNKNOWN, np.int8), (positions, np.searchsorted(people, owners))
        opponents[cells], answers[cells] = ratings[others], self._both.answers[rows]
        return probe_signatures(opponents, answers, self.k)

    def _fold_ranks(self, tested: np.ndarray, c: int) -> np.ndarray:
        is_tested = np.isin(np.arange(self.people), tested)[self._both.pairs]
        rows, positions = self._shuffle_by_person(np.flatnonzero(is_tested[:, 0] & ~is_tested[:, 1]))
        taken = positions < np.minimum(c, self._degrees[self._both.pairs[rows, 0]] // 2)
        signatures = self._tournament.play(self._start, self.k, without=rows[taken] % self._size)
        distances = pearson_distances(self._probes(tested, rows[taken], positions[taken], signatures), signatures)
        return (distances <= distances[np.arange(len(tested)), tested, None]).sum(axis=1)

    def identification(self, c: int) -> np.ndarray:
        """Return ranks from six-fold cross-validation, repeated until the CMC curve's harmonic mean converges."""
        ranks, before = np.zeros(0, int), np.inf
        for _ in range(_MAX_REPEATS):
            folds = np.array_split(self._rng.permutation(self.people), FOLDS)
            ranks = np.concatenate([ranks, *(self._fold_ranks(np.sort(fold), c) for fold in folds)])
            mean = 1 / np.mean(1 / cmc(ranks, self.people).clip(1e-3))
            if abs(mean - before) < _CONVERGED:
                break
            before = mean
        return ranks

    def verification(self, c: int) -> ErrorRates:
        """Compare two signatures of each person, which come from disjoint sets of `c` comparisons."""
        rows, positions = self._shuffle_by_person(np.arange(len(self._both)))
        halves = [(positions < 2 * c) & (positions % 2 == half) for half in (0, 1)]
        one, other = (
            self._probes(np.arange(self.people), rows[half], positions[half] // 2, self.ratings) for half in halves
        )
        return ErrorRates.of(pearson_distances(one.astype(np.float32), other.astype(np.float32)))
