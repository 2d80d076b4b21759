import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.face.alignment import ALIGNED_SIZE, align
from splitface_gui.face.finder import FaceFinder
from splitface_gui.model.architectures import ARCHITECTURES, Thresholds
from splitface_gui.model.sensor import OcclusionSegmenter, covered_pixels, face_region


@pytest.fixture(scope="module")
def masked(analyzer, portrait):
    """The portrait behind a blue mask, and the mask's pixels."""
    (face,) = analyzer.read(portrait).faces
    x, y = face.points[18]
    shape = cv2.ellipse(np.zeros(portrait.shape[:2], np.uint8), ((x, y + 4), (84, 58), 0), 1, -1).view(bool)
    return np.where(shape[..., None], np.uint8([140, 185, 215]), portrait), shape


@pytest.fixture(scope="module")
def landmarks(portrait):
    return FaceFinder().find(portrait)[0]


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


def test_a_dropped_jaw_is_not_a_cover(analyzer, portrait, landmarks):
    """Below the nose, the face is made 60% longer and a sixth narrower."""
    y, x = np.mgrid[:218, :178].astype(np.float32)
    columns = 89 + (x - 89) * (1 + 0.2 * np.clip((y - 125) / 25, 0, 1))
    rows = np.minimum(y, 135 + (y - 135) / 1.6)
    grimace = cv2.remap(align(portrait, landmarks.points).image, columns, rows, cv2.INTER_LINEAR)
    (face,) = analyzer.read(grimace).faces
    sensor, aligned = OcclusionSegmenter(), align(grimace, face.points)
    assert covered_pixels(sensor.probs(aligned), aligned.outside, sensor.thresholds).any()  # the first look is fooled
    assert not face.covered().any()


def test_a_doubtful_cover_on_the_mouth_survives_the_second_look(portrait, landmarks):
    sensor, face = OcclusionSegmenter(), align(portrait, landmarks.points)
    cv2.ellipse(face.image, ((89, 160), (44, 34), 0), face.image[125, 65].tolist(), -1)
    probs = sensor.confirmed_probs(face)
    assert probs.max() < 0.99
    assert np.array_equal(probs, sensor.probs(face))
    assert covered_pixels(probs, face.outside, sensor.thresholds)[150:170, 75:103].mean() > 0.5


@pytest.mark.parametrize("side", [-1, 1])
def test_the_wall_beside_a_profile_is_not_a_cover_but_a_hand_on_its_cheek_is(portrait, landmarks, side):
    face = align(portrait, landmarks.points)
    mesh = landmarks.mesh.copy()
    nose = mesh[4, 0] + 1j * mesh[4, 2]
    turned = nose + (mesh[:, 0] + 1j * mesh[:, 2] - nose) * np.exp(side * 1j)
    mesh[:, 0], mesh[:, 2] = turned.real, turned.imag
    wall = np.tile(side * (np.arange(178) - 89) > 12, (218, 1)).astype(np.float32)

    def is_covered(probs, mesh):
        return covered_pixels(probs, face.outside, Thresholds(), region=face_region(mesh, face.matrix)).any()

    assert is_covered(wall, landmarks.mesh) and not is_covered(wall, mesh)
    assert is_covered(wall[:, ::-1].copy(), mesh)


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
