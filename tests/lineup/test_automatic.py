import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from splitface_gui import read_photo
from splitface_gui.face import affine
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.automatic.clarity import attribute_clarity
from splitface_gui.lineup.automatic.definitions import DEFINITIONS
from splitface_gui.lineup.automatic.features import extract_features
from splitface_gui.lineup.automatic.geometry import proportions
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.portrait import PUPIL_DISTANCE, portrait_matrix
from splitface_gui.sources.samples import STILL_SAMPLE

ANGLE = st.floats(-40, 40)


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


def rated(face):
    return dict(
        zip(ATTRIBUTE_NAMES, shipped_fit().regressor.predict([extract_features(face.evidence)])[0], strict=True)
    )


def test_the_fit_knows_every_feature_that_is_read_or_defines_an_attribute(face):
    assert tuple(DEFINITIONS) == ATTRIBUTE_NAMES
    assert (
        {feature for features in DEFINITIONS.values() for feature in features}
        <= set(extract_features(face.evidence))
        <= set(shipped_fit().regressor.feature_names)
    )


@given(st.tuples(ANGLE, ANGLE, ANGLE), st.floats(0.2, 5))
def test_proportions_do_not_depend_on_pose_size_or_place(face, angles, scale):
    mesh = face.evidence.detected.landmarks.mesh
    moved = scale * Rotation.from_euler("xyz", angles, degrees=True).apply(np.array(mesh)) + 70
    assert proportions(moved) == pytest.approx(proportions(mesh), abs=1e-4)


@given(ANGLE, st.floats(0.2, 5))
def test_portraits_are_level_and_at_one_pupil_distance(face, tilt, scale):
    mesh = face.evidence.detected.landmarks.mesh
    turn = scale * Rotation.from_euler("z", tilt, degrees=True).as_matrix()
    left, right = affine.apply(portrait_matrix(mesh @ turn.T), face.points[[7, 10]] @ turn[:2, :2].T)
    assert right - left == pytest.approx([PUPIL_DISTANCE, 0], abs=1.5)


def test_the_sample_with_spectacles_is_rated_so(analyzer, face):
    with_spectacles, without = rated(analyzer.read(read_photo(STILL_SAMPLE)).faces[0]), rated(face)
    assert with_spectacles["spectacles"] > without["spectacles"] + 1
    assert with_spectacles["age"] > without["age"]


def test_a_part_is_unclear_when_half_hidden_small_or_behind_glasses(analyzer, portrait, face):
    def clarity(image, mask=None):
        return dict(zip(ATTRIBUTE_NAMES, attribute_clarity(analyzer.read(image, mask).faces[0].evidence), strict=True))

    mask = np.zeros(portrait.shape[:2], bool)
    mask[round(face.points[14, 1]) :, : round(face.points[18, 0])] = True
    whole = clarity(portrait)
    half = clarity(portrait, mask)
    assert half["mouth_width"] == 0 < whole["mouth_width"]
    assert half["eye_size"] > 0.8 * whole["eye_size"]
    assert clarity(portrait[::3, ::3])["age"] < 0.6 * whole["age"]
    with_glasses = clarity(read_photo(STILL_SAMPLE))
    assert with_glasses["eye_size"] < 0.5 * with_glasses["spectacles"]


def test_a_hidden_mouth_is_not_rated(analyzer, portrait, face):
    mask = np.zeros(portrait.shape[:2], bool)
    mask[round(face.points[14, 1]) :] = True
    ratings = rated(analyzer.read(portrait, mask).faces[0])
    assert np.isnan([ratings[name] for name in ("mouth_width", "lip_thickness", "chin_height")]).all()
    assert np.isfinite([ratings[name] for name in ("inter_pupil", "eyebrow_length")]).all()
