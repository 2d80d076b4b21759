"""Measure how half faces fare when no mask says what is missing."""

from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.spoiling import CELEBA, Answers, Spoiler, read_answers
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.segments import DESCRIPTIONS, SEGMENTS
from splitface_gui.model.calibration import Calibration
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

PHOTOS = 250
_KEPT: dict[str, tuple[slice, slice]] = {"L12": np.s_[:, :89], "U12": np.s_[:140, :]}
_HIDDEN_SIDE = {"L12": ("R12", "R34", "UR12", "UR34"), "U12": ("B12", "B34")}


def _whitened(kept: str) -> Spoiler:
    def spoil(image: np.ndarray, _: np.random.Generator) -> np.ndarray:
        white = np.full_like(image, 255)
        white[_KEPT[kept]] = image[_KEPT[kept]]
        return white

    return spoil


def _cut(kept: str) -> Spoiler:
    return lambda image, _: image[_KEPT[kept]]


def rebuild(data: Path) -> dict[str, str]:
    split = load_dataset(data / "celeba").splits["test"].sample(PHOTOS)
    guess = Calibration.of(open_model(DEFAULT_MODEL)).priors[: len(CELEBA)] >= 0.5

    def row(kept: str, rest: str, answers: Answers, hidden: tuple[str, ...]) -> list[str]:
        dropped = answers.found & ~answers.visible[:, np.isin(SEGMENTS, hidden)].any(axis=1)
        right = np.where(answers.found[:, None], answers.odds >= 0, guess) == split.labels
        return [kept, rest, f"{100 * dropped.mean():.1f}", f"{100 * right.mean():.1f}"]

    rows = [row("all", "", read_answers(split.photos), ())]
    for rest, spoiler in ("white", _whitened), ("outside the frame", _cut):
        for kept, hidden in _HIDDEN_SIDE.items():
            rows.append(row(DESCRIPTIONS[kept], rest, read_answers(split.photos, spoiler(kept)), hidden))
    return {"halves": markdown_table(["in view", "the rest is", "found, with the rest dropped", "accuracy"], rows)}
