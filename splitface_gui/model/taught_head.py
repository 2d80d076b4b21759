"""A taught attribute: for FULL and some segments, a linear head on the activations that the network computes anyway."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.zoo.models import ModelFolder
from splitface_gui.zoo.taught import TaughtRecord, check_fit, find_taught, opened_arrays, read_record

_CALIBRATED = (  # the fields of Calibration that a file holds
    *("priors", "gains", "offsets", "guessing", "committee_accuracy"),
    *("kept", "thresholds", "accuracy", "information", "weights"),
)


@functools.cache
def regridding(cells: int, new_cells: int, offset: float, new_offset: float) -> np.ndarray:
    """A (new_cells, cells) matrix that hands each cell's value to the nearest two of another grid, keeping the sum.

    The offsets are those of `Architecture`: how many cells before its place in the grid a cell really looks.
    """
    places = (np.arange(cells) + 0.5 - offset) * new_cells / cells - 0.5 + new_offset
    distances = np.abs(np.arange(new_cells)[:, None] - places.clip(0, new_cells - 1))
    return (1 - distances).clip(0).astype(np.float32)


class TaughtVote(NamedTuple):
    """What one taught attribute's heads made of a face."""

    maps: dict[int, np.ndarray]  # by predictor, on the grid of its detail layer; each sums to the logit
    in_view: float  # of the attribute's place
    hidden: np.ndarray  # from these heads: the face's, or without what was sensed if that is the attribute itself


@dataclass(frozen=True, eq=False)
class GridHead:
    """One predictor's head. Its logit is the sum of a map, so the map is exact, and hidden cells can be left out."""

    weights: np.ndarray  # (height, width, channels) on its detail layer; FULL's last channels are those of `spots`
    bias: np.ndarray  # (height, width)

    def map(self, features: np.ndarray) -> np.ndarray:
        return np.vecdot(features, self.weights) + self.bias


@dataclass(frozen=True, eq=False)
class TaughtHead:
    record: TaughtRecord
    heads: Mapping[int, GridHead]  # by predictor; those that did not learn it are left out
    place: np.ndarray  # on FULL's grid, with a sum of 1: where the examples with it differed from those without
    peak: float  # of FULL's map, for a plain case
    calibration: Calibration  # of one attribute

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
            named[f"{PREDICTORS[row]}.bias"] = head.bias
            named[f"{PREDICTORS[row]}.weights"] = head.weights
        return {name: np.ascontiguousarray(array, np.float32) for name, array in named.items()}


def _head_of(record: TaughtRecord, arrays: Mapping[str, np.ndarray]) -> TaughtHead:
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("a weight is not a number")
    parts = {name: arrays[f"calibration.{name}"].astype(float) for name in _CALIBRATED}
    parts["kept"] = parts["kept"].reshape(len(PREDICTORS), 1) > 0
    heads = {}
    for row in np.flatnonzero(parts["kept"]).tolist():
        weights = arrays[f"{PREDICTORS[row]}.weights"]
        heads[row] = GridHead(weights, arrays[f"{PREDICTORS[row]}.bias"].reshape(weights.shape[:2]))
    place = arrays["place"].reshape(heads[FULL].bias.shape)
    return TaughtHead(record, heads, place, float(arrays["peak"][0]), Calibration(**parts, map_scales={}))


def read_head(path: Path) -> TaughtHead:
    record = read_record(path)
    with opened_arrays(path) as file:
        names = file.keys()
        return _head_of(record, {name: file.get_tensor(name) for name in names if not name.startswith("examples.")})


def load_taught(taught: Sequence[str | os.PathLike[str]], model: ModelFolder) -> tuple[TaughtHead, ...]:
    """By their names or files. One that is asked for twice is loaded once."""
    heads: dict[str, TaughtHead] = {}
    for path in dict.fromkeys(find_taught(each).resolve() for each in taught):
        head = read_head(path)
        check_fit(head.record, model)
        if head.name in (*model.attributes, *heads):
            raise SplitFaceError(f"{path}: there already is an attribute named “{head.name}”; rename one of them")
        # Thinning changes the segments' layers.
        heads[head.name] = head if head.record.sha256 == model.sha256 else head.full_alone()
    return tuple(heads.values())


def with_taught(calibration: Calibration, heads: Sequence[TaughtHead]) -> Calibration:
    """A model's calibration, with a further column for each head."""
    parts = [calibration, *(head.calibration for head in heads)]
    joined = {name: np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in _CALIBRATED}
    return replace(calibration, **joined)
