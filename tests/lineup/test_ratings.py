import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.lineup.attributes import LESS, MORE, NUM_ATTRIBUTES, SAME, SAME_THRESHOLD, UNKNOWN
from splitface_gui.lineup.ratings import fit_ratings
from tests.lineup.made_up import compared

RATING = st.floats(-4, 4) | st.just(np.nan)


@given(RATING, RATING, st.sampled_from([LESS, SAME, MORE]))
def test_one_answer_overrules_whatever_the_model_said(first, second, answer):
    automatic = np.repeat([[first], [second], [1.0]], NUM_ATTRIBUTES, axis=1)
    ratings = fit_ratings(automatic, compared((0, 1, answer)))
    difference = ratings.values[0, 0] - ratings.values[1, 0]
    assert abs(difference) <= SAME_THRESHOLD if answer == SAME else difference * answer > 0.9 * SAME_THRESHOLD
    assert ratings.answered.nonzero()[0].tolist() == [0, 1]
    np.testing.assert_array_equal(ratings.values[~ratings.answered], automatic[~ratings.answered])


def test_each_rating_says_where_it_came_from():
    automatic = np.zeros((3, NUM_ATTRIBUTES))
    automatic[2, 1] = np.nan
    ratings = fit_ratings(automatic, compared((0, 1, MORE), (1, 2, UNKNOWN)))
    assert [ratings.source(*cell) for cell in [(0, 0), (2, 0), (2, 1)]] == ["answered", "model-labelled", "hidden"]


def test_the_majority_of_annotators_decides():
    values = fit_ratings(
        np.zeros((2, NUM_ATTRIBUTES)), compared((0, 1, MORE), (0, 1, MORE), (0, 1, MORE), (0, 1, LESS))
    ).values
    assert values[0, 0] > values[1, 0]
