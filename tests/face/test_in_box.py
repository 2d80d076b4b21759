import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.face.alignment import align
from splitface_gui.face.finder import FaceFinder


@pytest.fixture(scope="module")
def finder():
    return FaceFinder()


@pytest.mark.parametrize("box", [(175, 70, 275, 180), (150, 20, 300, 200), (275, 180, 175, 70)])
def test_a_box_around_a_face_gives_the_meshs_points(finder, portrait, box):
    assert finder.in_box(portrait, box).points == pytest.approx(finder.find(portrait)[0].points, abs=4)


def test_a_box_where_the_mesh_sees_nothing_gives_a_mean_face(finder, portrait):
    (real,) = finder.find(portrait)
    placed = finder.in_box(np.full_like(portrait, 90), real.box)
    assert not placed.mesh.size
    assert placed.points == pytest.approx(real.points, abs=12)


@given(st.tuples(*[st.integers(-100, 700)] * 4))
def test_any_box_gives_a_face_that_can_be_aligned(finder, portrait, box):
    assert np.isfinite(align(portrait, finder.in_box(portrait, box).points).points).all()
