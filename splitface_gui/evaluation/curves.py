"""A shipped model's degradation curves, which `scripts.rebuild` measures and keeps in the model's folder."""

import json
from typing import NamedTuple

from splitface_gui.places import SHIPPED_ZOO

CURVES_FILE = "degradation.json"


class Curves(NamedTuple):
    """Mean accuracy in percent on CelebA test faces, as a cover slides over the head from each side."""

    sha256: str  # of the weights that were measured
    faces: int
    guessing: float
    fractions: list[float]  # of the head that is hidden at each step
    committee: dict[str, list[float]]  # by side
    full: dict[str, list[float]]  # the same for FULL alone


def shipped_curves(model: str) -> Curves:
    return Curves(**json.loads((SHIPPED_ZOO / model / CURVES_FILE).read_bytes()))
