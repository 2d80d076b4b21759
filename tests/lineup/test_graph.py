import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from splitface_gui.lineup.graph import missing_pairs


@given(st.integers(0, 40), st.integers(2, 40))
def test_an_extended_graph_is_connected_and_gives_everyone_four_comparisons(before, more):
    people = before + more
    pairs = missing_pairs(range(before), [])
    pairs += missing_pairs(range(people), pairs)
    assert len(set(pairs)) == len(pairs)
    assert all(first < second for first, second in pairs)
    assert np.bincount(np.ravel(pairs), minlength=people).min() >= min(4, people - 1)
    assert connected_components(coo_array((np.ones(len(pairs)), np.transpose(pairs)), (people, people)))[0] == 1
    assert missing_pairs(range(people), pairs) == []


def test_the_graph_asks_for_hardly_more_than_it_must():
    assert len(missing_pairs(range(500), [])) <= 1.02 * 500 * 4 / 2
