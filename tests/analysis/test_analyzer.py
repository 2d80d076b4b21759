import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import splitface_gui
from splitface_gui import SplitFaceError, read_photo
from splitface_gui.face.finder import FaceFinder
from splitface_gui.places import SHIPPED_ZOO
from splitface_gui.sources.samples import STILL_SAMPLE


def below(y):
    return np.repeat(np.arange(512)[:, None] >= y, 512, axis=1)


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


def test_the_public_api_is_what_was_released():
    assert splitface_gui.__all__ == [
        "Analyzer",
        "Answer",
        "FaceReading",
        "Reading",
        "SplitFaceError",
        "read_mask",
        "read_photo",
    ]
    assert all(getattr(splitface_gui, name).__name__ == name for name in splitface_gui.__all__)


@pytest.mark.shipped_weights
def test_the_samples_read_as_they_look(analyzer, face):
    hopper = analyzer.read(read_photo(STILL_SAMPLE)).faces[0].attributes
    assert face.attributes["Smiling"].present and not face.attributes["Wearing_Hat"].present
    assert hopper["Wearing_Hat"].present and len(hopper) == 46


def test_painting_below_the_mouth_drops_b12_moves_full_and_leaves_the_top_alone(analyzer, portrait, face):
    (painted,) = analyzer.read(portrait, below(face.points[17:20, 1].max() + 3)).faces
    before, after = (each.attributes["Wearing_Necktie"].predictors for each in (face, painted))
    assert not painted.segments["B12"] and "B12" not in after
    assert after["FULL"] != before["FULL"] and (after["EP"], after["U12"]) == (before["EP"], before["U12"])


@pytest.mark.shipped_weights
def test_with_the_mouth_hidden_it_cannot_tell_whether_it_is_open(analyzer):
    photo = read_photo(STILL_SAMPLE)  # a broad smile can be told from the eyes and cheeks alone
    (face,) = analyzer.read(photo).faces
    mask = np.indices(photo.shape[:2])[0] >= face.points[13:16, 1].max() + 3
    answers = analyzer.read(photo, mask).faces[0].attributes
    assert face.attributes["Mouth_Slightly_Open"].reliable and not answers["Mouth_Slightly_Open"].reliable
    assert answers["Eyeglasses"].reliable


def test_with_everything_hidden_nothing_is_reliable(analyzer, portrait):
    (hidden,) = analyzer.read(portrait, np.ones((1, 1))).faces
    assert not any(hidden.segments.values()) and not any(answer.reliable for answer in hidden.attributes.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"frame": np.zeros((9, 9))}, "uint8 RGB"),
        ({"mask": np.zeros((2, 2, 3))}, "mask must be"),
        ({"drop": ["XX"]}, "no segment named 'XX'"),
        ({"drop": 3}, "drop must be"),
        ({"time": "1"}, "time must be"),
        ({"time": float("nan")}, "time must be"),
    ],
)
def test_wrong_arguments_name_the_cause(analyzer, portrait, arguments, cause):
    with pytest.raises(SplitFaceError, match=cause):
        analyzer.read(**{"frame": portrait} | arguments)


@pytest.mark.parametrize("argument", ["model", "sensor", "taught", "committee", "device", "landmarks"])
@pytest.mark.parametrize("value", [42, None, [42]])
def test_an_analyzer_refuses_an_argument_of_the_wrong_type(argument, value):
    with pytest.raises(SplitFaceError, match=r"42|None"):
        splitface_gui.Analyzer(**{"device": "cpu", argument: value})


def test_building_analyzers_on_several_threads_keeps_standard_error():
    before = os.fstat(2)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: FaceFinder(), range(12)))
    assert os.path.samestat(before, os.fstat(2))


def test_a_sensor_is_chosen_by_its_folder_and_must_be_one(tmp_path, portrait):
    shutil.copytree(SHIPPED_ZOO / "occlusion", tmp_path / "mine")
    assert splitface_gui.Analyzer(device="cpu", sensor=tmp_path / "mine").read(portrait).faces
    with pytest.raises(SplitFaceError, match="is no occlusion sensor"):
        splitface_gui.Analyzer(device="cpu", sensor="live")
