import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.architectures import ARCHITECTURES, Thresholds
from splitface_gui.model.sensor import covered_pixels


@pytest.fixture(scope="module")
def masked(analyzer, portrait):
    """The portrait behind a blue mask, and the mask's pixels."""
    (face,) = analyzer.read(portrait).faces
    x, y = face.points[18]
    shape = cv2.ellipse(np.zeros(portrait.shape[:2], np.uint8), ((x, y + 4), (84, 58), 0), 1, -1).view(bool)
    return np.where(shape[..., None], np.uint8([140, 185, 215]), portrait), shape


@pytest.mark.parametrize("size", [(512, 512), (1024, 1024), (300, 300)])
def test_covered_outlines_a_mask_in_the_pixels_of_the_frame(analyzer, masked, size):
    photo, shape = (cv2.resize(part.view(np.uint8), size)[: size[1] * 3 // 4] for part in masked)
    (face,) = analyzer.read(photo).faces
    covered = face.covered()
    assert covered.dtype == bool and covered.shape == photo.shape[:2]
    assert (covered & (shape > 0)).sum() / (covered | (shape > 0)).sum() > 0.75
    assert not face.segments["B12"] and face.segments["EP"]


def test_nothing_is_covered_on_a_clear_face_or_by_paint(analyzer, portrait, masked):
    assert not analyzer.read(portrait).faces[0].covered().any()
    assert not analyzer.read(portrait, masked[1]).faces[0].covered().any()


def test_nothing_is_covered_with_sensing_off(masked):
    assert not Analyzer(device="cpu", sense_occlusion=False).read(masked[0]).faces[0].covered().any()


def test_a_mask_is_sensed_in_the_dark(analyzer, masked):
    photo, shape = masked
    assert analyzer.read(photo // 8).faces[0].covered()[shape].mean() > 0.8


@pytest.mark.parametrize(
    ("cells", "kept"),
    [(np.s_[18:23, 9:15], True), (np.s_[19, 12], False), (np.s_[:8, :], False)],
    ids=["over the mouth", "a glint", "above the forehead"],
)
def test_a_patch_counts_only_if_it_covers_enough_of_the_face(cells, kept):
    probs = np.zeros((28, 24), np.float32)
    probs[cells] = 1
    assert covered_pixels(probs, np.zeros(ALIGNED_SIZE[::-1], bool), Thresholds()).any() == kept


@pytest.mark.parametrize(
    ("cells", "kept"),
    [(np.s_[32:48, 14:34], True), (np.s_[44:56, 14:34], False), (np.s_[30:48, 10:19], False)],
    ids=["over the mouth", "a beard", "a cheek"],
)
def test_a_faint_patch_counts_only_over_the_mouth(cells, kept):
    probs = np.zeros((56, 48), np.float32)
    probs[cells] = 0.3
    outside = np.zeros(ALIGNED_SIZE[::-1], bool)
    assert covered_pixels(probs, outside, ARCHITECTURES["occlusion-fine"].thresholds).any() == kept
    assert not covered_pixels(probs, outside, ARCHITECTURES["occlusion"].thresholds).any()


@pytest.mark.parametrize(("chance", "kept"), [(0.6, False), (0.9, True)])
def test_in_glare_a_patch_must_be_likelier(chance, kept):
    probs = np.zeros((28, 24), np.float32)
    probs[18:23, 9:15] = chance
    outside = np.zeros(ALIGNED_SIZE[::-1], bool)
    assert covered_pixels(probs, outside, Thresholds()).any()
    assert covered_pixels(probs, outside, Thresholds(), glare=True).any() == kept
