"""The stand as passers-by meet it, on a stream that is played by a clock of the test's own."""

import cv2
import numpy as np
import pytest

from splitface_gui import read_photo
from splitface_gui.analysis.view import AttributeView
from splitface_gui.sources.samples import STILL_SAMPLE
from splitface_gui.workspace.demonstration import demonstration
from splitface_gui.workspace.prompts import PROMPTS
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.stand import Stand
from tests.moved_faces import moved

NOBODY = np.full((300, 290, 3), 90, np.uint8)


@pytest.fixture(scope="module")
def demo(analyzer):
    return demonstration(Setup(device="cpu"))


@pytest.fixture(scope="module")
def people(portrait):
    return portrait[:300, 80:370], cv2.resize(read_photo(STILL_SAMPLE)[:440, 45:470], (290, 300))


@pytest.fixture
def desk(new_desk, demo):
    desk = new_desk(NOBODY)
    desk.session.live = True
    desk.stand = Stand(desk.session)
    desk.stand.demonstration = demo
    desk.stand.start()
    desk.watch = lambda *row, seconds: desk.play(np.hstack([*row, NOBODY][:2]), seconds, desk.stand.tick)
    return desk


def test_the_demonstration_drops_parts_as_its_strokes_grow(demo):
    dropped = [set(snapshot.absences) for snapshot in demo]
    assert not dropped[0] and any("B12" in each and "EP" not in each for each in dropped)
    assert any("EP" in each and "B12" not in each for each in dropped)


def test_five_people_in_turn_see_their_own_answers_and_nothing_of_the_last(desk, people, demo):
    session, stand = desk.session, desk.stand
    session.prefer(show_judgemental=True)
    for number in range(5):
        desk.watch(NOBODY, seconds=3)
        assert stand.words[0].startswith("Step up") and session.snapshot in demo
        assert not (session.paint or session.workspace.can_undo or session.enlarged)
        assert all(moment.scores is None for moment in session.history.moments)

        person = people[number % 2][:, :: 1 if number < 2 else -1]
        arrival = desk.now
        desk.watch(person, seconds=1.5)
        claims = {name for row in session.comparison.rows for name in row.ours.now.claim or ()}
        assert ("Wearing_Hat" in claims) == (number % 2 == 1) and "Male" not in session.attributes
        assert stand.words[0] == ("Smile!" if number % 2 else "It sees your smile.")
        assert session.evidence.visible.all() and session.history.moments[0].time >= arrival
        session.workspace.put_on("mask", session.slot, session.placements)
        session.enlarge("EP")
        desk.watch(person, seconds=0.5)
        assert "B12" in session.snapshot.absences


def test_the_prompts_advance_when_each_is_done_or_has_waited_long_enough(desk, people):
    smiling, said = people[0], []
    covered = smiling.copy()
    covered[128:180, 100:190] = 40, 150, 220
    desk.stand.changed.connect(lambda: said.append(desk.stand.words[0]))
    desk.watch(smiling, seconds=6)
    desk.watch(covered, seconds=2)
    desk.watch(smiling, seconds=34)
    smile, hide, eyes, brows = (prompt.request for prompt in PROMPTS)
    behind = "The hidden parts dropped out. The rest still see your smile."
    story = [smile, "It sees your smile.", hide, behind, eyes, brows, "Hide any part of your face"]
    assert [words for words in dict.fromkeys(said) if not words.startswith("Step up")] == story


@pytest.mark.shipped_weights
def test_closed_eyes_and_raised_brows_are_noticed(analyzer, portrait):
    (face,) = analyzer.read(portrait).faces
    faces = [analyzer.read(moved(face, name)).faces[0].evidence for name in ("", "Eyes_Closed", "Brows_Raised")]
    done = [[prompt.done(AttributeView(each, prompt.attribute)) for prompt in PROMPTS[2:]] for each in faces]
    assert done == [[False, False], [True, False], [False, True]]
    closed = moved(face, "Eyes_Closed")
    hand = np.abs(np.indices(closed.shape[:2])[0] - 228) < 30
    behind_a_hand = analyzer.read(closed, hand).faces[0].evidence
    assert not PROMPTS[2].done(AttributeView(behind_a_hand, PROMPTS[2].attribute))


def test_the_nearest_person_takes_over_and_gets_no_paint(desk, people):
    session = desk.session
    far = cv2.copyMakeBorder(cv2.resize(people[1], (174, 180)), 60, 60, 58, 58, cv2.BORDER_REPLICATE)
    desk.watch(far, seconds=1)
    session.workspace.put_on("mask", session.slot, session.placements)
    desk.watch(far, people[0], seconds=2)
    assert len(session.response.faces) == 2 and session.evidence.detected.landmarks.box[0] > 290 and not session.paint


def test_a_visit_ends_when_the_camera_stops_sending(desk, people, demo):
    desk.watch(people[0], seconds=1)
    desk.session.workspace.put_on("mask", desk.session.slot, desk.session.placements)
    desk.now += 2
    desk.stand.tick()
    desk.answer()  # clearing the paint has the last frame read again
    assert desk.session.snapshot in demo and desk.stand.visit is None


def test_a_camera_that_opens_after_a_photo_starts_a_visit_of_its_own(desk, people):
    desk.open(people[1])
    desk.answer()
    assert desk.stand.words[0] == "SplitFace"
    desk.open(people[1])
    desk.session.live = True
    desk.watch(people[1], seconds=0.5)
    assert desk.stand.words[0] == "Smile!"
