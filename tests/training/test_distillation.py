import dataclasses

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from splitface_gui import Analyzer, SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.segments import SEGMENTS, segment_boxes
from splitface_gui.model.inputs import FULL
from splitface_gui.model.resnet import Block, Stem
from splitface_gui.training import stages
from splitface_gui.training.channel_pruning import prune_block, shrink_stem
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
    with measuring_hessians([stem.first.conv]) as moments:
        stem(sample)
    before = stem(other)
    corner = stem.first.conv.weight[..., 1:, 1:].clone()
    shrink_stem(stem, 6, moments[stem.first.conv])
    fitted = stem.eval()(other)
    stem.first.conv.weight.detach().copy_(corner)
    assert fitted.shape == before.shape and (fitted - before).norm() < (stem(other) - before).norm() / 3


def test_a_mirrored_scene_has_the_segments_of_the_mirrored_face(analyzer, portrait):
    face = analyzer.read(portrait).faces[0].evidence.detected.aligned
    visible = np.isin(SEGMENTS, ["UL12", "L34", "EP"])
    scene = Sample(face.image, segment_boxes(face.points), visible, np.zeros(1), np.zeros(1)).mirrored()
    assert np.array_equal(scene.image, flipped(face).image)
    assert np.array_equal(scene.boxes, segment_boxes(flipped(face).points))
    assert set(np.compress(scene.visible, SEGMENTS)) == {"UR12", "R34", "EP"}


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(stages, "load_imagenet", lambda _: None)
    return dataclasses.replace(load_recipe("best"), epochs=0.5, batch=2, max_photos=8, muon=False, small_until=0)


def test_a_thinned_model_keeps_the_layer_that_taught_attributes_read(own_photos, brief, portrait, tmp_path):
    dataset = load_dataset(own_photos)
    train(dataset, brief, tmp_path / "wide", None, "cpu")
    wide = open_model(tmp_path / "wide")
    recipe = dataclasses.replace(brief, architecture="slim", learning_rate=1e-4)
    with pytest.raises(SplitFaceError, match="labelled with its own attributes"):
        train(dataclasses.replace(dataset, attributes=("a", "b")), recipe, tmp_path / "slim", wide, "cpu")
    with pytest.raises(SplitFaceError, match="needs --start-from"):
        train(dataset, recipe, tmp_path / "slim", None, "cpu")
    train(dataset, recipe, tmp_path / "slim", wide, "cpu")
    slim = open_model(tmp_path / "slim")
    assert slim.training[THINNED_FROM] == wide.sha256 and len(slim.weights()) < 0.5 * len(wide.weights())
    before, after = (Analyzer(each.path).read(portrait).faces[0].evidence.prediction for each in (wide, slim))
    old, new = (each.activations[FULL][0].astype(float) for each in (before, after))
    assert np.linalg.norm(new - old) < 0.3 * np.linalg.norm(old)
    assert slim.activation_ranges["full_trunk.4"] == wide.activation_ranges["full_trunk.4"]
    assert (before.segment_maps.shape[2:], after.segment_maps.shape[2:]) == ((4, 4), (3, 3))


def test_a_run_that_began_before_its_starting_model_was_thinned_resumes(own_photos, brief, tmp_path):
    dataset = load_dataset(own_photos)
    recipe = dataclasses.replace(brief, max_photos=0)
    for split in dataset.splits.values():  # so that the stop comes after a step, not while faces are found
        cached_faces(split, dataset.centred)
    with pytest.raises(KeyboardInterrupt):
        train(dataset, recipe, tmp_path, None, "cpu", lambda: True)
    train(dataset, recipe, tmp_path, open_model("live"), "cpu")
    assert (open_model("live").architecture, open_model(tmp_path).architecture) == ("slim", "live")
