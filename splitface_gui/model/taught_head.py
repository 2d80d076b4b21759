"""A taught attribute: linear heads on the activations that FULL and some of the segments compute anyway."""

import functools
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.model.layer_digests import fits, fits_whole
from splitface_gui.zoo.models import ModelFolder, open_model
from splitface_gui.zoo.taught import TaughtRecord, find_taught, read_taught, reporting_damage, stored_name, stored_paths

log = logging.getLogger(__name__)
_CALIBRATED = (  # the fields of Calibration that a file holds
    *("priors", "gains", "offsets", "guessing", "committee_accuracy"),
    *("kept", "thresholds", "accuracy", "information", "weights"),
)


@functools.cache
def regridding(cells: int, new_cells: int, offset: float, new_offset: float) -> np.ndarray:
    """A (new_cells, cells) matrix that splits each cell's value between the nearest two cells of another grid.

    It keeps the sum. The offsets are the grids' own, as in `Architecture.map_offsets`.
    """
    places = (np.arange(cells) + 0.5 - offset) * new_cells / cells - 0.5 + new_offset
    distances = np.abs(np.arange(new_cells)[:, None] - places.clip(0, new_cells - 1))
    return (1 - distances).clip(0).astype(np.float32)


class TaughtVote(NamedTuple):
    """What one taught attribute's heads made of a face."""

    maps: dict[int, np.ndarray]  # by predictor, on the grid of its detail layer; each sums to the logit
    in_view: float  # the fraction of the attribute's place that is not hidden
    hidden: np.ndarray  # the pixels that these heads did not see; a sensed cover that is the attribute is not hidden
    resemblance: float  # about 1 for a face like the examples, and near 0 for one unlike them


@dataclass(frozen=True, eq=False)
class GridHead:
    """One predictor's head. Its logit is the sum of a map, so the map is exact, and hidden cells can be left out."""

    weights: np.ndarray  # (height, width, channels) on its detail layer; FULL's last channels are those of `spots`
    bias: np.ndarray  # (height, width)

    def map(self, features: np.ndarray) -> np.ndarray:
        return np.vecdot(features[..., : self.weights.shape[2]], self.weights) + self.bias


@dataclass(frozen=True, eq=False)
class ResemblanceHead(GridHead):
    """A novelty detector on FULL's grid. Its map sums to about 1 for the examples, and to 0 for the mean face."""

    expected: np.ndarray  # (height, width): the examples' mean map

    def score(self, features: np.ndarray, in_view: np.ndarray) -> float:
        return float((self.map(features) * in_view).sum() / max((self.expected * in_view).sum(), 1e-6))


@dataclass(frozen=True, eq=False)
class TaughtHead:
    record: TaughtRecord
    heads: dict[int, GridHead]  # by predictor; those that did not learn the attribute are left out
    place: np.ndarray  # where the two sides' examples differed, as weights on FULL's grid that sum to 1
    peak: float  # the height of FULL's map for a clear case
    calibration: Calibration  # for this one attribute
    resemblance: ResemblanceHead | None = None  # only if the examples were all much alike

    @property
    def name(self) -> str:
        return self.record.name

    def full_alone(self) -> "TaughtHead":
        kept = np.arange(len(PREDICTORS))[:, None] == FULL
        return replace(self, heads={FULL: self.heads[FULL]}, calibration=replace(self.calibration, kept=kept))

    def arrays(self) -> dict[str, np.ndarray]:
        named = {"place": self.place, "peak": np.array([self.peak])}
        named |= {f"calibration.{name}": getattr(self.calibration, name) for name in _CALIBRATED}
        for row, head in self.heads.items():
            named |= {f"{PREDICTORS[row]}.{part}": array for part, array in vars(head).items()}
        if self.resemblance:
            named |= {f"resemblance.{part}": array for part, array in vars(self.resemblance).items()}
        return {name: np.ascontiguousarray(array, np.float32) for name, array in named.items()}


def read_head(path: Path) -> TaughtHead:
    record, arrays = read_taught(path)
    with reporting_damage(path):
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("a weight is not a number")
        parts: dict[str, Any] = {name: arrays[f"calibration.{name}"].astype(float) for name in _CALIBRATED}
        parts["kept"] = parts["kept"].reshape(len(PREDICTORS), 1) > 0
        heads = {}
        for row in np.flatnonzero(parts["kept"]).tolist():
            weights = arrays[f"{PREDICTORS[row]}.weights"]
            heads[row] = GridHead(weights, arrays[f"{PREDICTORS[row]}.bias"].reshape(weights.shape[:2]))
        place = arrays["place"].reshape(heads[FULL].bias.shape)
        head = TaughtHead(record, heads, place, float(arrays["peak"][0]), Calibration(**parts))
        if "resemblance.weights" not in arrays:
            return head
        resemblance = (arrays[f"resemblance.{part}"] for part in ("weights", "bias", "expected"))
        return replace(head, resemblance=ResemblanceHead(*resemblance))


def load_taught(taught: Sequence[str | os.PathLike[str] | TaughtHead], model: ModelFolder) -> tuple[TaughtHead, ...]:
    """Load attributes for a model, by name or by file. One that is asked for twice is loaded once."""
    heads: dict[str, TaughtHead] = {}
    for each in dict.fromkeys(each if isinstance(each, TaughtHead) else find_taught(each).resolve() for each in taught):
        head = each if isinstance(each, TaughtHead) else read_head(each)
        if not fits(head.record, model):
            raise SplitFaceError(
                f"“{head.name}” was taught with the model {head.record.model} (weights {head.record.sha256[:8]}), "
                f"and does not fit {model.name} (weights {model.sha256[:8]}); use that model, or teach it again"
            )
        if head.name in heads:
            raise SplitFaceError(f"two of the taught attributes are named “{head.name}”; rename one of them")
        heads[head.name] = head if fits_whole(head.record, model) else head.full_alone()
    return tuple(heads.values())


def fitting(model: str | os.PathLike[str]) -> tuple[str, ...]:
    """The names of the user's attributes that fit a model. A damaged one is left out, with a warning."""
    heads = {}
    for path in stored_paths():
        try:
            heads[stored_name(path)] = read_head(path)
        except (SplitFaceError, OSError) as error:
            log.warning("The taught attribute “%s” is left out: %s.", stored_name(path), describe(error))
    with suppress(SplitFaceError):  # Whoever opens the model next reports what is wrong with it.
        return tuple(name for name, head in heads.items() if fits(head.record, open_model(model)))
    return ()


def with_taught(calibration: Calibration, heads: Sequence[TaughtHead]) -> Calibration:
    """A model's calibration, with a further column for each head."""
    parts = [calibration, *(head.calibration for head in heads)]
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in _CALIBRATED
    }
    return replace(calibration, **joined)
