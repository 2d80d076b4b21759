"""Relation inference: the comparisons that follow from given ones."""

import numpy as np
from scipy.sparse import csr_array

from splitface_gui.lineup.attributes import LESS, MORE, NUM_ATTRIBUTES, SAME
from splitface_gui.lineup.comparisons import Comparisons

# Chains are short, because "same" is not quite transitive and one wrong answer spoils every chain through it.
MAX_CHAIN = 3


def _relation(pairs: np.ndarray, people: int) -> csr_array:
    return csr_array((np.ones(len(pairs), np.int32), tuple(pairs.T)), shape=(people, people))


def _follows(pairs: np.ndarray, answers: np.ndarray, people: int) -> tuple[csr_array, csr_array]:
    """Infer one attribute's "more" and "same" relations. Products of adjacency matrices count the chains."""
    given_more, given_same = (_relation(pairs[answers == answer], people) for answer in (MORE, SAME))
    given_at_least = given_more + given_same
    settled = given_at_least + given_more.T + _relation(np.arange(people).repeat(2).reshape(-1, 2), people)
    more, same = given_more, given_same
    all_more = all_same = csr_array((people, people), dtype=bool)
    for _ in range(MAX_CHAIN - 1):
        more, same = more @ given_at_least + same @ given_more, same @ given_same
        reached = more + more.T + same
        all_more += (2 * more > reached) > settled.astype(bool)
        all_same += (2 * same > reached) > settled.astype(bool)
        settled += reached
    return all_more, all_same


def infer(given: Comparisons, people: int) -> Comparisons:
    """Apply the paper's Table 2.5 along chains of given comparisons.

    Only what was not given is returned. The shortest chains between two people decide, and where
    they disagree, more than half of them must agree.
    """
    both = given + given.mirrored()
    found = []
    for attribute in range(NUM_ATTRIBUTES):
        more, same = _follows(both.pairs, both.answers[:, attribute], people)
        for answer, relation in ((MORE, more), (LESS, more.T), (SAME, same)):
            first, second = relation.nonzero()
            keys = (first.astype(np.int64) * people + second)[first < second]
            found.append(np.stack([keys, np.full_like(keys, attribute), np.full_like(keys, answer)]))
    keys, attributes, answers = np.concatenate(found, axis=1)
    pairs, rows = np.unique(keys, return_inverse=True)
    return Comparisons.gather(np.column_stack(np.divmod(pairs, people)), rows, attributes, answers)
