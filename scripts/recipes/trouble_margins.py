"""Fit how much more an answer must show when the picture is blurred, compressed or badly lit.

Validation faces are read as they are, and again when spoiled. An answer has flipped if it is confident both times and
differs. Each margin is the least that keeps flips rare. Labels only choose the faces, so their noise plays no part.
"""

import json
from pathlib import Path

import numpy as np

from scripts.recipes.spoiling import CELEBA, LIGHTS, Answers, Spoiler, blur, jpeg, read_answers, smear
from splitface_gui.analysis.troubles import ANY_OTHER, MARGINS_FILE, Trouble, strengths_of
from splitface_gui.atomic import write_text
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split
from splitface_gui.model.reliability import MIN_ODDS
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

SPOILERS: dict[Trouble, list[Spoiler]] = {
    Trouble.BLURRED: [blur(0.07), smear(0.3), blur(0.045), smear(0.45)],
    Trouble.COMPRESSED: [jpeg(6), jpeg(12)],
    Trouble.DARK: [LIGHTS["dark"]],
    Trouble.BRIGHT: [LIGHTS["bright"]],
    Trouble.HAZY: [LIGHTS["washed out"]],
    Trouble.TINTED: [LIGHTS["blue"], LIGHTS["orange"]],
    Trouble.UNEVEN: [LIGHTS["half in shadow"]],
    Trouble.COLOURLESS: [LIGHTS["grey"]],
}
CASES = 50  # of each attribute, however rare it is
MAX_FLIPPED = 0.06  # of the answers that were the opposite before
CLEAR_ODDS = 3  # an answer with such log odds was plain to see
MAX_CLEAR_FLIPPED = 0.01  # of those
MAX_FALSE = 0.05  # of the answers that are given
_MARGINS = np.arange(0, 8, 0.05)


def rich_in_rare(split: Split) -> list[Path]:
    """Few photos that hold CASES of each attribute, taken for the rarest attribute first."""
    chosen = np.zeros(len(split), bool)
    for labels in sorted(split.labels.T, key=np.count_nonzero):
        lacking = max(CASES - np.count_nonzero(labels & chosen), 0)
        chosen[np.flatnonzero(labels & ~chosen)[:lacking]] = True
    return split.take(np.flatnonzero(chosen)).photos


def least_margin(odds: np.ndarray, before: np.ndarray, strengths: np.ndarray) -> float:
    """The margin for one answer. The log odds in favour of it are `odds` when spoiled, and were `before`."""
    given = odds >= MIN_ODDS + _MARGINS[:, None] * strengths
    opposite, clear = before <= -MIN_ODDS, before <= -CLEAR_ODDS
    rare = (given & opposite).sum(axis=1) <= np.minimum(MAX_FLIPPED * opposite.sum(), MAX_FALSE * given.sum(axis=1))
    rare &= (given & clear).sum(axis=1) <= MAX_CLEAR_FLIPPED * clear.sum()
    return round(float(_MARGINS[rare.argmax() if rare.any() else -1]), 2)


def fit(trouble: Trouble, before: Answers, spoiled: list[Answers]) -> np.ndarray:
    """(attributes, 2): the margins for a "no" and for a "yes", from the faces on which the trouble was noticed."""
    strengths = strengths_of(np.concatenate([each.severities[:, list(Trouble).index(trouble)] for each in spoiled]))
    noticed = strengths > 0
    odds = np.concatenate([each.odds for each in spoiled])[noticed].T
    unspoiled = np.tile(before.odds, (len(spoiled), 1))[noticed].T
    return np.array(
        [
            [least_margin(sign * now, sign * then, strengths[noticed]) for sign in (-1, 1)]
            for now, then in zip(odds, unspoiled, strict=True)
        ]
    )


def rebuild(data: Path) -> None:
    model = open_model(DEFAULT_MODEL)
    photos = rich_in_rare(load_dataset(data / "celeba").splits["validation"])
    before = read_answers(photos)
    margins = {}
    for trouble, spoilers in SPOILERS.items():
        fitted = fit(trouble, before, [read_answers(photos, spoiler) for spoiler in spoilers])
        usual = np.median(fitted, axis=0).round(2)
        margins[trouble] = dict(zip((*CELEBA, ANY_OTHER), [*fitted.tolist(), usual.tolist()], strict=True))
    write_text(MARGINS_FILE, json.dumps({"model_sha256": model.sha256, "margins": margins}) + "\n")


def up_to_date() -> bool:
    return json.loads(MARGINS_FILE.read_bytes()).get("model_sha256") == open_model(DEFAULT_MODEL).sha256
