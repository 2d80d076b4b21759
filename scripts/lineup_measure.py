"""Refits the Line-up's automatic ratings to the shipped weights, and measures every figure in docs/lineup.md.

It writes resources/lineup/fitted.json and measured.json. The fit uses LFW's test people and CelebA's validation
people; the measurements use LFW's training people, among whom are LFW-MS4's, and CelebA's test people.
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
from lineup_data import CelebA, PhotoReader, lfw_people, ms4_labels, ms4_names
from scipy.optimize import minimize
from scipy.special import log_ndtr

from splitface_gui.atomic import write_text
from splitface_gui.lineup.attributes import NAMES, answers_to
from splitface_gui.lineup.automatic.rater import Rater
from splitface_gui.lineup.elo import K_CHOICES, EloSearch
from splitface_gui.lineup.experiments.protocol import Protocol
from splitface_gui.lineup.experiments.report import retrieval
from splitface_gui.lineup.experiments.simulation import Witnesses, clue_table, parade, rank_of, simulated_votes
from splitface_gui.lineup.fitted import FITTED, MEASURED, Fitted, shipped
from splitface_gui.lineup.gallery import Ballot, Gallery
from splitface_gui.lineup.likelihood import LikelihoodSearch
from splitface_gui.lineup.search import METHODS, best_first, likelihood_search
from splitface_gui.lineup.stability import Stability
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

Figures = dict[str, Any]
PARADES = 3  # searches for each person, each with other references


def sorting(ratings: np.ndarray, levels: np.ndarray) -> tuple[float, float]:
    """A probit of one attribute's labels on its ratings, as a threshold and a spread. With no labels, a vague one."""
    known = ~np.isnan(ratings + levels)
    if not known.any():
        return 0, 1
    sides = np.where(levels[known] == levels[known].max(), 1, -1)
    slope, bias = minimize(lambda line: -log_ndtr(sides * (line[0] * ratings[known] + line[1])).sum(), [1, 0]).x
    return -bias / slope, 1 / slope


def fit(reader: PhotoReader, people: Sequence[Sequence[Path]], labelled: Sequence[Path], levels: np.ndarray) -> Fitted:
    photos = reader.cues([photo for person in people for photo in person])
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
    sorted_by = np.array([*map(sorting, rater.rate(reader.cues(labelled)).T, levels.T)]).T
    return Fitted(rater, Stability.fit(ratings, pairs), max(found_by, key=found_by.__getitem__), sorted_by)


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


def questions(gallery: np.ndarray, seen: np.ndarray) -> Figures:
    witnesses, search = Witnesses(gallery, seen, wrong=0.1), likelihood_search(gallery)
    counts = [5, 10, 20, 30]
    doubled = [2 * count for count in counts]
    runs = {
        "chosen": (counts, witnesses.chosen_ranks(search, counts)),
        "random": (doubled, witnesses.random_ranks(search, doubled)),
    }
    return {
        name: {count: retrieval(column, len(gallery)) for count, column in zip(asked, ranks.T, strict=True)}
        for name, (asked, ranks) in runs.items()
    }


def crowd_agreement(gallery: np.ndarray, seen: np.ndarray, labels: np.ndarray) -> Figures:
    """How often the ratings put two neighbouring rows in the crowd's order, where it said less or more."""
    figures, told = {}, labels.diagonal(1, 1, 2).T
    order = np.sign(gallery[:-1] - gallery[1:])
    counted = np.isin(told, (-1, 1)) & ~np.isnan(order)
    for attribute, name in enumerate(NAMES):
        both = ~np.isnan(gallery[:, attribute] + seen[:, attribute])
        figures[name] = {
            "labels": int(counted[:, attribute].sum()),
            "agreement": np.mean((order == told)[counted[:, attribute], attribute]),
            "between_photos": np.corrcoef(gallery[both, attribute], seen[both, attribute])[0, 1],
        }
    return {"labels": int(counted.sum()), "agreement": np.mean((order == told)[counted]), "attributes": figures}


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


def speed(ratings: np.ndarray) -> Figures:
    """Median milliseconds, on a real gallery file, for 240 answers."""

    def timed(work: Callable[[], object], times: int) -> float:
        spans = []
        for _ in range(times):
            start = time.perf_counter()
            work()
            spans.append(time.perf_counter() - start)
        return 1000 * float(np.median(spans))

    references = np.arange(1, 11)
    clues = clue_table(references, answers_to(ratings[0] - ratings[references]))
    with tempfile.TemporaryDirectory() as folder:
        gallery = Gallery(Path(folder) / "speed.lineup", create=True)

        def opened() -> LikelihoodSearch:
            roster = gallery.roster()
            return likelihood_search(roster.automatic, roster.given)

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
    reader, celeba = PhotoReader(arguments.cache), CelebA(arguments.celeba)

    strangers = [photos[:4] for photos in lfw_people(arguments.lfw, "peopleDevTest.txt").values() if len(photos) > 1]
    validation = [photos[:2] for photos in celeba.people("validation")[:300]]
    strangers, labelled = strangers + validation, [photo for photos in validation for photo in photos]
    write_text(FITTED, fit(reader, strangers, labelled, celeba.levels(labelled)).to_json())

    def rated(photos: Sequence[Path]) -> np.ndarray:
        return shipped().rater.rate(reader.cues(photos))

    lfw = lfw_people(arguments.lfw, "peopleDevTrain.txt")
    gallery, seen = (rated([lfw[name][number] for name in ms4_names(arguments.ms4)]) for number in (0, 1))
    first, second = zip(*(photos[:2] for photos in celeba.people("test")[:400]), strict=True)
    everyone = rated([photos[0] for photos in lfw.values()])
    figures = {
        "weights": open_model(DEFAULT_MODEL).sha256,
        "fitted_on": {"people": len(strangers), "photos": sum(map(len, strangers))},
        "other_photo": other_photo(gallery, seen),
        "other_photo_tenth_wrong": other_photo(gallery, seen, wrong=0.1),
        "questions": questions(gallery, seen),
        "crowd": crowd_agreement(gallery, seen, ms4_labels(arguments.ms4)),
        "celeba": labelled_witness(rated(first), celeba.levels(first), celeba.levels(second)),
        "same_photo": same_photo(everyone) | {"no_face": int(np.isnan(everyone).all(axis=1).sum())},
        "speed": speed(everyone),
    }
    rounded = json.loads(json.dumps(figures), parse_float=lambda number: round(float(number), 4))
    write_text(MEASURED, json.dumps(rounded, indent=1) + "\n")


if __name__ == "__main__":
    main()
