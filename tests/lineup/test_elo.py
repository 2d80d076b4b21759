import numpy as np
import pytest
from scipy.stats import pearsonr

from splitface_gui.lineup.attributes import MORE, NUM_ATTRIBUTES, SAME
from splitface_gui.lineup.elo import K_CHOICES, Tournament, choose_k, expected, pearson_distances, with_inferred
from splitface_gui.lineup.experiments.simulation import simulated_comparisons
from tests.lineup.made_up import compared, two_photos


def test_400_points_are_odds_of_ten_to_one():
    assert expected(np.array(400.0), np.array(0.0)) == pytest.approx(10 / 11)


@pytest.mark.parametrize(("answer", "start", "gain"), [(MORE, 0, 16), (SAME, 0, 0), (SAME, 400, 32 * (0.5 - 10 / 11))])
def test_one_game_moves_both_players_by_equation_2_3(answer, start, gain):
    ratings = np.zeros((2, NUM_ATTRIBUTES))
    ratings[0] = start
    change = Tournament(compared((0, 1, answer)), 2).play(ratings, 32) - ratings
    assert change[:, 0] == pytest.approx([gain, -gain], abs=1e-3)
    assert not change[:, 1:].any()


def test_playing_in_rounds_equals_playing_one_game_at_a_time():
    votes = simulated_comparisons(two_photos(15)[0])
    ratings = np.zeros((15, NUM_ATTRIBUTES))
    for row in np.random.default_rng(0).permutation(len(votes)):
        a, b = votes.pairs[row]
        change = 100 * ((votes.answers[row] + 1) / 2 - 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400)))
        ratings[a] += change
        ratings[b] -= change
    assert Tournament(votes, 15).play(np.zeros((15, NUM_ATTRIBUTES)), 100) == pytest.approx(ratings, abs=0.01)


def test_ratings_recover_the_order_behind_the_comparisons():
    truth = two_photos(60)[0]
    ratings = with_inferred(simulated_comparisons(truth), 60).play(np.zeros_like(truth), 100)
    assert pearsonr(truth, ratings).statistic.mean() > 0.75


def test_cross_validation_takes_the_least_k_for_random_answers_and_more_for_true_ones():
    votes, start = simulated_comparisons(two_photos(60)[0]), np.zeros((60, NUM_ATTRIBUTES))
    assert choose_k(votes, start) > min(K_CHOICES)
    votes.answers[:] = np.random.default_rng(0).integers(-1, 2, votes.answers.shape)
    assert choose_k(votes, start) == min(K_CHOICES)


def test_the_distance_is_one_minus_pearsons_r():
    one, other = two_photos(4)
    assert pearson_distances(one, other) == pytest.approx(1 - np.corrcoef(one, other)[:4, 4:])
