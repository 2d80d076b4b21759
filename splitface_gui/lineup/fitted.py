"""What was fitted and measured on public photos, by scripts/lineup_measure.py."""

import functools
import json
from dataclasses import asdict, dataclass

import numpy as np

from splitface_gui.lineup.automatic.rater import Rater
from splitface_gui.lineup.stability import Stability
from splitface_gui.lineup.traits import TraitModel
from splitface_gui.places import RESOURCES

FITTED = RESOURCES / "lineup" / "fitted.json"
MEASURED = RESOURCES / "lineup" / "measured.json"


@dataclass(frozen=True, eq=False)
class Fitted:
    rater: Rater
    stability: Stability
    probe_k: float  # Elo's K for a witness's answers
    sorting: np.ndarray  # (2, 24): a Sorter's thresholds and spreads
    crowd: np.ndarray  # (24,): a Layperson's correlations
    traits: TraitModel

    def to_json(self) -> str:
        def listed(array: np.ndarray) -> list:
            return (array.round(5) if array.dtype.kind == "f" else array).tolist()

        return json.dumps(asdict(self), default=listed, separators=(",", ":")) + "\n"


@functools.cache
def shipped() -> Fitted:
    record = json.loads(FITTED.read_bytes())

    def arrays(part: str) -> dict[str, np.ndarray]:
        return {name: np.array(value) for name, value in record[part].items()}

    return Fitted(
        Rater(**arrays("rater")),
        Stability(**arrays("stability")),
        record["probe_k"],
        np.array(record["sorting"]),
        np.array(record["crowd"]),
        TraitModel(**arrays("traits")),
    )


def caution() -> str:
    """What the Line-up is for, and how often it is wrong."""
    measured = json.loads(MEASURED.read_bytes())["interviews"]
    found = measured["both"]["20"]
    return (
        f"For teaching and research, not for identifying anyone. After 20 answers from a simulated witness, the right"
        f" one of {measured['people']} people was in the top ten only {found['rank_10']:.0%} of the time."
    )
