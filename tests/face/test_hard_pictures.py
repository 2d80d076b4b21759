import cv2
import numpy as np
import pytest

from splitface_gui import read_photo
from splitface_gui.face.alignment import align
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import LEFT_EYE, RIGHT_EYE
from splitface_gui.sources.samples import STILL_SAMPLE


@pytest.fixture(scope="module")
def finder():
    return FaceFinder()


@pytest.fixture(scope="module")
def head(portrait):
    return np.ascontiguousarray(portrait[:240, 104:344])


def turned(image, points, quarters):
    for _ in range(quarters):
        points = np.column_stack([points[:, 1], image.shape[1] - points[:, 0]])
        image = np.rot90(image)
    return np.ascontiguousarray(image), points


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_photo_has_the_same_face_in_its_own_pixels(analyzer, head, quarters):
    (upright,) = analyzer.read(head).faces
    image, points = turned(head, upright.points, quarters)
    (face,) = analyzer.read(image).faces
    assert face.points == pytest.approx(points, abs=2)
    assert (face.box[:2] <= points.min(axis=0) + 2).all() and (points.max(axis=0) - 2 <= face.box[2:]).all()
    assert face.segments == upright.segments


def test_a_small_face_in_a_large_turned_photo_is_found(finder, portrait, head):
    large = cv2.resize(portrait[300:], (1400, 1000))
    large[600:720, 900:1020] = cv2.resize(head, (120, 120), interpolation=cv2.INTER_AREA)
    image, points = turned(large, finder.find(large)[0].points, 1)
    assert [face.points for face in finder.find(image)] == [pytest.approx(points, abs=3)]


def test_half_a_face_is_found_beside_a_whole_one(analyzer, head):
    other = cv2.resize(read_photo(STILL_SAMPLE), (205, 240), interpolation=cv2.INTER_AREA)
    whole, half = sorted(analyzer.read(np.hstack([other, head[:, :120]])).faces, key=lambda face: face.box[0])
    assert whole.segments["R12"] and half.segments["L12"] and not half.segments["R12"]


def test_a_face_with_a_patch_of_skin_over_its_lower_half_is_found(finder, head):
    covered = cv2.ellipse(head.copy(), ((120, 165), (130, 90), 10), head[125, 95].tolist(), -1)
    assert finder.find(covered)[0].eyes == pytest.approx(finder.find(head)[0].eyes, abs=4)


@pytest.mark.parametrize(("top", "degrees"), [(114, 130), (119, 40)])
def test_a_face_is_found_behind_fingers_that_reach_its_eyes(analyzer, finder, portrait, top, degrees):
    face = align(portrait, finder.find(portrait)[0].points)
    image, skin = face.image.copy(), face.image[125, 65]
    for step in range(-2, 3):
        centre = complex(89, top + 45) + 17 * step * np.exp(1j * np.radians(degrees))
        finger = (centre.real, centre.imag), (19, 100), degrees
        cv2.ellipse(image, finger, skin.tolist(), -1)
        cv2.ellipse(image, finger, (skin / 2).tolist(), 1)
    (found,) = analyzer.read(image).faces
    assert found.points[[LEFT_EYE, RIGHT_EYE]] == pytest.approx(face.points[[LEFT_EYE, RIGHT_EYE]], abs=8)
    assert not found.segments["B12"]


@pytest.mark.parametrize(("gain", "lift"), [(0.03, 0), (0.04, 230), ((0.45, 0.65, 1.25), 0)])
def test_a_face_is_found_in_poor_light(finder, head, gain, lift):
    (face,) = finder.find((np.multiply(head, gain) + lift).round().clip(0, 255).astype(np.uint8))
    assert face.points == pytest.approx(finder.find(head)[0].points, abs=4)


def test_in_a_tight_crop_segments_vote_but_the_hair_is_not_seen(analyzer, portrait):
    (face,) = analyzer.read(portrait[68:180, 168:280]).faces
    assert all(face.segments.values())
    assert face.attributes["Eyeglasses"].seen and not face.attributes["Wearing_Hat"].seen


@pytest.mark.parametrize("left", [176, 180, 184])
def test_an_eye_of_a_face_that_fills_the_picture_is_not_taken_for_the_face(finder, portrait, left):
    (face,) = finder.find(
        cv2.resize(portrait[80:180, left : left + 90], None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    )
    assert face.eyes / 4 + (left, 80) == pytest.approx(finder.find(portrait)[0].eyes, abs=5)


def test_a_crop_without_the_mouth_drops_the_segments_that_hold_it(analyzer, portrait):
    (face,) = analyzer.read(portrait[60:132, 160:290]).faces
    assert face.segments["U12"] and not any(face.segments[name] for name in ("B12", "B34", "U34", "L12", "R12"))
