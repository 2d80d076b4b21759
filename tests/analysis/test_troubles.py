import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.model.reliability import Doubt


def pixels(values):
    return np.clip(values, 0, 255).astype(np.uint8)


def grey(photo):
    return pixels(photo.mean(axis=2, keepdims=True).repeat(3, axis=2))


def troubles(analyzer, photo, **options):
    return analyzer.read(pixels(photo), **options).faces[0].troubles


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


@pytest.mark.parametrize(
    ("change", "trouble"),
    [
        (lambda photo, _: photo * 0.12, "too dark"),
        (lambda photo, _: photo * 2.0, "too bright"),
        (lambda photo, _: photo * 0.3 + 120, "washed out"),
        (lambda photo, _: photo * [0.45, 0.65, 1.25], "coloured light"),
        (lambda photo, nose: photo * np.interp(range(512), (nose - 9, nose + 9), (1, 0.3))[:, None], "half in shadow"),
        (lambda photo, _: grey(photo), "no colour"),
    ],
)
def test_bad_light_is_named_and_keeps_the_segments_and_the_smile(analyzer, portrait, face, change, trouble):
    (spoiled,) = analyzer.read(pixels(change(portrait, face.points[14, 0]))).faces
    assert spoiled.troubles == (trouble,)
    assert all(spoiled.segments.values()) and spoiled.attributes["Smiling"].present
    pale = spoiled.attributes["Pale_Skin"]
    assert not (pale.present and pale.reliable)


def test_a_good_picture_has_no_trouble(face):
    assert face.troubles == ()


def test_a_face_too_small_or_too_near_is_told_where_to_go(analyzer, portrait, face):
    left, top, right, bottom = face.box
    small = cv2.resize(portrait, (140, 140), interpolation=cv2.INTER_AREA)
    assert troubles(analyzer, small) == ("blurred", "too small")
    close = cv2.resize(portrait[top - 5 : bottom + 5, left - 30 : right + 30], None, fx=4, fy=4)
    assert troubles(analyzer, close) == ("too close",)


def test_without_colour_it_cannot_tell_what_rests_on_colour(analyzer, portrait):
    (face,) = analyzer.read(grey(portrait)).faces
    doubts = dict(zip(face.attributes, face.evidence.doubts, strict=True))
    assert {doubts[name] for name in ("Pale_Skin", "Rosy_Cheeks", "Blond_Hair", "Brown_Hair")} == {Doubt.TROUBLE}
    assert face.attributes["Eyeglasses"].reliable


def test_in_poor_light_an_answer_needs_a_clearer_score(analyzer, portrait):
    evidence = analyzer.read(pixels(portrait * 0.12)).faces[0].evidence
    assert Doubt.TROUBLE in evidence.doubts
    assert np.abs(evidence.scores[evidence.doubts == Doubt.NONE] - 0.5).min() >= 0.3


def test_on_video_a_trouble_does_not_flicker_at_its_limit(portrait):
    analyzer = Analyzer(device="cpu")
    gains = (0.42, 0.3, 0.42, 1)
    told = [troubles(analyzer, portrait * gain, time=number / 30) for number, gain in enumerate(gains)]
    assert told == [(), ("too dark",), ("too dark",), ()]
