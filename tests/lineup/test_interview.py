import numpy as np
import pytest

from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, MORE, NUM_ATTRIBUTES, SAME, TRAITS, UNKNOWN, answers_to
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, NOBODY, TOPICS, TRAIT_TOPICS, YES, Clue
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.gallery import Gallery, PhotoScores
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.search import LikelihoodSearch
from tests.lineup.made_up import trait_scores, two_photos

AGE = ATTRIBUTE_NAMES.index("age")


def search_of(people):
    return LikelihoodSearch(two_photos(people)[0], None, trait_scores(people))


def worth(interview, name):
    return next(offer.expected_bits for offer in interview.questions if TOPICS[offer.topic] == name)


def test_chosen_questions_beat_as_many_random_ones_for_a_witness_like_the_crowd():
    gallery, seen = two_photos(60)  # all are sought: one unlucky search would swing the mean of a few
    search = LikelihoodSearch(gallery)
    rng = np.random.default_rng(1)
    follows = shipped_fit().crowd_correlations
    chosen = 0
    random = 0
    for person in range(len(gallery)):
        faces = np.vstack([gallery, seen[person]])
        sees = follows * faces + np.sqrt(1 - follows**2) * rng.normal(size=faces.shape)
        answers = answers_to(sees[-1] - sees[:-1])
        interview = Interview(search, ATTRIBUTE_TOPICS, excluded=person)
        for _ in range(4):
            interview.answer(answers[interview.question[:2]])
        chosen += np.log2(interview.posterior.probs[person])
        cells = rng.integers(0, answers.shape, (4, 2)).tolist()
        random += np.log2(search.scores([(*cell, answers[tuple(cell)]) for cell in cells])[person])
    assert (chosen - random) / len(gallery) > 0.15  # bits; ranks after so few answers are too noisy to compare


def test_each_question_is_asked_once_and_none_about_what_is_hidden_or_at_chance():
    ratings = two_photos(3)[0]
    ratings[0, 4] = np.nan
    at_chance = [ATTRIBUTE_NAMES.index(name) for name in ("chin_height", "face_length", "nose_septum")]
    interview = Interview(LikelihoodSearch(ratings), [4, AGE, TRAIT_TOPICS[0], *at_chance], excluded=2)
    while interview.question:
        interview.answer(SAME if interview.question.topic < NUM_ATTRIBUTES else YES)
    assert sorted(clue[:2] for clue in interview.clues) == [(NOBODY, TRAIT_TOPICS[0]), (0, AGE), (1, 4), (1, AGE)]
    assert interview.exhausted


def test_a_reference_is_judged_by_its_portrait_and_not_by_its_other_photos(tmp_path):
    gallery = Gallery(tmp_path / "g.lineup", create=True)
    for name, clarity in (("Hidden", 0), ("Hidden", 1), ("Blurred", 0.2), ("Sharp", 0.9)):
        gallery.add_photo(
            name,
            str(clarity),
            np.ones(NUM_ATTRIBUTES),
            b"",
            PhotoScores(np.zeros(40), np.full(NUM_ATTRIBUTES, clarity)),
        )
    interview = Interview(LikelihoodSearch.of(gallery.roster()), [AGE])
    while interview.question:
        interview.answer(MORE)
    assert [clue.reference for clue in interview.clues] == [2, 1]


def test_references_differ_more_plainly_than_an_average_face_but_are_not_extreme():
    ratings = two_photos(200)[0]
    offers = Interview(LikelihoodSearch(ratings), ATTRIBUTE_TOPICS).questions
    levels = np.abs([ratings[reference, topic] for reference, topic, _ in offers])
    assert np.median(levels) > 0.5
    assert levels.max() < 2


def test_dont_know_counts_against_the_attribute_then_its_part_then_its_kind():
    search = search_of(40)
    before = Interview(search)
    after = Interview(search, clues=[Clue(0, ATTRIBUTE_NAMES.index("eyebrow_colour"), UNKNOWN)])
    names = "eyebrow_colour", "eyebrow_thickness", "nose_width", "Blond_Hair"
    itself, part, kind, other = (worth(after, name) / worth(before, name) for name in names)
    assert itself < 0.1 < part < kind < other == 1


def test_questions_cannot_help_among_people_who_are_alike():
    assert Interview(LikelihoodSearch(np.ones((9, NUM_ATTRIBUTES)), None, np.ones((9, 40)))).exhausted
    assert not Interview(search_of(9)).exhausted


@pytest.mark.parametrize("answer", [1, -1])
def test_no_reason_claims_what_the_scores_deny(answer):
    scores = np.random.default_rng(0).normal(-3, 3, (60, len(TRAITS)))
    ratings = two_photos(60)[0]
    search = LikelihoodSearch(ratings, None, scores)
    for trait, name in enumerate(TRAITS):
        interview = Interview(search, [TOPICS.index(name)], [Clue(NOBODY, TOPICS.index(name), answer)])
        for person, score in enumerate(scores[:, trait]):
            sides = [reason.in_favour for reason in interview.reasons(person)]
            assert sides == [False] if answer * score < 0 else all(sides)
    reference = int(np.argsort(answer * ratings[:, AGE])[-4])
    interview = Interview(search, [AGE], [Clue(reference, AGE, answer)])
    for person in np.flatnonzero(answer * (ratings[:, AGE] - ratings[reference, AGE]) < 0):
        assert not any(reason.in_favour for reason in interview.reasons(person))


def test_reasons_are_for_those_who_fit_and_against_those_who_do_not():
    search = search_of(40)
    youngest, middle, oldest = search.ratings.values[:, AGE].argsort()[[0, 20, -1]]
    interview = Interview(search, clues=[Clue(middle, AGE, MORE)])
    (for_oldest,) = interview.reasons(oldest)
    (for_youngest,) = interview.reasons(youngest)
    assert for_oldest.topic == for_youngest.topic == AGE
    assert for_youngest.ratio < 1 < for_oldest.ratio
