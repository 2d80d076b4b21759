"""Measure the line-up's automatic ratings, and both of its searches, on the 430 people of LFW-MS4."""

from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.lineup_data import crowd_agreement, ms4_labels, ms4_people, read_photos
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.experiments.protocol import PaperProtocol
from splitface_gui.lineup.experiments.simulation import other_photo_ranks, simulated_comparisons
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.search import LikelihoodSearch, elo_search

REPEATS = 3  # searches for each person, each with other references


def search_table(gallery: np.ndarray, seen: np.ndarray) -> str:
    rows = {}
    for method, scores in {"likelihood": LikelihoodSearch(gallery).scores, "elo": elo_search(gallery).scores}.items():
        for error_rate in (0, 0.1):
            ranks = np.hstack([other_photo_ranks(scores, gallery, seen, error_rate, n) for n in range(REPEATS)])
            # A person counts as last if no face was found in the witness's photo.
            ranks = np.pad(ranks, (0, REPEATS * len(gallery) - len(ranks)), constant_values=len(gallery))
            rows["another", f"`{method}`", f"{error_rate:.0%}"] = ranks
    rows["the same", "`elo`", "0%"] = PaperProtocol(simulated_comparisons(gallery), len(gallery)).identification(10)
    return markdown_table(
        ["photo seen", "method", "wrong answers", "first", "in the top ten", "median rank"],
        ([*key, f"{np.mean(r == 1):.1%}", f"{np.mean(r <= 10):.1%}", f"{np.median(r):g}"] for key, r in rows.items()),
    )


def agreement_table(gallery: np.ndarray, seen: np.ndarray, labels: np.ndarray) -> str:
    agreement, counts = crowd_agreement(gallery, labels)
    stability = np.ma.corrcoef(*map(np.ma.masked_invalid, (gallery.T, seen.T))).diagonal(len(ATTRIBUTE_NAMES))
    rows = [[f"`{ATTRIBUTE_NAMES[n]}`", f"{agreement[n]:.0%}", f"{stability[n]:.2f}"] for n in np.argsort(-agreement)]
    table = markdown_table(["attribute", "agreement", "stability"] * 2, map(list.__add__, rows[:12], rows[12:]))
    return (
        f"Over all {counts.sum():,} answers, the agreement is {np.average(agreement, weights=counts):.1%}.\n\n{table}"
    )


def rebuild(data: Path) -> dict[str, str]:
    people = ms4_people(data)
    gallery, seen = (shipped_fit().regressor.predict(read_photos(each[n] for each in people).features) for n in (0, 1))
    return {"search": search_table(gallery, seen), "agreement": agreement_table(gallery, seen, ms4_labels(data))}
