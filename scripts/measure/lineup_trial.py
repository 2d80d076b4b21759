"""Measure the line-up's trial with simulated witnesses, for the docs and for the notice under every search."""

import json
from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.lineup_data import CelebA, read_photos
from splitface_gui.atomic import write_text
from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, answers_to
from splitface_gui.lineup.clues import NO, YES, topics_shown
from splitface_gui.lineup.fit import ACCURACY_PATH, shipped_fit
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.search import LikelihoodSearch, rank_of
from splitface_gui.lineup.trial import MODES, QUESTIONS

PEOPLE = 400
TARGETS = 200
# Each row's mode, and whether judgemental attributes are asked about. The first row is the window's default.
ROWS = {
    "words and comparisons": ("both", False),
    "plain words only": ("words", False),
    "comparisons only": ("comparisons", False),
    "both, with judgemental attributes": ("both", True),
}


def play(interview: Interview, target: int, seen_ratings: np.ndarray, words: np.ndarray) -> tuple[int, bool]:
    """Answer as a `CrowdWitness` would. Return the target's rank, and whether they are on the shortlist."""
    ratings = np.vstack([interview.search.ratings.values, seen_ratings])
    rho = shipped_fit().crowd_correlations
    perceived = rho * ratings + np.sqrt(1 - rho**2) * np.random.default_rng(target).normal(size=ratings.shape)
    comparisons = answers_to(perceived[-1] - perceived)
    while len(interview.clues) < QUESTIONS and interview.question:
        reference, topic, _ = interview.question
        interview.answer(comparisons[reference, topic] if topic < NUM_ATTRIBUTES else words[topic - NUM_ATTRIBUTES])
    return rank_of(target, interview.posterior.probs), interview.posterior.shortlist[target]


def rebuild(data: Path) -> dict[str, str]:
    celeba = CelebA(data)
    people = celeba.people("test")[:PEOPLE]
    features, logits, clarity = read_photos(photos[0] for photos in people)
    ratings = shipped_fit().regressor.predict(features)
    search = LikelihoodSearch(ratings, None, logits, np.nan_to_num(clarity) * ~np.isnan(ratings))
    seen = [photos[1] for photos in people[:TARGETS]]
    witnesses = shipped_fit().regressor.predict(read_photos(seen).features), np.where(celeba.labels(seen), YES, NO)
    rows, top_ten = [], []
    for title, (mode, judgemental) in ROWS.items():
        topics = [topic for topic in topics_shown(judgemental) if topic in MODES[mode]]
        games = (
            play(Interview(search, topics, excluded=target), target, *witness)
            for target, witness in enumerate(zip(*witnesses, strict=True))
        )
        ranks, shortlisted = zip(*games, strict=True)
        top_ten.append(np.mean(np.array(ranks) <= 10))
        rows.append([title, f"{top_ten[-1]:.0%}", f"{np.median(ranks):g}", f"{np.mean(shortlisted):.0%}"])
    write_text(ACCURACY_PATH, json.dumps({"answers": QUESTIONS, "people": len(people), "rank_10": top_ten[0]}) + "\n")
    return {"trial": markdown_table(["questions", "in the top ten", "median rank", "among the “still likely”"], rows)}
