import dataclasses

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.choices import COMMITTEES
from splitface_gui.model.calibration import Calibration, logit
from splitface_gui.model.committees import active, normalised, vote, weighted_logit
from splitface_gui.zoo.models import open_model


@pytest.fixture(scope="module")
def calibration():
    return Calibration.of(open_model("live"))


@given(st.sampled_from(list(COMMITTEES)), st.integers(0, 2**32 - 1))
def test_dropped_segments_have_no_weight(calibration, committee, seed):
    random = np.random.default_rng(seed)
    logits, visible = random.normal(0, 5, (16, 46)), random.random(14) < random.random()
    scores, weights = vote(committee, logits, visible, calibration)
    assert np.array_equal(
        scores, vote(committee, np.where(active(visible)[:, None], logits, 9), visible, calibration).scores
    )
    assert weights.sum(axis=0) == pytest.approx(1) and ((scores >= 0) & (scores <= 1)).all()


@given(st.integers(0, 2**32 - 1))
def test_torch_tensors_vote_as_arrays_do(calibration, seed):
    random = np.random.default_rng(seed)
    logits, visible = random.normal(0, 5, (3, 16, 46)), random.random((3, 14)) < random.random()
    parts = logits, visible, calibration.kept * calibration.weights, calibration.gains, calibration.offsets
    scores = weighted_logit(*map(torch.tensor, parts)).sigmoid().numpy()
    assert scores == pytest.approx(vote("weighted", logits, visible, calibration).scores)


@given(st.floats(0, 1), st.floats(0.005, 0.995))
def test_normalising_moves_the_threshold_to_the_middle(score, threshold):
    moved = normalised(np.array(score), np.array(threshold))
    assert 0 <= moved <= 1 + 1e-12
    assert abs(score - threshold) < 1e-9 or (moved > 0.5) == (score > threshold)


@pytest.mark.parametrize(
    ("committee", "expected"), [("hrp", 0.2), ("nsa-median", 0.6), ("nsa-product", 0.5869), ("full", 0.1)]
)
def test_the_papers_committees_on_a_worked_example(calibration, committee, expected):
    """The later a predictor, the better its rank. B12, the best, is dropped, which leaves the five before it."""
    plain = dataclasses.replace(
        calibration, thresholds=np.full((16, 46), 0.5), accuracy=np.repeat(np.arange(16.0)[:, None], 46, axis=1) / 16
    )
    scores = np.array([0.1] * 10 + [0.9, 0.4, 0.6, 0.72, 0.2, 0.99])
    given = vote(committee, np.repeat(logit(scores)[:, None], 46, axis=1), np.arange(14) < 13, plain).scores
    assert given == pytest.approx(expected, abs=1e-4)
