import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.face import affine
from splitface_gui.face.alignment import alignment
from splitface_gui.face.content import content_box
from splitface_gui.face.points import MIRRORED
from splitface_gui.face.segments import FACE_BOX, SEGMENTS, hidden_fractions, segment_boxes
from splitface_gui.face.windows import tiles

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def points(analyzer, portrait):
    return analyzer.read(portrait).faces[0].evidence.detected.aligned.points


@given(st.floats(0.2, 9), st.floats(-3, 3), st.complex_numbers(max_magnitude=2000))
def test_alignment_undoes_any_turn_scale_and_shift(points, scale, angle, shift):
    moved = affine.apply(affine.similarity(cmath.rect(scale, angle), 0, shift), points)
    assert affine.apply(alignment(moved), moved) == pytest.approx(points, abs=1e-6)


@given(seeds)
def test_boxes_stay_inside_the_face_box_whatever_the_points(seed):
    boxes = segment_boxes(np.random.default_rng(seed).uniform(-100, 300, (21, 2)))
    assert (boxes[:, :2] >= FACE_BOX[:2]).all() and (boxes[:, 2:] <= FACE_BOX[2:]).all()
    assert (boxes[:, 2:] > boxes[:, :2]).all()


@given(seeds)
def test_hidden_shares_are_the_means_of_the_boxes(points, seed):
    hidden, boxes = np.random.default_rng(seed).random((218, 178)) < 0.3, segment_boxes(points)
    assert hidden_fractions(boxes, hidden) == pytest.approx([hidden[t:b, x:r].mean() for x, t, r, b in boxes])


def test_a_mirror_swaps_left_and_right_segments(points):
    boxes, mirrored = segment_boxes(points), segment_boxes((points * (-1, 1) + (178, 0))[MIRRORED])
    left, top, right, bottom = boxes[SEGMENTS.index("UL34")]
    assert mirrored[SEGMENTS.index("UR34")].tolist() == [178 - right, top, 178 - left, bottom]


@given(st.integers(1, 9000), st.integers(1, 9000), st.floats(0, 1), st.floats(0, 1))
def test_tiles_leave_no_point_out(width, height, x, y):
    boxes = np.array(tiles((width, height)) or [(0, 0, width, height)])
    assert (
        ((boxes[:, :2] <= (x * width, y * height)) & (boxes[:, 2:] + 1e-6 >= (x * width, y * height))).all(axis=1).any()
    )


def test_flat_margins_are_trimmed_but_a_flat_picture_is_not(portrait):
    assert content_box(np.pad(portrait, ((0, 30), (20, 0), (0, 0)), constant_values=255)) == (20, 0, 532, 512)
    assert content_box(np.zeros((5, 7, 3), np.uint8)) == (0, 0, 7, 5)
