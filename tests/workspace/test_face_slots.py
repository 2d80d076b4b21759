from types import SimpleNamespace

import numpy as np

from splitface_gui.face import affine
from splitface_gui.workspace.face_slots import FaceSlots


def face(number, left):
    box = np.array([left, 0, left + 80, 100])
    aligned = SimpleNamespace(matrix=affine.scaling(1, 1, -left))
    return SimpleNamespace(id=number, landmarks=SimpleNamespace(box=box), aligned=aligned)


def test_paint_waits_for_its_face_and_never_jumps_to_another():
    slots = FaceSlots()
    assert list(slots.assign([face(0, 0), face(1, 200)])) == [0, 1]
    assert list(slots.assign([face(1, 10)])) == [1]
    assert list(slots.assign([face(1, 200), face(2, 400)])) == [1, 2]
    assert list(slots.assign([face(0, 600)])) == [0]


def test_a_face_that_returns_to_its_place_with_a_new_id_gets_its_slot_back():
    slots = FaceSlots()
    slots.assign([face(0, 0)])
    slots.assign([])
    assert list(slots.assign([face(1, 20)])) == [0]


def test_a_slot_that_has_long_been_empty_goes_to_a_new_face_anywhere():
    slots = FaceSlots(free_after=6)
    slots.assign([face(0, 0)], 0)
    assert list(slots.assign([face(1, 200)], 5)) == [1]
    assert list(slots.assign([face(1, 200), face(2, 400)], 7)) == [1, 0]
