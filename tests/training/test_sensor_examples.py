import dataclasses

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from splitface_gui import SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.training import sensor_stages
from splitface_gui.training.augmentation.occluders import covered
from splitface_gui.training.recipe import load_recipe
from splitface_gui.training.sensor_examples import SensorExamples
from splitface_gui.training.sensor_sources import CUT_OUT_KINDS, MARKED_FACE, PARSED_FILE, SUSPECTS_FILE, RealOccluders
from splitface_gui.training.train import train
from splitface_gui.zoo.models import open_model


@pytest.fixture(scope="module")
def faces(own_photos):
    return cached_faces(load_dataset(own_photos).splits["train"], False)


def write_occluders(folder, faces):
    """A green blob for every kind of cut-out, and each training face as a suspect whose every pixel is hidden."""
    blob = np.full((400, 220, 4), (40, 200, 40, 0), np.uint8)
    blob[..., 3] = cv2.ellipse(np.zeros((400, 220), np.uint8), ((110, 170), (90, 220), 0), 255, -1)
    for kind in CUT_OUT_KINDS:
        (folder / kind).mkdir()
        Image.fromarray(blob).save(folder / kind / "blob.png")
    for name, hidden, indices in (PARSED_FILE, 0, [-1]), (SUSPECTS_FILE, 255, range(len(faces))):
        records = [(faces[0].image, faces[0].points, False, hidden, False, index) for index in indices]
        np.save(folder / name, np.array(records, MARKED_FACE))
    return folder


@pytest.fixture(scope="module")
def folder(faces, tmp_path_factory):
    return write_occluders(tmp_path_factory.mktemp("occluders"), faces)


@pytest.fixture(scope="module")
def real(folder):
    real = RealOccluders(folder)
    real.suspects = None
    return real


@given(st.integers(0, 10**6), st.booleans())
def test_an_example_depends_on_its_number_alone(faces, real, number, with_real):
    first, second = (SensorExamples(faces, 0, real if with_real else None)[range(number, number + 2)] for _ in "12")
    assert all(map(np.array_equal, first, second))
    pixels, targets, weights = first
    assert pixels.shape == (2, 112, 96, 3) and targets.shape == weights.shape == (2, 1, 28, 24)
    assert np.abs(targets - 0.5).max() <= 0.5001 and weights.min() >= 0 and 1 < weights.max() <= 6.0001


def test_a_pasted_hand_takes_the_tone_of_the_face(faces, real):
    face = faces[0]
    random = np.random.default_rng(0)
    hands = [real.cut_outs.hand(random, face, face.image) for _ in range(12)]
    tone = np.median([np.median(covered(face.image, hand, random)[hand.shape], axis=0) for hand in hands], axis=0)
    skin = np.median(face.image[122:146, 65:113], axis=(0, 1))
    assert tone / tone.sum() == pytest.approx(skin / skin.sum(), abs=0.02)


def test_a_face_with_a_real_occluder_is_never_taught_as_clear(faces, folder):
    _, targets, _ = SensorExamples(faces, 0, RealOccluders(folder))[range(60)]
    assert (targets.min(axis=(1, 2, 3)) > 0.99).mean() > 0.8  # the rest are the parsed face


def test_a_wrong_folder_names_what_it_lacks(faces, tmp_path):
    with pytest.raises(SplitFaceError, match="hands: no cut-outs here"):
        RealOccluders(tmp_path)
    (write_occluders(tmp_path, faces) / PARSED_FILE).write_bytes(b"")
    with pytest.raises(SplitFaceError, match=f"{PARSED_FILE}: missing or damaged"):
        RealOccluders(tmp_path)


def test_the_preset_trains_on_the_folder_that_it_names(own_photos, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sensor_stages, "_CHECKED", 16)
    dataset = load_dataset(own_photos)
    weights = set()
    for name in "", str(folder):
        recipe = dataclasses.replace(load_recipe("occlusion"), batch=8, epochs=1, real_occluders=name)
        train(dataset, recipe, output := tmp_path / str(len(weights)), open_model("occlusion"), "cpu")
        weights.add(open_model(output).sha256)
    assert len(weights) == 2
