"""Refits the Line-up's automatic ratings to the shipped weights, and measures every figure in docs/lineup.md.

It writes resources/lineup/fitted.json and measured.json. The fit uses LFW's test people and CelebA's validation
people, and takes from LFW-MS4 only how often its crowd agrees with each rating. The measurements use LFW's training
people, among whom are LFW-MS4's, and CelebA's test people.
"""

import argparse
import itertools
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from lineup_crowd import CrowdWitness, agreement, correlations
from lineup_data import CelebA, PhotoReader, lfw_people, ms4_labels, ms4_names
from scipy.optimize import minimize
from scipy.special import log_ndtr

from splitface_gui.atomic import write_text
from splitface_gui.lineup.attributes import COUNT, NAMES, answers_to
from splitface_gui.lineup.automatic.rater import Rater
from splitface_gui.lineup.clues import NO, NOBODY, TOPICS, YES, Clue, topics_shown
from splitface_gui.lineup.elo import K_CHOICES, EloSearch
from splitface_gui.lineup.experiments.protocol import Protocol
from splitface_gui.lineup.experiments.report import retrieval
from splitface_gui.lineup.experiments.simulation import Witnesses, clue_table, parade, simulated_votes
from splitface_gui.lineup.fitted import FITTED, MEASURED, Fitted, shipped
from splitface_gui.lineup.gallery import Ballot, Gallery
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.search import LikelihoodSearch, best_first, elo_search, rank_of
from splitface_gui.lineup.stability import Stability
from splitface_gui.lineup.traits import TraitModel
from splitface_gui.lineup.trial import MODES
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

Figures = dict[str, Any]
PARADES = 3  # searches for each person, each with other references
SOUGHT = 200  # people who are interviewed for
METHODS: dict[str, Callable[..., LikelihoodSearch | EloSearch]] = {"likelihood": LikelihoodSearch, "elo": elo_search}
DESCRIPTION = "Male Young Eyeglasses Black_Hair Blond_Hair Brown_Hair Gray_Hair Bald Bangs No_Beard Mustache Wavy_Hair"


def sorting(ratings: np.ndarray, levels: np.ndarray) -> tuple[float, float]:
    """A probit of one attribute's labels on its ratings, as a threshold and a spread. With no labels, a vague one."""
    known = ~np.isnan(ratings + levels)
    if not known.any():
        return 0, 1
    sides = np.where(levels[known] == levels[known].max(), 1, -1)
    slope, bias = minimize(lambda line: -log_ndtr(sides * (line[0] * ratings[known] + line[1])).sum(), [1, 0]).x
    return -bias / slope, 1 / slope


def fit_traits(classifier: PhotoReader, celeba: CelebA) -> TraitModel:
    photos = [photo for photos in celeba.people("validation") for photo in photos[:3]]
    scores = classifier.looks(photos).scores
    found = np.flatnonzero(~np.isnan(scores[:, 0]))
    return TraitModel.fit(scores[found], [celeba.other_labels(photos[row]) for row in found])


def fit(
    classifier: PhotoReader, celeba: CelebA, people: Sequence[Sequence[Path]], ms4: Sequence[Path], told: np.ndarray
) -> Fitted:
    """`told` has the crowd's comparisons of each photo in `ms4` with the next."""
    photos = classifier.cues([photo for person in people for photo in person])
    owners = np.repeat(np.arange(len(people)), [len(person) for person in people])
    found = [[row for row in np.flatnonzero(owners == owner) if photos[row]] for owner in range(len(people))]
    pairs = np.array([pair for rows in found for pair in itertools.permutations(rows, 2)])
    rater = Rater.fit(photos, pairs)
    ratings = rater.rate(photos)
    first, second = ratings[np.array([rows[:2] for rows in found if len(rows) > 1][:430]).T]
    found_by = {
        k: np.mean(Witnesses(first, second).parade_ranks(EloSearch(first, None, k).scores, 10) <= 10)
        for k in (*K_CHOICES, 800)
    }
    labelled = [photo for photos in celeba.people("validation")[:300] for photo in photos[:2]]
    return Fitted(
        rater=rater,
        stability=Stability.fit(ratings, pairs),
        probe_k=max(found_by, key=found_by.__getitem__),
        sorting=np.array([*map(sorting, rater.rate(classifier.cues(labelled)).T, celeba.levels(labelled).T)]).T,
        crowd=correlations(-np.diff(rater.rate(classifier.cues(ms4)), axis=0), told),
        traits=fit_traits(classifier, celeba),
    )


def other_photo(gallery: np.ndarray, seen: np.ndarray, wrong: float = 0) -> Figures:
    """A person whose face was not found in the witness's photo counts as last."""
    figures: Figures = {"people": len(gallery)}
    for name, make in METHODS.items():
        scores = make(gallery).scores
        runs = [Witnesses(gallery, seen, wrong, seed).parade_ranks(scores, 10) for seed in range(PARADES)]
        ranks = np.concatenate(
            [np.pad(run, (0, len(gallery) - len(run)), constant_values=len(gallery)) for run in runs]
        )
        figures[name] = retrieval(ranks, len(gallery))
    return figures


def described(search: LikelihoodSearch, answers: np.ndarray) -> Figures:
    """`answers` has each person's yes or no to the 40 traits, from the labels of another photo."""
    topics = [TOPICS.index(trait) for trait in DESCRIPTION.split()]
    ranks = [
        rank_of(person, search.scores([Clue(NOBODY, topic, row[topic - COUNT]) for topic in topics]))
        for person, row in enumerate(answers)
    ]
    return retrieval(np.array(ranks), len(answers))


def interviewed(search: LikelihoodSearch, topics: list[int], seen: np.ndarray, answers: np.ndarray) -> Figures:
    """The ranks after 10, 20 and 30 chosen questions, and at the point where more are said to be of no use."""
    people = len(search.ratings.values)
    ranks = np.zeros((len(answers), 30), int)
    stops = np.full(len(answers), 30)
    shortlisted = []
    for person, row in enumerate(answers):
        witness = CrowdWitness(search.ratings.values, seen[person], shipped().crowd, person)
        interview = Interview(search, topics, unshown=person)
        while (count := len(interview.clues)) < 30 and interview.question:
            reference, topic, _ = interview.question
            interview.answer(witness.answer(reference, topic) if topic < COUNT else row[topic - COUNT])
            ranks[person, count:] = rank_of(person, interview.belief.probs)
            if interview.exhausted:
                stops[person] = min(stops[person], count + 1)
        shortlisted.append(ranks[person, -1] <= interview.shortlist())
    return {str(count): retrieval(ranks[:, count - 1], people) for count in (10, 20, 30)} | {
        "stopped": retrieval(ranks[np.arange(len(answers)), stops - 1], people),
        "stopped_after": np.median(stops),
        "in_shortlist": np.mean(shortlisted),
    }


def interviews(search: LikelihoodSearch, seen: np.ndarray, answers: np.ndarray) -> Figures:
    """With the questions that the window asks at first, so none that is judgemental."""
    figures: Figures = {"people": len(seen), "sought": SOUGHT}
    for mode, asked in MODES.items():
        topics = [topic for topic in topics_shown(False) if topic in asked]
        figures[mode] = interviewed(search, topics, seen[:SOUGHT], answers[:SOUGHT])
    return figures


def crowd_agreement(gallery: np.ndarray, seen: np.ndarray, told: np.ndarray) -> Figures:
    """How often the ratings put two neighbouring rows in the crowd's order, where it said less or more."""
    differences = -np.diff(gallery, axis=0)
    counts = (np.isin(told, (-1, 1)) & ~np.isnan(differences)).sum(axis=0)
    agreeing = agreement(differences, told)
    figures = {}
    for attribute, name in enumerate(NAMES):
        both = ~np.isnan(gallery[:, attribute] + seen[:, attribute])
        figures[name] = {
            "labels": int(counts[attribute]),
            "agreement": agreeing[attribute],
            "between_photos": np.corrcoef(gallery[both, attribute], seen[both, attribute])[0, 1],
        }
    return {"labels": int(counts.sum()), "agreement": np.average(agreeing, weights=counts), "attributes": figures}


def labelled_witness(gallery: np.ndarray, labels: np.ndarray, seen: np.ndarray) -> Figures:
    """The witness compares the labels of another photo with the labels of 15 references' gallery photos."""
    figures: Figures = {"people": len(gallery)}
    for name, make in METHODS.items():
        scores = make(gallery).scores
        chance, ranks = np.random.default_rng(0), []
        for person in list(range(len(gallery))) * PARADES:
            references = parade(person, len(gallery), 15, chance)
            ranks.append(rank_of(person, scores(clue_table(references, answers_to(seen[person] - labels[references])))))
        figures[name] = retrieval(np.array(ranks), len(gallery))
    return figures


def same_photo(ratings: np.ndarray) -> Figures:
    votes = simulated_votes(ratings)
    protocol = Protocol(votes, len(ratings))
    figures: Figures = {
        "people": len(ratings),
        "pairs": len(votes),
        "inferred_pairs": len(protocol.inferred),
        "k": protocol.k,
    }
    for c in (10, 15, 20):
        errors = protocol.verification(c)
        figures[f"c={c}"] = retrieval(protocol.identification(c), len(ratings)) | {
            "eer": errors.equal_error_rate,
            "auc": errors.area_under_roc,
        }
    return figures


def speed(people: int) -> Figures:
    """Median milliseconds of CPU time, on a real gallery file, for 240 answers. The ratings are drawn at random."""
    ratings = np.random.default_rng(0).multivariate_normal(np.zeros(COUNT), shipped().stability.same_photo, people)

    def timed(work: Callable[[], object], times: int) -> float:
        spans = []
        for _ in range(times):
            start = time.process_time()
            work()
            spans.append(time.process_time() - start)
        return 1000 * float(np.median(spans))

    references = np.arange(1, 11)
    clues = clue_table(references, answers_to(ratings[0] - ratings[references]))
    with tempfile.TemporaryDirectory() as folder:
        gallery = Gallery(Path(folder) / "speed.lineup", create=True)

        def opened() -> LikelihoodSearch:
            return LikelihoodSearch.of(gallery.roster())

        for person, row in enumerate(ratings):
            gallery.add_photo(str(person), "", row, b"")
        figures = {"people": len(ratings), "open_ms": timed(opened, 5)}
        search, votes = opened(), simulated_votes(ratings)
        pairs = gallery.roster().ids[votes.pairs].tolist()
        gallery.record(
            [
                Ballot(pairs[row][0], pairs[row][1], "simulated", column, int(answer))
                for (row, column), answer in np.ndenumerate(votes.answers)
            ]
        )
        figures["open_answered_ms"] = timed(opened, 3)
    return figures | {"answers": votes.answers.size, "search_ms": timed(lambda: best_first(search.scores(clues)), 21)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("lfw", "celeba", "ms4", "cache"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    arguments = parser.parse_args()
    classifier = PhotoReader(arguments.cache)
    celeba = CelebA(arguments.celeba)
    lfw = lfw_people(arguments.lfw, "peopleDevTrain.txt")
    ms4 = [lfw[name] for name in ms4_names(arguments.ms4)]
    told = ms4_labels(arguments.ms4).diagonal(1, 1, 2).T

    strangers = [photos[:4] for photos in lfw_people(arguments.lfw, "peopleDevTest.txt").values() if len(photos) > 1]
    strangers += [photos[:2] for photos in celeba.people("validation")[:300]]
    write_text(FITTED, fit(classifier, celeba, strangers, [photos[0] for photos in ms4], told).to_json())

    def rated(photos: Sequence[Path]) -> np.ndarray:
        return shipped().rater.rate(classifier.cues(photos))

    gallery = rated([photos[0] for photos in ms4])
    seen = rated([photos[1] for photos in ms4])
    first, second = zip(*(photos[:2] for photos in celeba.people("test")[:400]), strict=True)
    looks = classifier.looks(first)
    search = LikelihoodSearch(rated(first), None, looks.scores, np.nan_to_num(looks.clarity) * ~np.isnan(rated(first)))
    answers = np.where(celeba.labels(photo.name for photo in second), YES, NO)
    everyone = rated([photos[0] for photos in lfw.values()])
    figures = {
        "weights": open_model(DEFAULT_MODEL).sha256,
        "fitted_on": {"people": len(strangers), "photos": sum(map(len, strangers))},
        "interviews": interviews(search, rated(second), answers),
        "described": described(search, answers),
        "other_photo": other_photo(gallery, seen),
        "other_photo_tenth_wrong": other_photo(gallery, seen, wrong=0.1),
        "crowd": crowd_agreement(gallery, seen, told),
        "celeba": labelled_witness(rated(first), celeba.levels(first), celeba.levels(second)),
        "same_photo": same_photo(everyone) | {"no_face": int(np.isnan(everyone).all(axis=1).sum())},
        "speed": speed(len(everyone)),
    }
    rounded = json.loads(json.dumps(figures), parse_float=lambda number: round(float(number), 4))
    write_text(MEASURED, json.dumps(rounded, indent=1) + "\n")


if __name__ == "__main__":
    main()
