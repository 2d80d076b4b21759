import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.lineup.attributes import LESS, MORE, SAME, UNKNOWN
from splitface_gui.lineup.graph import missing_pairs
from splitface_gui.lineup.inference import infer
from tests.lineup.made_up import compared


def inferred(people, *rows):
    result = infer(compared(*rows), people)
    return {tuple(pair): answer for pair, answer in zip(result.pairs.tolist(), result.answers[:, 0], strict=True)}


@pytest.mark.parametrize(
    ("a_to_c", "b_to_c", "a_to_b"),
    [
        (SAME, SAME, SAME),
        (MORE, LESS, MORE),
        (MORE, SAME, MORE),
        (SAME, LESS, MORE),
        (LESS, MORE, LESS),
        (LESS, SAME, LESS),
        (SAME, MORE, LESS),
        (MORE, MORE, None),
        (LESS, LESS, None),
        (MORE, UNKNOWN, None),
    ],
)
def test_table_2_5(a_to_c, b_to_c, a_to_b):
    assert inferred(3, (0, 2, a_to_c), (1, 2, b_to_c)).get((0, 1)) == a_to_b


def test_a_given_comparison_is_never_inferred_over():
    assert inferred(3, (0, 1, MORE), (1, 2, MORE), (0, 2, LESS)) == {}


def test_chains_that_contradict_each_other_give_nothing():
    assert (0, 3) not in inferred(4, (0, 1, MORE), (1, 3, MORE), (0, 2, LESS), (2, 3, LESS))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=25))
def test_true_comparisons_lead_only_to_true_ones(levels):
    rows = [(a, b, np.sign(levels[a] - levels[b])) for a, b in missing_pairs(range(len(levels)), [])]
    for (a, b), answer in inferred(len(levels), *rows).items():
        assert answer == np.sign(levels[a] - levels[b])
