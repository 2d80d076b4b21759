import dataclasses

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.face.alignment import align
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.light import Light, relit


@pytest.fixture(scope="module")
def face(portrait):
    return align(portrait, FaceFinder().find(portrait)[0].points)


def showing(face, pixels):
    return dataclasses.replace(face, image=np.clip(pixels, 0, 255).astype(np.uint8))


def test_good_light_is_left_as_it_is(face):
    assert relit(face) == (face, Light())


@pytest.mark.parametrize("gain", [0.3, 0.5, 1.2])
def test_dark_and_pale_skin_in_good_light_keep_their_tone(face, gain):
    head = cv2.ellipse(np.zeros((218, 178, 1), np.uint8), ((89, 125), (100, 140), 0), 1, -1)
    toned = showing(face, np.where(head, face.image * gain, face.image))
    assert np.abs(relit(toned)[0].image.astype(int) - toned.image).max() == 0


@given(st.sampled_from([0, 128, 255]), st.integers(60, 120), st.booleans())
def test_blanking_one_side_leaves_the_other_as_it_is(face, level, edge, left):
    pixels = face.image.copy()
    pixels[np.s_[:, :edge] if left else np.s_[:, edge:]] = level
    assert np.array_equal(relit(showing(face, pixels))[0].image, pixels)


@pytest.mark.parametrize(
    ("gain", "haze", "wrong"),
    [(0.12, 0, "dark"), (0.3, 120, "hazy"), ((0.45, 0.65, 1.25), 0, "tinted"), ((1, 0.7, 0.3), 0, "tinted")],
)
def test_bad_light_is_named_and_mostly_undone(face, gain, haze, wrong):
    spoiled = showing(face, face.image * np.array(gain) + haze)
    corrected, light = relit(spoiled)
    assert getattr(light, wrong) == 1
    assert cv2.absdiff(corrected.image, face.image).mean() < 0.5 * cv2.absdiff(spoiled.image, face.image).mean()


@pytest.mark.parametrize("tone", [(1, 1, 1), (1, 0.85, 0.65)])
def test_grey_and_sepia_have_no_colour(face, tone):
    assert relit(showing(face, face.image.mean(axis=2, keepdims=True) * tone))[1].colourless


@given(st.tuples(*[st.integers(0, 255)] * 3), st.booleans())
def test_a_blank_picture_is_no_error(face, colour, beyond):
    blank = dataclasses.replace(showing(face, np.full((218, 178, 3), colour)), outside=np.full((218, 178), beyond))
    with np.errstate(all="raise"):
        assert relit(blank)[0].image.shape == (218, 178, 3)
