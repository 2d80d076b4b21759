import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, LESS, MORE, NUM_ATTRIBUTES, TRAITS, UNKNOWN
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, NO, NOBODY, PERSON, SIMILAR, TOPICS, TRAIT_TOPICS, YES, Clue
from splitface_gui.lineup.covariance import RatingCovariance
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.experiments.simulation import other_photo_ranks
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.likelihood import WitnessMixture
from splitface_gui.lineup.ratings import Ratings
from splitface_gui.lineup.search import LikelihoodSearch
from splitface_gui.lineup.witness import BinaryWitness, Witness
from tests.lineup.made_up import compared, described, trait_scores, two_photos

CLUES = st.lists(
    st.builds(Clue, st.integers(0, 7), st.sampled_from(ATTRIBUTE_TOPICS), st.integers(LESS, UNKNOWN))
    | st.builds(Clue, st.just(NOBODY), st.sampled_from(TRAIT_TOPICS), st.sampled_from([YES, NO, UNKNOWN]))
    | st.builds(Clue, st.integers(0, 7), st.just(PERSON), st.sampled_from([NO, SIMILAR])),
    max_size=60,
)


def said(trait, answer):
    return Clue(NOBODY, TOPICS.index(trait), answer)


@given(CLUES)
def test_any_answers_in_any_order_give_the_same_chances(clues):
    ratings = two_photos(8)[0]
    ratings[0] = np.nan
    ratings[1, :5] = np.nan
    scores = trait_scores(8)
    scores[2] = np.nan
    search = LikelihoodSearch(ratings, None, scores)
    probs = search.scores(clues)
    assert probs.sum() == pytest.approx(1)
    assert probs.min() > 0
    assert search.scores([Clue(2, 3, UNKNOWN), *clues[::-1]]) == pytest.approx(probs)
    assert (np.abs(EloSearch(ratings, None, 200).scores(clues)) <= 1 + 1e-6).all()


def test_with_no_answers_everyone_is_as_likely():
    assert LikelihoodSearch(two_photos(5)[0]).scores([]) == pytest.approx([0.2] * 5)


def test_a_stable_attribute_outweighs_an_unstable_one():
    stability = RatingCovariance(np.eye(NUM_ATTRIBUTES), np.diag([0.9, 0.3] + [0.5] * (NUM_ATTRIBUTES - 2)))
    ratings = np.zeros((3, NUM_ATTRIBUTES))
    ratings[1, :2], ratings[2, :2] = (1, -1), (-1, 1)
    mixture = WitnessMixture(Ratings.unanswered(ratings), stability, [Witness(0.4, 0.1, 0.1, 0.03)])
    evidence, _ = mixture.evidence([Clue(0, 0, MORE), Clue(0, 1, MORE)], np.zeros(3))
    assert evidence.log_likelihoods[1] > evidence.log_likelihoods[2] + 1


def test_a_flatly_wrong_answer_does_not_lose_the_person():
    ratings, gender = two_photos(100)[0], ATTRIBUTE_NAMES.index("gender")
    person, opposite = ratings[:, gender].argmax(), ratings[:, gender].argmin()
    clues = [*described(ratings[person], ratings, range(10)), (opposite, gender, LESS)]
    assert LikelihoodSearch(ratings).scores(clues).argmax() == person


def test_the_likelihood_search_beats_elo_which_beats_chance():
    gallery, seen = two_photos(120)
    searches = LikelihoodSearch(gallery), EloSearch(gallery, None, shipped_fit().probe_k)
    ours, elo = (other_photo_ranks(search.scores, gallery, seen).mean() for search in searches)
    assert ours < elo < 30


def test_a_witness_who_only_sees_yes_or_no_is_recognised_as_one():
    ratings = two_photos(60)[0]
    thresholds, spreads = shipped_fit().binary_witness
    has = 1.0 * (ratings + spreads * np.random.default_rng(0).normal(size=ratings.shape) > thresholds)
    search = LikelihoodSearch(ratings)
    posterior = search.posterior(described(has[59], has, range(15)))
    assert isinstance(posterior.witness, BinaryWitness)
    assert posterior.probs[59] > np.median(posterior.probs)
    assert not isinstance(search.posterior(described(ratings[59], ratings, range(15))).witness, BinaryWitness)


def odds_from(trait):
    """For someone who has the trait against someone who has not, after a yes."""
    scores = np.full((2, len(TRAITS)), -4.0)
    scores[0, TRAITS.index(trait)] = 6
    has, has_not = LikelihoodSearch(np.zeros((2, NUM_ATTRIBUTES)), None, scores).scores([said(trait, YES)])
    return has / has_not


def test_a_trait_that_holds_from_photo_to_photo_outweighs_one_that_does_not():
    assert min(odds_from("Eyeglasses"), odds_from("Blond_Hair")) > 2 * odds_from("Mouth_Slightly_Open") > 2


def test_saying_a_thing_twice_adds_nothing():
    search = LikelihoodSearch(two_photos(9)[0], None, trait_scores(9))
    assert search.scores([said("Bald", YES)] * 2) == pytest.approx(search.scores([said("Bald", YES)]))


def test_not_this_one_sends_them_last_and_more_like_this_one_raises_their_double():
    ratings = two_photos(30)[0]
    scores = trait_scores(30)
    ratings[7] = ratings[3] + 0.1
    scores[7] = scores[3]
    search = LikelihoodSearch(ratings, None, scores)
    assert search.scores([Clue(3, PERSON, NO)]).argmin() == 3
    assert set(search.scores([Clue(3, PERSON, SIMILAR)]).argsort()[-2:]) == {3, 7}


def test_a_comparison_counts_where_people_have_set_the_ratings_that_the_model_could_not():
    automatic = np.zeros((3, NUM_ATTRIBUTES))  # the first attribute is one on which the model is at chance
    clues = [Clue(1, 0, MORE)]
    probs = LikelihoodSearch(automatic, compared((0, 1, MORE), (1, 2, MORE))).scores(clues)
    assert probs[0] > 1.5 * probs[2]
