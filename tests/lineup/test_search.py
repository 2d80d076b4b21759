import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.lineup.attributes import COUNT, LESS, MORE, NAMES, SAME, UNKNOWN
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.experiments.simulation import Witnesses
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.likelihood import LikelihoodSearch
from splitface_gui.lineup.ratings import Ratings
from splitface_gui.lineup.search import likelihood_search
from splitface_gui.lineup.stability import Stability
from splitface_gui.lineup.witness import Clue, Sorter, kinds_of_witness
from tests.lineup.made_up import described, two_photos

CLUES = st.lists(st.builds(Clue, st.integers(0, 7), st.integers(0, COUNT - 1), st.integers(LESS, UNKNOWN)), max_size=60)


@given(CLUES)
def test_any_answers_in_any_order_give_the_same_chances(clues):
    ratings = two_photos(8)[0]
    ratings[0], ratings[1, :5] = np.nan, np.nan
    chances = likelihood_search(ratings).scores(clues)
    assert chances.sum() == pytest.approx(1)
    assert chances.min() > 0
    assert likelihood_search(ratings).scores([Clue(2, 3, UNKNOWN), *clues[::-1]]) == pytest.approx(chances)
    assert (np.abs(EloSearch(ratings, None, 200).scores(clues)) <= 1 + 1e-6).all()


def test_with_no_answers_everyone_is_as_likely():
    assert likelihood_search(two_photos(5)[0]).scores([]) == pytest.approx([0.2] * 5)


def test_a_stable_attribute_outweighs_an_unstable_one():
    stability = Stability(np.eye(COUNT), np.diag([0.9, 0.3] + [0.5] * (COUNT - 2)))
    ratings = np.zeros((3, COUNT))
    ratings[1, :2], ratings[2, :2] = (1, -1), (-1, 1)
    chances = LikelihoodSearch(Ratings.unanswered(ratings), stability, kinds_of_witness(*shipped().sorting)).scores(
        [Clue(0, 0, MORE), Clue(0, 1, MORE)]
    )
    assert chances[1] > 3 * chances[2]


def test_a_flatly_wrong_answer_does_not_lose_the_person():
    ratings, gender = two_photos(100)[0], NAMES.index("gender")
    person, opposite = ratings[:, gender].argmax(), ratings[:, gender].argmin()
    clues = [*described(ratings[person], ratings, range(10)), (opposite, gender, LESS)]
    assert likelihood_search(ratings).scores(clues).argmax() == person


def test_the_likelihood_search_beats_elo_which_beats_chance():
    gallery, seen = two_photos(120)
    searches = likelihood_search(gallery), EloSearch(gallery, None, shipped().probe_k)
    ours, elo = (Witnesses(gallery, seen).parade_ranks(search.scores, 10).mean() for search in searches)
    assert ours < elo < 30


def test_a_witness_who_only_sees_yes_or_no_is_recognised_as_one():
    ratings = two_photos(60)[0]
    thresholds, spreads = shipped().sorting
    has = 1.0 * (ratings + spreads * np.random.default_rng(0).normal(size=ratings.shape) > thresholds)
    search = likelihood_search(ratings)
    belief = search.believe(described(has[59], has, range(15)))
    assert isinstance(belief.witness, Sorter)
    assert belief.chances[59] > np.median(belief.chances)
    assert not isinstance(search.believe(described(ratings[59], ratings, range(15))).witness, Sorter)


def test_chosen_questions_beat_as_many_random_ones():
    gallery, seen = two_photos(100)  # all are sought: one unlucky search would swing the mean of a few
    witnesses, search = Witnesses(gallery, seen, wrong=0.1), likelihood_search(gallery)
    assert witnesses.chosen_ranks(search, [12]).mean() < 0.8 * witnesses.random_ranks(search, [12]).mean()


def test_an_interview_asks_each_question_once_and_none_about_what_is_hidden():
    ratings = two_photos(3)[0]
    ratings[0, 4] = np.nan
    interview = Interview(likelihood_search(ratings), [4, 7])
    while interview.question:
        interview.answer(SAME)
    assert sorted(clue[:2] for clue in interview.clues) == [(0, 7), (1, 4), (1, 7), (2, 4), (2, 7)]


def test_an_interview_moves_on_from_what_the_witness_does_not_know():
    interview = Interview(likelihood_search(two_photos(40)[0]))
    _, forgotten = interview.question
    interview.answer(UNKNOWN)
    assert interview.question[1] != forgotten


def test_reasons_are_for_those_who_fit_and_against_those_who_do_not():
    ratings, age = two_photos(40)[0], NAMES.index("age")
    youngest, middle, oldest = ratings[:, age].argsort()[[0, 20, -1]]
    interview = Interview(likelihood_search(ratings), clues=[Clue(middle, age, MORE)])
    (for_oldest,), (for_youngest,) = interview.reasons(oldest), interview.reasons(youngest)
    assert for_oldest.attribute == for_youngest.attribute == age
    assert for_youngest.factor < 1 < for_oldest.factor
