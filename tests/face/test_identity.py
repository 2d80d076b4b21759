import cv2
import numpy as np
import pytest

from scripts.measure.crossings import outcomes
from scripts.measure.finding_cases import Case
from splitface_gui import read_photo
from splitface_gui.face.cuts import CutDetector
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.tracker import Tracker
from splitface_gui.sources.samples import STILL_SAMPLE


@pytest.fixture(scope="module")
def finder():
    return FaceFinder()


@pytest.fixture(scope="module")
def shots(portrait):
    """Two scenes, each with a face in the middle."""
    other = cv2.resize(read_photo(STILL_SAMPLE), (256, 300), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(portrait[10:230, 104:344]), np.ascontiguousarray(other[:220, 10:250])


@pytest.mark.parametrize(("front", "focus"), [(0, None), (1, None), (0, 1)])
def test_two_people_keep_their_ids_through_a_crossing(finder, shots, front, focus):
    tracker = Tracker(finder)
    orders = []
    for step in range(21):
        frame = np.full((240, 500, 3), 110, np.uint8)
        for person, left in (1 - front, 340 - 16 * step), (front, 20 + 16 * step):
            frame[10:230, left : left + 140] = shots[person][:, 50:190]
        faces = tracker.update(frame, step / 15, focus)
        orders.append([number for _, number in sorted((face.box[0], number) for number, face in faces.items())])
    assert len(orders[0]) == 2 and orders[-1] == orders[0][::-1]
    assert orders[10] == orders[0][:1]


@pytest.mark.parametrize("seed", range(4))
def test_a_masked_face_keeps_its_id_as_it_passes_slowly_before_a_bare_one(finder, shots, seed):
    """The mesh prefers the bare face, and a search for the lost one can take the masked one to be upside down."""
    front, back = (Case(shot.copy(), finder.find(shot)[0].points) for shot in (shots[::-1] if seed % 2 else shots))
    cv2.rectangle(front.image, (60, 115), (180, 190), (90, 120, 200), cv2.FILLED)
    assert all(outcomes(finder, (front, back), seed).values())


def test_a_face_that_is_alone_needs_no_template(finder, shots, monkeypatch):
    monkeypatch.setattr("splitface_gui.face.tracker.Template", None)
    tracker = Tracker(finder)
    assert [list(tracker.update(shots[0], step / 30)) for step in range(3)] == [[0]] * 3


def test_in_a_hurry_the_other_faces_take_turns_and_keep_their_ids(finder, shots):
    tracker = Tracker(finder)
    frames = [np.roll(np.hstack([*shots, *shots]), 2 * step, axis=1) for step in range(10)]
    first = tracker.update(frames[0], 0)
    followed = []
    for step, frame in enumerate(frames[1:], 1):
        faces = tracker.update(frame, step / 30, focus=0)
        assert faces.keys() == first.keys() == {0, 1, 2, 3}
        assert all(abs(face.box[0] - first[number].box[0] - 2 * step) < 8 for number, face in faces.items())
        followed.append(sorted(faces.keys() - tracker.rested))
    assert followed == [[0, 1], [0, 2], [0, 3]] * 3
    tracker.update(frames[-1], 9 / 30)
    assert not tracker.rested


def test_a_cut_gives_new_ids(finder, shots):
    tracker = Tracker(finder)
    ids = [list(tracker.update(shots[shot], step / 30)) for step, shot in enumerate([0, 0, 1, 1, 0])]
    assert ids == [[0], [0], [1], [1], [2]]


def test_a_change_of_light_a_pan_and_a_covered_lens_are_no_cuts(portrait):
    first = portrait[:300, :400]
    cuts = CutDetector()
    frames = first, first // 4, first, portrait[20:320, 45:445], np.zeros_like(first), first, first[::-1]
    assert [cuts.is_cut(frame) for frame in frames] == [False] * 6 + [True]


def test_a_video_on_its_side_is_followed(finder, shots):
    tracker = Tracker(finder)
    frames = (np.ascontiguousarray(np.rot90(np.roll(shots[0], 3 * step, axis=1))) for step in range(8))
    assert [list(tracker.update(frame, step / 10)) for step, frame in enumerate(frames)] == [[0]] * 8


def test_half_a_face_that_joins_a_followed_one_is_found(finder, shots):
    alone = np.hstack([shots[1], np.full((220, 120, 3), 110, np.uint8)])
    tracker = Tracker(finder)
    tracker.update(alone, 0)
    alone[:, -70:] = shots[0][:, 50:120]
    assert [list(tracker.update(alone, step / 4)) for step in range(1, 6)][-1] in ([0, 1], [1, 0])
