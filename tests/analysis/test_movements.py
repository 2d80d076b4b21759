"""The six attributes that follow CelebA's 40."""

import cv2
import numpy as np
import pytest

from scripts.recipes.finetune.labels import ADDED
from splitface_gui import Analyzer, read_photo
from splitface_gui.analysis.attributes import shown
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from tests.moved_faces import moved

pytestmark = pytest.mark.shipped_weights


def said(face):
    return {name for name in ADDED if face.attributes[name].reliable and face.attributes[name].present}


@pytest.fixture(scope="module")
def faces(analyzer):
    return {path: analyzer.read(path).faces[0] for path in (SMILING_SAMPLE, STILL_SAMPLE)}


@pytest.mark.parametrize("model", ["live", "ordinary"])
def test_both_models_give_them_after_the_40_and_none_is_set_off_by_a_face_at_rest(model):
    analyzer = Analyzer(model=model, device="cpu")
    for path in SMILING_SAMPLE, STILL_SAMPLE:
        (face,) = analyzer.read(read_photo(path)).faces
        assert tuple(face.attributes)[39:] == ("Young", *ADDED)
        assert not said(face)


@pytest.mark.parametrize("name", ADDED)
def test_each_has_every_predictor_and_both_maps(faces, name):
    face = faces[SMILING_SAMPLE]
    assert len(face.attributes[name].predictors) == 16
    assert all(np.ptp(face.heatmap(name, kind)) > 0 for kind in ("detail", "cam"))


def test_movements_are_listed_first(faces):
    listed = shown(faces[SMILING_SAMPLE].evidence.records.values(), judgemental=False)
    assert set(listed[:7]) == {"Smiling", "Mouth_Slightly_Open", *ADDED[:5]}


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        (SMILING_SAMPLE, "Eyes_Closed"),
        (SMILING_SAMPLE, "Brows_Raised"),
        (STILL_SAMPLE, "Frowning"),
        (STILL_SAMPLE, "Lips_Pursed"),
    ],
)
def test_a_movement_sets_off_its_own_attribute_alone(analyzer, faces, sample, name):
    assert said(analyzer.read(moved(faces[sample], name)).faces[0]) == {name}


def test_behind_sunglasses_it_cannot_tell_whether_the_eyes_are_closed(analyzer, faces):
    picture = moved(faces[SMILING_SAMPLE], "")
    for x in 136, 220:
        cv2.ellipse(picture, ((x, 228), (72, 54), 0), (25, 20, 20), -1, cv2.LINE_AA)
    cv2.line(picture, (84, 214), (272, 214), (25, 20, 20), 5, cv2.LINE_AA)
    (face,) = analyzer.read(picture).faces
    assert "Wearing_Sunglasses" in said(face)
    assert not face.attributes["Eyes_Closed"].reliable and "sunglasses" in face.attributes["Eyes_Closed"].reason
