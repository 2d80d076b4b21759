import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from splitface_gui import SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split
from splitface_gui.model.calibration import logit
from splitface_gui.model.layers import normalised
from splitface_gui.model.resnet import Block, Stem, load_imagenet
from splitface_gui.training import calibrate
from splitface_gui.training.examples import Examples, flipped
from splitface_gui.training.loss import loss
from splitface_gui.training.recipe import Recipe, load_recipe
from splitface_gui.training.sensor_examples import SensorExamples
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
    assert pixels.dtype == np.uint8 and targets.min() >= -1e-6 and targets.max() <= 1 + 1e-6
    assert weights.min() >= 0 and weights.max() <= 6 + 1e-5  # on an outline on the face


def test_a_threshold_separates_what_can_be_separated():
    scores = np.array([0.05, 0.1, 0.2, 0.3])
    scored = Scored(np.tile(logit(scores)[:, None, None], (1, 16, 1)), np.ones((4, 14), bool), (scores > 0.15)[:, None])
    thresholds, right = calibrate.best_thresholds(scored)
    assert (right == 1).all() and ((thresholds > 0.1) & (thresholds <= 0.2)).all()


@given(st.integers(2, 16), st.integers(0, 10**6))
def test_pruning_keeps_full_gp_and_the_best_segments(count, seed):
    right = np.random.default_rng(seed).random((16, 1))
    kept = calibrate.predictors_to_keep(right, count)
    assert kept.sum() == count and kept[:2].all() and right[2:][kept[2:]].min(initial=1) >= right[~kept].max(initial=0)


def made_up(count, blank=None):
    """Every predictor is sure, and right on the first `count` faces. Any others are wrong, and have no label."""
    labels = (np.arange(count + (blank or 0)) % 2 == 0)[:, None]
    unlabelled = (np.arange(len(labels)) >= count)[:, None]
    logits = np.tile(np.where(labels ^ unlabelled, 6.0, -6.0)[:, None], (1, 16, 1))
    scored = Scored(logits, np.ones((len(labels), 14), bool), labels)
    kept = np.ones((16, 1), bool)
    return calibrate.calibrate(scored, scored, ~unlabelled, np.array([0.5]), np.zeros(1), kept, np.zeros((16, 1)))


def test_two_faces_make_for_less_confidence_than_many():
    few = made_up(2)
    many = made_up(400)
    assert few.committee_accuracy < 0.85 and many.committee_accuracy > 0.99 and few.gains < 0.7 * many.gains


def test_blank_labels_take_no_part_in_calibration():
    without = made_up(10)
    blanks = made_up(10, blank=30)
    for name in ("gains", "offsets", "guessing", "committee_accuracy", "thresholds", "accuracy", "information"):
        assert np.allclose(getattr(blanks, name), getattr(without, name), atol=1e-3)


def test_a_blank_label_takes_no_part_in_the_loss(own_photos):
    split = load_dataset(own_photos).splits["train"]
    faces = cached_faces(Split(split.photos, split.labels, np.tile([False, True], (len(split), 1))), centred=False)
    assert Examples(faces, ("a", "b"), load_recipe("best"))[range(3)].known.tolist() == [[True, False]] * 3


def test_imagenet_weights_fill_every_block_and_allow_for_our_normalisation(tmp_path, monkeypatch):
    def norm(name, width):
        layer = torch.nn.BatchNorm2d(width)
        return {f"{name}.{key}": value + torch.rand(value.shape) for key, value in layer.state_dict().items()}

    torch.manual_seed(0)
    weights = {"conv1.weight": torch.randn(64, 3, 7, 7)} | norm("bn1", 64)
    shapes = {"layer2.0.conv1": (64, 3), "layer2.0.conv2": (128, 3), "layer2.0.downsample.0": (64, 1)}
    for (name, (inputs, side)), after in zip(shapes.items(), ("bn1", "bn2", "downsample.1"), strict=True):
        weights |= {f"{name}.weight": torch.randn(128, inputs, side, side)} | norm(f"layer2.0.{after}", 128)
    save_file(weights, tmp_path / "model.safetensors")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: str(tmp_path / "model.safetensors"))
    stem, block = network = torch.nn.Sequential(Stem(), Block(2, 0)).eval()
    load_imagenet(network)
    assert torch.equal(block.main[1].conv.weight, weights["layer2.0.conv2.weight"])
    assert torch.equal(block.side.norm.running_var, weights["layer2.0.downsample.1.running_var"])

    pixels = torch.randint(256, (1, 16, 16, 3))
    theirs = (pixels / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    expected = torch.nn.functional.batch_norm(
        torch.conv2d(theirs.permute(0, 3, 1, 2), weights["conv1.weight"], stride=2, padding=3),
        *(weights[f"bn1.{key}"] for key in ("running_mean", "running_var", "weight", "bias")),
    ).relu()
    inside = np.s_[..., 2:-2, 2:-2]  # the padding stands for another grey
    assert torch.allclose(stem.first(normalised(pixels))[inside], expected[inside], atol=1e-3)

    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(SplitFaceError, match="could not download the ImageNet weights"):
        load_imagenet(network)
