import numpy as np
import pytest
from scipy.special import ndtr

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.experiments.attribute_analysis import entropy, semantic_stability, two_groups
from splitface_gui.lineup.experiments.protocol import ErrorRates, PaperProtocol, cmc, compression
from splitface_gui.lineup.experiments.report import basis
from splitface_gui.lineup.experiments.results import answers_missing, evaluate
from splitface_gui.lineup.experiments.simulation import simulated_comparisons
from splitface_gui.lineup.gallery import PairLabel
from tests.lineup.made_up import make_gallery, two_photos


def test_cmc_and_compression():
    ranks = np.array([1] * 90 + [3] * 9 + [5])
    assert cmc(ranks, 5) == pytest.approx([0.9, 0.9, 0.99, 0.99, 1])
    assert compression(ranks, 10) == 0.3


def test_errors_match_the_theory_for_two_normal_distributions():
    errors = ErrorRates.of(np.random.default_rng(0).normal(1, 0.1, (900, 900)) - 0.2 * np.eye(900))
    assert errors.equal_error_rate == pytest.approx(ndtr(-1), abs=0.02)
    assert errors.area_under_roc == pytest.approx(ndtr(np.sqrt(2)), abs=0.02)


def test_distances_that_say_nothing_score_as_a_coin_does():
    errors = ErrorRates.of(np.ones((5, 5)))
    assert (errors.equal_error_rate, errors.area_under_roc) == pytest.approx((0.5, 0.5))


def test_entropy_is_one_for_an_even_spread_and_zero_for_none():
    assert entropy(np.column_stack([np.arange(200), np.zeros(200)])) == pytest.approx([1, 0])


def test_more_comparisons_identify_and_verify_better():
    protocol = PaperProtocol(simulated_comparisons(two_photos(60)[0]), 60)
    assert protocol.identification(10).mean() < protocol.identification(1).mean() < 25
    assert protocol.verification(10).equal_error_rate < protocol.verification(1).equal_error_rate < 0.5


def test_a_probes_comparisons_are_not_in_the_signature_that_it_is_matched_with(monkeypatch):
    votes = simulated_comparisons(two_photos(60)[0])
    votes.answers[:] = np.random.default_rng(0).integers(-1, 2, votes.answers.shape)
    monkeypatch.setattr("splitface_gui.lineup.experiments.protocol.infer", lambda given, _: given[np.arange(0)])
    assert PaperProtocol(votes, 60).identification(2).mean() == pytest.approx(30, abs=6)


def test_semantic_stability_is_high_where_annotators_agree_and_negative_where_they_do_not():
    votes = simulated_comparisons(two_photos(40)[0])
    both = votes + votes
    both.answers[len(votes) :, 0] *= -1
    stability = semantic_stability(both, np.repeat(["one", "two"], len(votes)), 40, 100)
    assert stability[0] < -0.9
    assert stability[1:].min() > 0.9


def test_no_annotator_is_in_both_groups():
    assert two_groups(np.array(list("aaaabbcc"))).tolist() == [False] * 4 + [True] * 4


def test_peoples_answers_are_used_once_there_are_enough_and_each_one_counts(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 9)
    pairs = gallery.plan().tolist()[:18]
    *most, last = [PairLabel(first, second, "me", each, 1) for each in range(6) for first, second in pairs]
    assert answers_missing(gallery.roster()) == len(most) + 1
    gallery.record(most)
    results = evaluate(gallery.roster())
    assert results.simulated
    assert "need at least 1 more" in basis(results)
    gallery.record([last])
    results = evaluate(gallery.roster())
    assert (results.simulated, results.given, len(results.names)) == (False, 108, 9)
    assert evaluate(gallery.roster(), simulate=True).simulated


def test_many_answers_about_a_few_pairs_or_one_attribute_are_not_enough(tmp_path):
    few_pairs = make_gallery(tmp_path / "pairs.lineup", 12)
    few_pairs.record(
        [PairLabel(n, n + 1, who, each, 1) for n in range(1, 12) for each in range(NUM_ATTRIBUTES) for who in "ab"]
    )
    one_attribute = make_gallery(tmp_path / "attribute.lineup", 30)
    one_attribute.record([PairLabel(first, second, "me", 0, 1) for first in range(1, 31) for second in range(1, first)])
    assert answers_missing(few_pairs.roster()) > 0
    assert answers_missing(one_attribute.roster()) > 0
