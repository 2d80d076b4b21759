"""The session with its responder, and no window."""

import numpy as np
import pytest

from splitface_gui.sources.frame import Frame
from splitface_gui.workspace import responder


@pytest.fixture
def desk(new_desk, portrait):
    return new_desk(portrait)


def test_a_change_asks_for_a_reading_and_tells_the_listeners(desk):
    desk.answer()
    told = []
    desk.session.changed.connect(lambda: told.append(desk.session.settled))
    desk.session.workspace.toggle_segment("EP")
    desk.answer()
    assert told == [False, True] and desk.session.snapshot.absences == {"EP": "switched off"}


def test_an_answer_about_the_last_source_is_ignored(desk, portrait):
    late = desk.responder.respond(desk.requests[-1])
    desk.open(portrait[::-1])
    desk.session.answered(late)
    assert desk.session.response is None


def test_switching_sensing_keeps_the_model_loaded(desk):
    desk.answer()
    classifier = desk.session.response.classifier
    desk.session.set_up(sense_occlusion=False)
    desk.answer()
    assert desk.session.response.classifier is classifier


def test_over_time_never_joins_two_people(desk, portrait):
    person, nobody = portrait[:300, 80:370], np.full((300, 290, 3), 90, np.uint8)
    for time, halves in enumerate([(person, nobody)] * 2 + [(nobody, nobody, nobody, person)] * 2):
        desk.session.show(Frame(np.hstack([*halves, nobody, nobody][:4]), time, float(time)), True)
        desk.answer()
    assert [moment.time for moment in desk.session.history.moments] == [2, 3]


def test_a_draft_keeps_the_last_heatmap_and_the_finished_answer_is_exact(desk, new_desk, portrait):
    fresh = new_desk(portrait)
    for each in (desk, fresh):
        each.session.prefer(show_heatmap=True)
    desk.answer()
    before = desk.session.snapshot.heat
    for each in (desk, fresh):
        each.session.workspace.toggle_segment("B12")
    desk.session.answered(desk.responder.respond(desk.requests[-1], draft=True))
    assert np.array_equal(desk.session.snapshot.heat, before) and not desk.session.settled
    desk.answer()
    fresh.answer()
    assert desk.session.settled and np.allclose(desk.session.snapshot.heat, fresh.session.snapshot.heat, atol=1e-3)
    assert not np.allclose(desk.session.snapshot.heat, before, atol=1e-3)


def test_a_detail_map_is_made_only_for_what_is_enlarged(desk):
    desk.answer()
    assert not desk.session.response.maps
    desk.session.enlarge("EP")
    desk.answer()
    assert [key.predictor for key in desk.session.response.maps] == ["EP"]


def test_the_eraser_removes_a_wrong_hatch(desk, portrait):
    covered = portrait.copy()
    covered[125:175, 185:265] = 40, 150, 220
    desk.open(covered)
    desk.answer()
    assert desk.session.evidence.detected.sensed.any()
    desk.session.workspace.begin_stroke(np.array([225.0, 150]), 300, True, desk.session.placements)
    desk.answer()
    assert not desk.session.evidence.detected.sensed.any() and desk.session.evidence.visible.all()


def test_on_a_stream_paint_goes_soon_after_its_face_and_undo_brings_it_back(desk, portrait):
    person, nobody = portrait[:300, 80:370], np.full((300, 290, 3), 90, np.uint8)
    session = desk.session
    session.live = True
    desk.play(np.hstack([person, nobody]), 1)
    session.workspace.put_on("mask", session.slot, session.placements)
    desk.play(np.hstack([person, nobody]), 5)
    desk.play(np.hstack([nobody, nobody]), 2)
    assert session.paint
    desk.play(np.hstack([nobody, nobody]), 6)
    desk.play(np.hstack([nobody, person]), 2)
    assert not session.paint and session.evidence.visible.all()
    session.workspace.undo()
    desk.play(np.hstack([nobody, person]), 5)
    assert not session.evidence.visible.all()


def test_faces_that_took_turns_are_exact_once_the_video_is_frozen(desk, portrait, monkeypatch):
    monkeypatch.setattr(responder, "_SLOW", -1)
    monkeypatch.setattr(responder, "_FAST", -9)
    row = np.hstack([portrait[:300, 80:370]] * 3)
    frames = [Frame(np.roll(row, 4 * step, axis=1), step, step / 30) for step in range(4)]

    def noses():
        return sorted(face.evidence.detected.landmarks.points[14, 0] for face in desk.session.response.faces.values())

    for frame in frames:
        desk.session.show(frame, True)
        desk.answer()
    assert desk.session.response.in_turns and np.ptp(np.diff(noses())) > 2
    desk.session.show(frames[-1], False)
    desk.answer()
    assert np.diff(noses()) == pytest.approx(290, abs=1.5)
