import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from splitface_gui.analysis.attributes import record_of
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.parts import PARTS, fractions_in_view
from splitface_gui.sources.samples import SMILING_SAMPLE


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


@pytest.fixture(scope="module")
def below_the_nose(face, portrait):
    return np.indices(portrait.shape[:2])[0] >= face.points[14, 1] + 6


def test_every_attribute_names_a_part(face):
    assert {record_of(name).part for name in face.attributes} == PARTS.keys()


def test_with_only_the_upper_face_left_the_lips_are_not_seen_and_the_eyes_are(analyzer, portrait, face, below_the_nose):
    answers = analyzer.read(portrait, below_the_nose).faces[0].attributes
    assert all(answer.seen for answer in face.attributes.values())
    assert not any(answers[name].seen for name in ("Smiling", "Big_Lips", "Wearing_Lipstick", "Mouth_Slightly_Open"))
    assert all(answers[name].seen for name in ("Eyeglasses", "Bushy_Eyebrows", "Bangs"))


@given(st.lists(st.tuples(*[st.integers(0, 218)] * 4), min_size=1, max_size=4))
def test_more_paint_never_brings_a_part_into_view(face, boxes):
    less, more = (
        fractions_in_view(face.evidence.detected.aligned.points, box_mask(*part)) for part in (boxes[1:], boxes)
    )
    assert all(0 <= more[part] <= less[part] <= 1 for part in PARTS)


def test_the_csv_lists_inferred_answers_only_on_request(splitface, below_the_nose, tmp_path):
    Image.fromarray(below_the_nose).save(tmp_path / "mask.png")
    words = "predict", SMILING_SAMPLE, "--mask", tmp_path / "mask.png"
    usual, asked = (
        next(csv.DictReader(io.StringIO(splitface(*words, "--format", "csv", *flag)[1])))
        for flag in ([], ["--inferred"])
    )
    assert "Smiling" in asked.pop("inferred").split() and asked == usual
    table = splitface(*words)[1].splitlines()
    assert any("Smiling" in line and line.endswith("yes, inferred") for line in table)
    scores = [line.split()[1] for line in table if line.endswith("can't tell")]
    assert scores and all(score == "-" or 0.3 <= float(score) <= 0.7 for score in scores)


def test_the_table_gives_no_score_for_what_is_hidden_and_cannot_be_inferred(splitface, tmp_path):
    Image.new("1", (8, 8), 1).save(tmp_path / "mask.png")
    table = splitface("predict", SMILING_SAMPLE, "--mask", tmp_path / "mask.png")[1].splitlines()
    assert {line.split(maxsplit=1)[1] for line in table[1:]} == {"-  can't tell"}
