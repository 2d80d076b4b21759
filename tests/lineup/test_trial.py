import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import MORE, NUM_ATTRIBUTES, TRAITS, answers_to
from splitface_gui.lineup.clues import NOBODY, TOPICS, Clue, topics_shown
from splitface_gui.lineup.trial import Trial, augmented
from splitface_gui.lineup.trial_record import TrialResult, add_result, export_results, read_results, record_path
from tests.lineup.made_up import make_gallery

OUTCOME = TrialResult("2026-01-05T10:30:00+01:00", "=Class é", 200, "comparisons", "altered", 20, 3, 17)


def trial_in(gallery, mode="both"):
    return Trial(gallery, gallery.roster(), mode, topics_shown(False), random.Random(0))


@pytest.mark.parametrize(("mode", "kinds"), [("words", {False}), ("comparisons", {True}), ("both", {False, True})])
def test_a_trial_asks_only_its_kind_of_question_and_never_shows_the_person_again(tmp_path, mode, kinds):
    trial = trial_in(make_gallery(tmp_path / "g.lineup", 6), mode)
    while not trial.finished:
        trial.interview.answer(MORE)
    clues = trial.interview.clues
    assert (len(clues), {clue.topic < NUM_ATTRIBUTES for clue in clues}) == (20, kinds)
    assert trial.target not in [clue.reference for clue in clues]
    assert not trial.other_photo


def test_the_search_knows_nothing_of_the_photo_that_was_shown(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 6, photos=2)
    trial = trial_in(gallery)
    assert trial.other_photo
    assert trial.interview.search.ratings.values[trial.target] == pytest.approx(
        gallery.roster().nth_photo_ratings(0)[trial.target]
    )


def test_an_only_photo_is_shown_mirrored_and_relit():
    picture = Image.new("RGB", (80, 100), (60, 60, 60))
    picture.paste((180, 180, 180), (0, 0, 30, 100))
    row = augmented(np.asarray(picture), random.Random(0))[50, :, 1].astype(int)
    assert row[-5] > row[5] + 50
    assert abs(row[2] - row[40]) > 5


def test_a_true_answer_helped_and_a_false_one_misled(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 12)
    trial = trial_in(gallery)
    truth = dict(zip(TRAITS, np.sign(gallery.roster().trait_logits[trial.target]).astype(int), strict=True))
    false = Clue(NOBODY, TOPICS.index("Male"), -truth["Male"])
    true = Clue(NOBODY, TOPICS.index("Bangs"), truth["Bangs"])
    trial.interview.replace([false, true])
    (helped,), (misled,) = trial.helped_and_misled()
    assert (helped.clue, misled.clue) == (true, false)
    assert helped.odds_ratio > 1 > misled.odds_ratio


@pytest.mark.parametrize("photos", [1, 2])
def test_a_right_answer_is_never_listed_as_misleading(tmp_path, photos):
    gallery = make_gallery(tmp_path / "g.lineup", 30, photos)
    roster = gallery.roster()
    lowered = 0
    for seed in range(4):
        trial = Trial(gallery, roster, "both", topics_shown(True), random.Random(seed))
        seen = roster.nth_photo_ratings(photos - 1)[trial.target]
        while not trial.finished:
            reference, topic, _ = trial.interview.question
            before = trial.interview.posterior.probs[trial.target]
            if topic < NUM_ATTRIBUTES:
                trial.interview.answer(int(answers_to(seen[topic] - roster.automatic_ratings[reference, topic])))
            else:
                trial.interview.answer(int(np.sign(roster.trait_logits[trial.target, topic - NUM_ATTRIBUTES])))
            lowered += trial.interview.posterior.probs[trial.target] < before / 1.1
        assert trial.helped_and_misled()[1] == []
    assert lowered  # Some of these right answers did count against the target.


def test_a_record_of_format_1_opens_grows_and_exports(tmp_path):
    record_path().parent.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "fixtures/lineup/trials-1.json", record_path())
    add_result(OUTCOME._replace(rank=2))
    assert read_results() == [OUTCOME, OUTCOME._replace(rank=2)]
    export_results(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()[:2] == [
        "time,gallery,people,mode,photo,answers,unknown,rank",
        "2026-01-05T10:30:00+01:00,'=Class é,200,comparisons,altered,20,3,17",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 2}', "newer"), ('{"format": 1, "tri', "damaged"), ('{"format": 1, "trials": [{}]}', "damaged")],
)
def test_a_record_that_cannot_be_read_is_left_alone(text, cause):
    record_path().parent.mkdir(parents=True)
    record_path().write_text(text)
    with pytest.raises(SplitFaceError, match=cause):
        add_result(OUTCOME)
    assert record_path().read_text() == text
