import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from scripts.recipes.finetune.blendshapes import BROW_DOWN, RECORD
from scripts.recipes.finetune.labels import ATTRIBUTES
from scripts.recipes.finetune.learner import LateLearner
from scripts.recipes.finetune.movements import MOVEMENTS, movement_labels
from scripts.recipes.finetune.photo_sets import utkface_person
from scripts.recipes.finetune.targets import soft_targets
from scripts.recipes.finetune.warps import WARPS
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.layer_digests import layer_digests
from splitface_gui.training.recipe import Recipe
from splitface_gui.zoo.models import open_model
from tests.moved_faces import aligned_mesh


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


def test_low_brows_are_a_frown_only_against_the_same_persons_other_photos(face):
    records = np.zeros(11, RECORD)
    records["presence"], records["mesh"][:, :468, :2] = 10, aligned_mesh(face)
    records["scores"][4:, BROW_DOWN] = 0.53
    records["mesh"][4:, [55, 285], 1] += 4
    people = ["frowns once"] * 5 + ["has low brows"] * 5 + ["has one photo"]
    frowning = movement_labels(records, people)[:, MOVEMENTS.index("Frowning")]
    np.testing.assert_array_equal(frowning, [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, np.nan])


@given(st.sampled_from(list(WARPS)), st.integers(0, 1000))
def test_a_warp_moves_its_own_part_and_leaves_the_other_half_of_the_face(face, name, seed):
    distances = np.linalg.norm(WARPS[name](aligned_mesh(face), np.random.default_rng(seed)), axis=2)
    upper, lower = distances[:120].max(), distances[138:].max()
    own, other = (lower, upper) if name == "Lips_Pursed" else (upper, lower)
    assert own > 2 and other < 0.2


@pytest.mark.parametrize(("digit", "split"), [(0, "test"), (2, "test"), (3, "validation"), (4, "train"), (9, "train")])
def test_utkface_is_split_by_the_last_digit_of_its_time_stamps(tmp_path, digit, split):
    assert utkface_person(tmp_path / f"61_1_2_2017011018372639{digit}.jpg.chip.jpg") == (61, False, 2, split)
    assert utkface_person(tmp_path / f"17_1_2_2017011018372639{digit}.jpg.chip.jpg") is None


@given(st.floats(0, 1))
def test_the_earlier_score_fills_a_missing_label_and_softens_only_celebas(score):
    labels = np.array([0, 1, 1, np.nan])[:, None].repeat(len(ATTRIBUTES), axis=1)
    targets = soft_targets(labels, np.full((4, 40), score), np.array([True, True, False, False]))
    no, yes, elsewhere, unlabelled = targets[:, 0]
    assert 0 <= no <= unlabelled == score <= yes <= 1 and 0.1 < yes - no < 0.9 and elsewhere == pytest.approx(1)
    np.testing.assert_array_equal(targets[:, 40:], labels[:, 40:])


def test_only_the_layers_after_the_detail_layers_learn():
    network = ARCHITECTURES["slim"].network(len(ATTRIBUTES))
    learner = LateLearner(network, np.full(len(ATTRIBUTES), 0.1), Recipe(architecture="slim"))
    visible = torch.eye(14, dtype=torch.bool)[:2]
    targets, known = torch.ones(2, len(ATTRIBUTES)), torch.ones(2, len(ATTRIBUTES), dtype=torch.bool)
    learner.train()(
        0, 255 * torch.rand(2, 160, 128, 3), 255 * torch.rand(2, 48, 48, 3), visible, targets, known
    ).backward()
    early = (*(f"full_trunk.{n}." for n in range(5)), *(f"segment_trunks.0.{n}." for n in range(3)))
    for name, parameter in learner.network.named_parameters():
        assert (parameter.grad is None) == name.startswith(early), name


def test_the_shipped_models_keep_the_layers_that_released_taught_attributes_read():
    assert layer_digests(open_model("live")) == ("346dfd001ba1bcc5", "94ee962d69136f2e")
    assert layer_digests(open_model("ordinary")) == ("bd9da7901f920fce",)
