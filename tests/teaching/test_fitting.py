import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.model.taught_head import regridding
from splitface_gui.teaching.block_ridge import block_ridge, flattened
from splitface_gui.teaching.features import imputed, pooled, unpooled
from splitface_gui.training.linear_probe import cross_val_predict, ridge, stratified_folds


def test_frames_that_share_only_their_take_score_as_chance():
    random = np.random.default_rng(0)
    takes = np.arange(40).repeat(4)
    labels = takes < 20
    part = (random.normal(size=(40, 30, 16))[takes] + 0.1 * random.normal(size=(160, 30, 16))).astype(np.float32)

    def accuracy(folds):
        margins = cross_val_predict(
            lambda train: block_ridge([part[train]], labels[train], takes[train]), flattened([part]), folds
        )
        return ((margins > 0) == labels).mean()

    assert accuracy(np.arange(160) % 4) == 1
    assert 0.3 < accuracy(stratified_folds(labels, takes)) < 0.7


@given(st.integers(2, 12), st.integers(2, 12))
def test_ridge_is_the_minimum_of_its_loss_with_few_features_or_many(count, width):
    random = np.random.default_rng(0)
    features, targets = random.normal(size=(count, width)), random.normal(size=count)
    line = ridge(features, targets, np.ones(count), 0.5)
    errors = line(features) - targets
    gradient = errors @ features + 0.5 * features.var(axis=0).sum() * line.weights
    assert np.allclose([*gradient, errors.sum()], 0, atol=1e-3)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 14)), min_size=1))
def test_a_take_is_never_split_between_folds(examples):
    labels, takes = map(np.array, zip(*examples, strict=True))
    assert len(set(zip(takes, stratified_folds(labels, takes), strict=True))) == len(set(takes))


@given(st.integers(2, 9), st.integers(2, 9), st.integers(1, 2))
def test_weights_on_blocks_and_on_cells_are_one_function(height, width, side):
    random = np.random.default_rng(0)
    grids = random.integers(0, 256, (1, height, width, 3), np.uint8)
    weights = random.normal(size=pooled(grids, side).shape[1:])
    expected = (pooled(grids, side) * weights).sum()
    assert np.isclose((grids * unpooled(weights, side, (height, width))).sum(), expected, atol=0.01)


@given(st.integers(0, 100))
def test_what_lies_beyond_the_frame_does_not_reach_the_fit(seed):
    random = np.random.default_rng(seed)
    grids, noise = random.normal(size=(2, 5, 4, 4, 3))
    in_frame = random.integers(0, 2, (5, 4, 4, 1))
    assert np.allclose(imputed(grids, in_frame), imputed(np.where(in_frame, grids, noise), in_frame))


@given(st.integers(1, 24), st.integers(1, 24), st.floats(0, 1), st.floats(0, 1))
def test_regridding_keeps_the_sum(cells, new_cells, offset, new_offset):
    assert np.allclose(regridding(cells, new_cells, offset, new_offset).sum(axis=0), 1)
