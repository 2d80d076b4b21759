import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.figures import accuracy
from splitface_gui.model.calibration import logit
from splitface_gui.training import calibrate
from splitface_gui.training.examples import Examples, flipped
from splitface_gui.training.loss import loss
from splitface_gui.training.recipe import Recipe, load_recipe
from splitface_gui.training.sensor_learner import SensorExamples
from splitface_gui.training.validation import Scored


@pytest.fixture(scope="module")
def faces(own_photos):
    return cached_faces(load_dataset(own_photos).splits["train"], centred=False)


def test_the_loss_weighs_the_rare_value_more_and_skips_what_is_not_counted():
    logits, counted, priors = torch.zeros(1, 16, 1), torch.arange(16).view(1, 16, 1) < 3, torch.tensor([0.1])
    rare, common = (loss(logits, torch.tensor([[label]]), counted, priors, Recipe()).item() for label in (True, False))
    assert (rare, common) == pytest.approx((3 * 0.9 * np.log(2), 3 * 0.1 * np.log(2)))


def test_a_flip_keeps_the_left_eye_on_the_left(faces):
    once = flipped(faces[0])
    assert once.points[7, 0] < once.points[10, 0] and np.allclose(flipped(once).points, faces[0].points, atol=1e-4)


@given(st.integers(0, 10**6))
def test_an_example_depends_only_on_its_number(faces, number):
    examples = Examples(faces, ("a", "b"), load_recipe("best"))
    alone, second = examples[range(number + 1, number + 2)], examples[range(number, number + 2)]
    assert np.array_equal(alone.full[0], second.full[1]) and len(second.crops) == second.visible.sum()


@given(st.integers(0, 10**6))
def test_occlusion_targets_are_chances(faces, number):
    pixels, targets, weights = SensorExamples(faces, 0)[range(number, number + 1)]
    assert pixels.dtype == np.uint8 and all(
        part.min() >= -1e-6 and part.max() <= 1 + 1e-6 for part in (targets, weights)
    )


def test_a_threshold_separates_what_can_be_separated():
    scores = np.array([0.05, 0.1, 0.2, 0.3])
    scored = Scored(np.tile(logit(scores)[:, None, None], (1, 16, 1)), np.ones((4, 14), bool), (scores > 0.15)[:, None])
    thresholds, right = calibrate.best_thresholds(scored)
    assert (right == 1).all() and ((thresholds > 0.1) & (thresholds <= 0.2)).all()


@given(st.integers(2, 16), st.integers(0, 10**6))
def test_pruning_keeps_full_gp_and_the_best_segments(count, seed):
    right = np.random.default_rng(seed).random((16, 1))
    kept = calibrate.pruned(right, count)
    assert kept.sum() == count and kept[:2].all() and right[2:][kept[2:]].min(initial=1) >= right[~kept].max(initial=0)


def test_balanced_accuracy_exposes_guessing():
    figures = accuracy(np.zeros((10, 1), bool), np.arange(10)[:, None] < 1)
    assert (figures["accuracy"], figures["balanced"], figures["interval"]) == (90, 50, pytest.approx(18.594))
