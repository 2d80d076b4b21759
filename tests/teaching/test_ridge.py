import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.model.taught_head import regridding
from splitface_gui.teaching import trust
from splitface_gui.teaching.features import blocks, on_cells
from splitface_gui.teaching.ridge import folds_of, held_out_margins, importances


def test_frames_that_share_only_their_take_score_as_chance():
    random = np.random.default_rng(0)
    takes = np.arange(40).repeat(4)
    labels = takes < 20
    part = (random.normal(size=(40, 30, 16))[takes] + 0.1 * random.normal(size=(160, 30, 16))).astype(np.float32)
    margins = held_out_margins([part], labels, takes, folds_of(labels, takes))
    trial = trust.trial_of(margins, labels, takes)
    assert trial.interval[0] < 0.5 < trial.interval[1]
    assert trial.interval[1] - trial.interval[0] > 0.25  # as for 40 examples, not 160
    assert "guessing" in " ".join(trust.warnings_of(labels, trial, 0, 0))
    assert trust.gain_of(margins, labels, importances(labels, takes))[1] < 0.1


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 14)), min_size=1))
def test_a_take_is_never_split_between_folds(examples):
    labels, takes = map(np.array, zip(*examples, strict=True))
    assert len(set(zip(takes, folds_of(labels, takes), strict=True))) == len(set(takes))


@given(st.integers(2, 9), st.integers(2, 9), st.integers(1, 2))
def test_weights_on_blocks_and_on_cells_are_one_function(height, width, side):
    random = np.random.default_rng(0)
    grids = random.integers(0, 256, (1, height, width, 3), np.uint8)
    weights = random.normal(size=blocks(grids, side).shape[1:])
    expected = (blocks(grids, side) * weights).sum()
    assert np.isclose((grids * on_cells(weights, side, (height, width))).sum(), expected, atol=0.01)


@given(st.integers(1, 24), st.integers(1, 24), st.floats(0, 1), st.floats(0, 1))
def test_regridding_keeps_the_sum(cells, new_cells, offset, new_offset):
    assert np.allclose(regridding(cells, new_cells, offset, new_offset).sum(axis=0), 1)
