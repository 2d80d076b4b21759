import numpy as np

from splitface_gui.lineup.annotation import ROUND, Annotation
from splitface_gui.lineup.attributes import COUNT, LESS, MORE, NAMES, UNKNOWN, answers_to
from splitface_gui.lineup.experiments.results import answers_missing
from tests.lineup.made_up import make_gallery

EVERYTHING = list(range(COUNT))


def test_each_round_rates_new_people_and_the_next_moves_to_another_attribute(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 40)
    annotation = Annotation(gallery)
    missing = answers_missing(gallery.roster())
    rounds = annotation.rounds("me", EVERYTHING)
    assert NAMES[rounds[0].attribute] in ("age", "gender", "forehead_hair")
    assert {NAMES[each.attribute] for each in rounds[-3:]} == {"chin_height", "face_length", "nose_septum"}
    first = rounds[0]
    ratings = gallery.roster().automatic[:, first.attribute]
    while not first.finished:
        one, other = annotation.pair(first)
        modelled = int(answers_to(ratings[one - 1] - ratings[other - 1]))
        annotation.answer(first, modelled if len(first.answers) >= 3 else -modelled or MORE)
    assert (annotation.rated(first.attribute), annotation.corrections(first)) == (2 * ROUND, 3)
    assert answers_missing(gallery.roster()) == missing - ROUND
    assert Annotation(gallery).rounds("me", EVERYTHING)[0].attribute != first.attribute
    annotation.undo(first)
    assert annotation.rated(first.attribute) == np.unique(gallery.roster().given.pairs).size == 2 * ROUND - 2


def test_rounds_resume_and_ask_others_for_a_second_opinion_only_at_the_end(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 2)
    annotation = Annotation(gallery)
    annotation.answer(*annotation.rounds("one", [1]), UNKNOWN)
    annotation = Annotation(gallery)
    offered = annotation.rounds("two", [0, 1])
    assert [(each.attribute, each.second_opinion) for each in offered] == [(0, False), (1, True)]
    annotation.answer(*annotation.rounds("One", [0, 1]), LESS)
    assert annotation.rounds("ONE", [0, 1]) == []
    assert gallery.roster().annotators.tolist() == ["one"]
