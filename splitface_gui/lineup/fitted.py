"""What was fitted and measured on public photos, by scripts/lineup_measure.py."""

import functools
import json
from dataclasses import asdict, dataclass

import numpy as np

from splitface_gui.lineup.automatic.rater import Rater
from splitface_gui.lineup.stability import Stability
from splitface_gui.places import RESOURCES

FITTED, MEASURED = RESOURCES / "lineup" / "fitted.json", RESOURCES / "lineup" / "measured.json"


@dataclass(frozen=True, eq=False)
class Fitted:
    rater: Rater
    stability: Stability
    probe_k: float  # Elo's K for a witness's answers
    sorting: np.ndarray  # (2, 24): a Sorter's thresholds and spreads

    def to_json(self) -> str:
        def listed(array: np.ndarray) -> list:
            return (array.round(5) if array.dtype.kind == "f" else array).tolist()

        return json.dumps(asdict(self), default=listed, separators=(",", ":")) + "\n"


@functools.cache
def shipped() -> Fitted:
    record = json.loads(FITTED.read_bytes())
    rater, stability = (
        {name: np.array(value) for name, value in record[part].items()} for part in ("rater", "stability")
    )
    return Fitted(Rater(**rater), Stability(**stability), record["probe_k"], np.array(record["sorting"]))


def caution() -> str:
    """What the Line-up is for, and how often it is wrong."""
    test = json.loads(MEASURED.read_bytes())["other_photo"]
    found = test["likelihood"]
    return (
        f"For teaching and research, not for identifying anyone. Among {test['people']} people, after 240 answers"
        f" from a simulated witness, first place was wrong {1 - found['rank_1']:.0%} of the time and the top ten"
        f" missed {1 - found['rank_10']:.0%}. Expect worse from real witnesses."
    )
