"""Measure the line-up's automatic ratings on the 430 people of LFW-MS4."""

from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.lineup_data import crowd_agreement, ms4_labels, ms4_people, read_photos
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES
from splitface_gui.lineup.fit import shipped_fit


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
    return {"agreement": agreement_table(gallery, seen, ms4_labels(data))}
