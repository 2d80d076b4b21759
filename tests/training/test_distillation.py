import contextlib
import dataclasses

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.recipes.live.channel_pruning import prune_block, shrink_stem
from scripts.recipes.live.distillation import mirrored
from scripts.recipes.live.train import schedule, train_cycles
from splitface_gui import SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.segments import SEGMENTS, segment_boxes
from splitface_gui.model.inputs import full_input
from splitface_gui.model.layers import normalised
from splitface_gui.model.resnet import Block, Stem, blocks_of, stems_of
from splitface_gui.model.weights import load_network
from splitface_gui.training import stages
from splitface_gui.training.examples import Sample, flipped
from splitface_gui.training.gptq import measuring_hessians
from splitface_gui.training.recipe import load_recipe
from splitface_gui.training.train import train
from splitface_gui.zoo.models import THINNED_FROM, open_model


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(0, 1000))
def test_thinning_loses_nothing_where_channels_repeat_each_other(seed):
    torch.manual_seed(seed)
    block = Block(1, 0).eval().requires_grad_(False)
    first = block.convolutions[0]
    first.conv.weight.copy_(first.conv.weight[torch.randperm(64) % 16] * (0.5 + torch.rand(64, 1, 1, 1)))
    inputs = torch.randn(4, 64, 8, 8)
    before = block(inputs)
    prune_block(block, 16, first(inputs).permute(0, 2, 3, 1).flatten(0, 2))
    assert block.width == 16 and torch.allclose(block.eval()(inputs), before, atol=1e-3)


def test_a_smaller_stem_makes_up_for_the_pixels_that_it_no_longer_sees():
    torch.manual_seed(0)
    stem = Stem().eval().requires_grad_(False)
    sample, other = torch.nn.functional.interpolate(torch.randn(8, 3, 8, 8), scale_factor=8, mode="bicubic").chunk(2)
    with measuring_hessians([stem.first.conv]) as hessians:
        stem(sample)
    before = stem(other)
    corner = stem.first.conv.weight[..., 1:, 1:].clone()
    shrink_stem(stem, 6, hessians[stem.first.conv])
    fitted = stem.eval()(other)
    stem.first.conv.weight.detach().copy_(corner)
    assert fitted.shape == before.shape and (fitted - before).norm() < (stem(other) - before).norm() / 3


def test_a_mirrored_sample_has_the_segments_of_the_mirrored_face(analyzer, portrait):
    face = analyzer.read(portrait).faces[0].evidence.detected.aligned
    visible = np.isin(SEGMENTS, ["UL12", "L34", "EP"])
    sample = mirrored(Sample(face.image, segment_boxes(face.points), visible, np.zeros(1), np.zeros(1)))
    assert np.array_equal(sample.image, flipped(face).image)
    assert np.array_equal(sample.boxes, segment_boxes(flipped(face).points))
    assert set(np.compress(sample.visible, SEGMENTS)) == {"UR12", "R34", "EP"}


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(stages, "load_imagenet", lambda _: None)
    return dataclasses.replace(load_recipe("best"), epochs=0.5, batch=2, max_photos=8, muon=False, small_until=0)


@torch.no_grad()
def make_redundant(network):
    """Give a network nothing that the slim shape cannot hold: a 6×6 stem, and 16 different channels in each block."""
    for stem in stems_of(network):
        stem.first.conv.weight[..., 0, :] = stem.first.conv.weight[..., 0] = 0
    for block in blocks_of(network):
        weight = block.convolutions[0].conv.weight
        weight.copy_(weight[torch.arange(len(weight)) % 16])


def test_a_thinned_model_keeps_the_layer_that_taught_attributes_read(
    own_photos, brief, analyzer, portrait, tmp_path, monkeypatch
):
    monkeypatch.setattr(stages, "load_imagenet", make_redundant)
    monkeypatch.setattr(stages, "gptq_rounding", contextlib.nullcontext)  # its noise would hide a small error
    dataset = load_dataset(own_photos)
    train(dataset, dataclasses.replace(brief, learning_rate=0), tmp_path / "wide", None, "cpu")
    wide = open_model(tmp_path / "wide")
    recipe = dataclasses.replace(schedule()[-1], epochs=0.5, batch=2, max_photos=8, muon=False, learning_rate=0)
    with pytest.raises(SplitFaceError, match="needs --start-from"):
        train(dataset, recipe, tmp_path / "slim", None, "cpu")
    with pytest.raises(SplitFaceError, match="--thin MODEL"):
        train(dataset, recipe, tmp_path / "slim", wide, "cpu")
    with pytest.raises(SplitFaceError, match="labelled with its own attributes"):
        train_cycles(own_photos, [recipe], tmp_path / "slim", dataclasses.replace(wide, attributes=("a", "b")))
    train_cycles(own_photos, [recipe], tmp_path / "slim", wide)
    slim = open_model(tmp_path / "slim")
    assert slim.training[THINNED_FROM] == wide.sha256 and len(slim.weights()) < 0.5 * len(wide.weights())
    pixels = normalised(torch.tensor(full_input(analyzer.read(portrait).faces[0].evidence.image, (128, 160))[None]))
    old, new = (load_network(each).full_trunk[:5](pixels).detach() for each in (wide, slim))
    assert (new - old).norm() < 0.005 * old.norm()
    assert slim.activation_ranges["full_trunk.4"] == wide.activation_ranges["full_trunk.4"]


@pytest.mark.shipped_weights
def test_a_run_that_began_before_its_starting_model_was_thinned_resumes(own_photos, brief, tmp_path):
    dataset = load_dataset(own_photos)
    recipe = dataclasses.replace(brief, max_photos=0)
    for split in dataset.splits.values():  # so that the stop comes after a step, not while faces are found
        cached_faces(split, dataset.centred)
    with pytest.raises(KeyboardInterrupt):
        train(dataset, recipe, tmp_path, None, "cpu", lambda: True)
    train(dataset, recipe, tmp_path, open_model("live"), "cpu")
    assert (open_model("live").architecture, open_model(tmp_path).architecture) == ("slim", "live")
