import numpy as np

from splitface_gui.lineup.annotation import ROUND_LENGTH, AnnotationSession
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, LESS, MORE, NUM_ATTRIBUTES, UNKNOWN, answers_to
from splitface_gui.lineup.experiments.results import answers_missing
from tests.lineup.made_up import make_gallery

EVERYTHING = list(range(NUM_ATTRIBUTES))


def test_each_round_rates_new_people_and_the_next_moves_to_another_attribute(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 40)
    annotation = AnnotationSession(gallery)
    missing = answers_missing(gallery.roster())
    rounds = annotation.rounds("me", EVERYTHING)
    assert ATTRIBUTE_NAMES[rounds[0].attribute] in ("age", "gender", "forehead_hair")
    assert {ATTRIBUTE_NAMES[each.attribute] for each in rounds[-3:]} == {"chin_height", "face_length", "nose_septum"}
    first = rounds[0]
    ratings = gallery.roster().automatic_ratings[:, first.attribute]
    while not first.finished:
        one, other = annotation.pair(first)
        modelled = int(answers_to(ratings[one] - ratings[other]))
        annotation.answer(first, modelled if len(first.answers) >= 3 else -modelled or MORE)
    assert (annotation.rated(first.attribute), annotation.corrections(first)) == (2 * ROUND_LENGTH, 3)
    assert answers_missing(gallery.roster()) == missing - ROUND_LENGTH
    assert AnnotationSession(gallery).rounds("me", EVERYTHING)[0].attribute != first.attribute
    annotation.undo(first)
    assert annotation.rated(first.attribute) == np.unique(gallery.roster().given.pairs).size == 2 * ROUND_LENGTH - 2


def test_rounds_resume_and_ask_others_for_a_second_opinion_only_at_the_end(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 2)
    annotation = AnnotationSession(gallery)
    annotation.answer(*annotation.rounds("one", [1]), UNKNOWN)
    annotation = AnnotationSession(gallery)
    offered = annotation.rounds("two", [0, 1])
    assert [(each.attribute, each.second_opinion) for each in offered] == [(0, False), (1, True)]
    annotation.answer(*annotation.rounds("One", [0, 1]), LESS)
    assert annotation.rounds("ONE", [0, 1]) == []
    assert gallery.roster().annotators.tolist() == ["one"]
