import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from splitface_gui.evaluation.metrics import accuracy, paired_gain, roc_auc


def test_balanced_accuracy_and_auc_expose_guessing():
    metrics = accuracy(np.zeros((10, 1)), np.arange(10)[:, None] < 1, np.ones((10, 1), bool))
    assert (metrics["accuracy"], metrics["balanced"], metrics["auc"]) == (90, 50, 50)


@given(st.integers(1, 60), st.floats(0, 1))
def test_one_attributes_interval_is_wilsons(count, fraction):
    right = round(fraction * count)
    metrics = accuracy(np.ones((count, 1)), np.arange(count)[:, None] < right, np.ones((count, 1), bool))
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert (metrics["low"], metrics["high"]) == pytest.approx((100 * expected.low, 100 * expected.high), abs=0.01)


@pytest.mark.parametrize("photos", [3, 10, 50])
def test_the_interval_covers_the_truth_when_a_photos_answers_go_together(photos):
    random = np.random.default_rng(photos)
    covered = 0
    for _ in range(200):
        right = random.random((photos, 10)) < random.beta(4.5, 0.5, (photos, 1))
        metrics = accuracy(right.astype(float), np.ones_like(right), np.ones_like(right))
        covered += metrics["low"] <= 90 <= metrics["high"]
    assert covered >= 180


def test_a_tie_on_three_photos_is_not_certain():
    same = np.ones((3, 1), bool)
    assert paired_gain(same, same, same, same)["interval"] > 50


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=20))
def test_auc_is_the_fraction_of_pairs_in_order(rows):
    scores, labels = map(np.array, zip(*rows, (2, True), (1, False), strict=True))
    pairs = np.sign(scores[labels][:, None] - scores[~labels])
    assert roc_auc(scores, labels) == pytest.approx((pairs.mean() + 1) / 2)


@given(st.integers(0, 1000))
def test_what_stands_under_a_blank_label_changes_nothing(seed):
    scores, probs, blanks = np.random.default_rng(seed).random((3, 12, 3))
    known = (blanks < 0.6) | (np.arange(12) == 0)[:, None]
    labels = probs < 0.5
    assert accuracy(scores, labels, known) == accuracy(scores, labels ^ ~known, known)
