import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer, read_photo
from splitface_gui.face import affine
from splitface_gui.face.presets import SURGICAL_MASK
from splitface_gui.sources.samples import STILL_SAMPLE

MIDDLE = 224  # of the portrait's face


def dropped(face):
    return {name for name, visible in face.segments.items() if not visible}


def masked(image, face):
    outline = affine.apply(affine.invert(face.evidence.detected.aligned.matrix), SURGICAL_MASK)
    return cv2.fillPoly(image.copy(), [outline.astype(np.int32)], (150, 195, 225))


@pytest.mark.parametrize("name", ["noise", "flat", "rocket", "one pixel"])
def test_a_picture_with_no_face_has_none(analyzer, portrait, name):
    pictures = {
        "noise": np.random.default_rng(0).integers(256, size=(300, 400, 3), dtype=np.uint8),
        "flat": np.full((300, 400, 3), 180, np.uint8),
        "rocket": portrait[:, 330:],
        "one pixel": portrait[:1, :1],
    }
    assert analyzer.read(pictures[name]).faces == ()


@pytest.mark.parametrize("how", ["cut", "white"])
def test_half_a_face_is_found_with_its_hidden_side_dropped(analyzer, portrait, how):
    half = (
        portrait[:, :MIDDLE]
        if how == "cut"
        else np.where(np.arange(512)[:, None] < MIDDLE, portrait, 255).astype(np.uint8)
    )
    (face,) = analyzer.read(half).faces
    assert {"R12", "R34", "UR12", "UR34"} <= dropped(face) and face.segments["L12"]


def test_a_real_mask_is_sensed_unless_sensing_is_off(analyzer, portrait):
    picture = masked(portrait, analyzer.read(portrait).faces[0])
    (face,) = analyzer.read(picture).faces
    assert not face.segments["B12"] and face.segments["EP"]
    assert Analyzer(sense_occlusion=False).read(picture).faces[0].segments["B12"]


def test_glasses_and_a_hat_are_not_occluders(analyzer):
    assert not analyzer.read(read_photo(STILL_SAMPLE)).faces[0].evidence.detected.sensed.any()


def test_a_small_face_in_a_large_photo_is_found(analyzer, portrait):
    large = cv2.resize(portrait[300:], (4000, 3000))
    large[2100:2356, 3000:3256] = portrait[::2, ::2]
    (face,) = analyzer.read(large).faces
    assert 3070 < face.box[0] < face.box[2] < 3150


def test_faces_keep_their_ids_when_their_sizes_cross(analyzer, portrait):
    def frame(step):
        halves = (
            affine.resample(portrait, affine.similarity(scale, 224 + 128j, 160 + 150j), (320, 300), border=1)
            for scale in (1 + step / 20, 1.4 - step / 20)
        )
        return np.hstack(list(halves))

    analyzer.read(portrait)
    readings = [analyzer.read(frame(step), time=step / 30) for step in range(9)]
    assert {face.id: face.box[0] > 320 for reading in readings for face in reading.faces} == {0: True, 1: False}
    assert [[face.id for face in readings[n].faces] for n in (0, -1)] == [[0, 1], [1, 0]]


def test_a_face_that_was_covered_comes_back_with_its_id(analyzer, portrait):
    covered = cv2.rectangle(portrait.copy(), (130, 0), (320, 230), (200, 160, 140), -1)
    analyzer.read(portrait)
    frames = [
        (portrait, 0),
        (covered, 0.1),
        (covered, 0.5),
        (portrait, 0.6),
        (covered, 0.7),
        (covered, 4),
        (portrait, 4.1),
    ]
    assert [[face.id for face in analyzer.read(image, time=time).faces] for image, time in frames] == [
        [0],
        [],
        [],
        [0],
        [],
        [],
        [1],
    ]


def test_points_are_steady_on_a_still_face_and_keep_up_with_a_moving_one(analyzer, portrait):
    random = np.random.default_rng(0)
    noisy = [
        (portrait[:300, 100:350] + random.normal(0, 8, (300, 250, 3))).clip(0, 255).astype(np.uint8) for _ in range(14)
    ]
    alone = np.array([analyzer.read(image).faces[0].points for image in noisy])
    tracked = np.array([analyzer.read(image, time=n / 30).faces[0].points for n, image in enumerate(noisy)])
    assert np.abs(np.diff(tracked[4:], axis=0)).mean() < 0.6 * np.abs(np.diff(alone, axis=0)).mean()
    for step in range(1, 6):
        points = analyzer.read(np.roll(noisy[0], 8 * step, axis=1), time=(13 + step) / 30).faces[0].points
    assert (points - alone[0]).mean(axis=0) == pytest.approx((40, 0), abs=1.5)
