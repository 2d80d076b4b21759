from dataclasses import replace

import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer, read_photo
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.face.pose import yaw_of
from splitface_gui.model.reliability import Doubt
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE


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
@pytest.mark.shipped_weights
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


@pytest.mark.shipped_weights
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


def smeared(photo, length, turns):
    kernel = np.rot90(np.eye(length)[[length // 2] * length], turns)
    return cv2.filter2D(photo, -1, kernel / length)


def compressed(photo, quality):
    return cv2.imdecode(cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], cv2.IMREAD_COLOR)


@pytest.mark.shipped_weights
@pytest.mark.parametrize("sample", [SMILING_SAMPLE, STILL_SAMPLE], ids=["Collins", "Hopper"])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda photo, eyes: cv2.GaussianBlur(photo, (0, 0), 0.07 * eyes),
        lambda photo, eyes: smeared(photo, round(0.3 * eyes), 0),
        lambda photo, eyes: smeared(photo, round(0.3 * eyes), 1),
    ],
    ids=["blurred", "smeared down", "smeared across"],
)
def test_blur_is_named_and_denies_nothing_that_the_sharp_photo_showed(analyzer, sample, spoil):
    photo = read_photo(sample)
    (sharp,) = analyzer.read(photo).faces
    (blurred,) = analyzer.read(spoil(photo, np.linalg.norm(sharp.points[7] - sharp.points[10]))).faces
    assert (sharp.troubles, blurred.troubles) == ((), ("blurred",))
    shown = {name for name, answer in sharp.attributes.items() if answer.reliable and answer.present}
    assert not shown & {name for name, answer in blurred.attributes.items() if answer.reliable and not answer.present}
    assert any("too blurred" in answer.reason for answer in blurred.attributes.values())
    assert sum(answer.reliable for answer in blurred.attributes.values()) >= 15


@pytest.mark.parametrize("shift", [0, 3])
def test_heavy_compression_is_named_wherever_its_grid_lies(analyzer, portrait, shift):
    assert "heavily compressed" in troubles(analyzer, compressed(portrait, 6)[shift:, shift:])
    assert troubles(analyzer, compressed(portrait, 70)[shift:, shift:]) == ()


@pytest.mark.parametrize("degrees", [-60, -20, 45])
@pytest.mark.parametrize("roll", [0, 90])
def test_the_yaw_follows_a_turn_of_the_mesh(face, degrees, roll):
    mesh = face.evidence.detected.landmarks.mesh
    turn, tilt = (cv2.Rodrigues(np.radians(angles))[0] for angles in ((0, -degrees, 0), (0, 0, roll)))
    assert yaw_of(mesh @ turn.T @ tilt.T) == pytest.approx(yaw_of(mesh) + degrees, abs=2)


@pytest.mark.parametrize(("yaw", "far", "near"), [(60, "R", "L"), (-60, "L", "R")])
def test_a_turned_head_loses_its_far_side_and_denies_no_smile(analyzer, yaw, far, near):
    (frontal,) = analyzer.read(STILL_SAMPLE).faces
    face = masked_face(replace(frontal.evidence.detected, yaw=yaw), None)
    (turned,) = AttributeClassifier("live", "cpu").answer([face]).faces
    assert turned.troubles == ("turned away",)
    assert turned.segments[f"{near}12"] and not any(turned.segments[name] for name in turned.segments if far in name)
    before, after = (each.attributes["Mouth_Slightly_Open"] for each in (frontal, turned))
    assert before.reliable and not before.present
    assert not after.reliable and not after.seen and "turned" in after.reason
    assert turned.attributes["Eyeglasses"].reliable


@pytest.mark.parametrize("model", ["live", "ordinary"])
@pytest.mark.parametrize("gain", [1, 0.12])
def test_exactly_the_unreliable_and_inferred_answers_have_a_reason(portrait, face, model, gain):
    (half,) = Analyzer(model, device="cpu").read(pixels(portrait * gain), face.partial_mask("U12")).faces
    assert all(bool(answer.reason) != (answer.reliable and answer.seen) for answer in half.attributes.values())
    assert not half.attributes["Attractive"].reliable and "taste" in half.attributes["Attractive"].reason


@pytest.mark.parametrize("gain", [1, 0.12], ids=["good light", "dark"])
def test_nothing_under_the_paint_changes_a_reading(analyzer, portrait, gain):
    detected = analyzer.read(pixels(portrait * gain)).faces[0].evidence.detected
    shot = detected.uncorrected or detected.aligned
    paint = np.indices(shot.outside.shape)[0] >= 140
    lamp = replace(shot, image=np.where(paint[..., None], np.uint8([255, 255, 0]), shot.image))
    first, second = (masked_face(replace(detected, uncorrected=each), paint) for each in (shot, lamp))
    assert np.array_equal(first.image, second.image) and np.array_equal(first.severities, second.severities)
    assert first.image[60:140].mean() > 90


def test_blur_is_named_even_if_the_sensor_takes_the_whole_face_for_a_cover(analyzer, portrait):
    detected = analyzer.read(cv2.GaussianBlur(portrait, (0, 0), 3)).faces[0].evidence.detected
    covered = masked_face(replace(detected, sensed=np.ones_like(detected.sensed)), None)
    assert AttributeClassifier("live", "cpu").answer([covered]).faces[0].troubles == ("blurred",)
