"""The line-up's fitted parameters and its measured accuracy.

Both depend on the weights of the default model, so they live in its folder and `scripts.rebuild` writes them.
"""

import functools
import json
from dataclasses import asdict, dataclass

import numpy as np

from splitface_gui.lineup.automatic.regressor import RatingRegressor
from splitface_gui.lineup.covariance import RatingCovariance
from splitface_gui.lineup.traits import TraitModel
from splitface_gui.places import SHIPPED_ZOO
from splitface_gui.zoo.models import DEFAULT_MODEL

FIT_PATH = SHIPPED_ZOO / DEFAULT_MODEL / "lineup_fit.json"
ACCURACY_PATH = SHIPPED_ZOO / DEFAULT_MODEL / "lineup_accuracy.json"


@dataclass(frozen=True, eq=False)
class LineupFit:
    model_sha256: str  # the weights that this was fitted for
    regressor: RatingRegressor
    covariance: RatingCovariance
    traits: TraitModel
    probe_k: float  # Elo's K for a witness's answers
    binary_witness: np.ndarray  # (2, 24): the thresholds and scales of `BinaryWitness`
    crowd_correlations: np.ndarray  # (24,), for `CrowdWitness`

    def to_json(self) -> str:
        def to_list(array: np.ndarray) -> list:
            return (array.round(5) if array.dtype.kind == "f" else array).tolist()

        return json.dumps(asdict(self), default=to_list, separators=(",", ":")) + "\n"


@functools.cache
def shipped_fit() -> LineupFit:
    def with_arrays(record: dict) -> dict:
        return {name: np.array(value) if isinstance(value, list) else value for name, value in record.items()}

    record = json.loads(FIT_PATH.read_bytes(), object_hook=with_arrays)
    parts = {"regressor": RatingRegressor, "covariance": RatingCovariance, "traits": TraitModel}
    return LineupFit(**record | {name: kind(**record[name]) for name, kind in parts.items()})


def caution() -> str:
    """The notice that goes with every result: what the line-up is for, and how often it is wrong."""
    measured = json.loads(ACCURACY_PATH.read_bytes())
    return (
        f"For teaching and research, not for identifying anyone. After {measured['answers']} answers from a simulated"
        f" witness, the right one of {measured['people']} people was in the top ten only {measured['rank_10']:.0%} of"
        " the time."
    )
