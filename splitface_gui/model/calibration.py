"""A model's calibration: the thresholds, accuracies and committee weights that were fitted on validation faces."""

import functools
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.zoo.models import ModelFolder


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def logit(scores: np.ndarray) -> np.ndarray:
    scores = np.clip(scores, 1e-6, 1 - 1e-6)
    return np.log(scores / (1 - scores))


@dataclass(frozen=True, eq=False)
class Calibration:
    # For each attribute:
    priors: np.ndarray  # the fraction of training faces that have it
    gains: np.ndarray  # `weighted` multiplies its mean logit by this, since a mean is under-confident,
    offsets: np.ndarray  # and adds this, which also undoes the prior-weighted loss of SPLITFACE eq. 6
    guessing: np.ndarray  # the accuracy of always giving the commoner training value
    committee_accuracy: np.ndarray  # of `weighted`
    # For each of the 16 predictors and each attribute:
    kept: np.ndarray  # false where pruning removed the output (SPLITFACE §3.2)
    thresholds: np.ndarray  # SPLITFACE eq. 7
    accuracy: np.ndarray  # at that threshold
    information: np.ndarray  # the fraction of guessing's cross-entropy that it removes
    weights: np.ndarray  # in the `weighted` committee
    # For each kind of heatmap, each attribute's typical peak in a clear case. A model may have none.
    map_scales: dict[str, list[float]] = field(default_factory=dict)

    @functools.cached_property
    def ranks(self) -> np.ndarray:
        """SPLITFACE Fig. 3: 0 for an attribute's best predictor. The pruned ones come last."""
        return np.argsort(np.where(self.kept, -self.accuracy, 1), axis=0, kind="stable").argsort(axis=0)

    def to_json(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).astype(float).round(5).tolist() for name in _ARRAYS}
        return arrays | {"map_scales": self.map_scales}

    @classmethod
    def neutral(cls, count: int) -> "Calibration":
        """For a model that was never calibrated. FULL is its only voter, and its score is taken as it is."""
        ones, table = np.ones(count), np.ones((len(PREDICTORS), count))
        return cls(
            priors=ones / 2,
            gains=ones,
            offsets=ones * 0,
            guessing=ones * np.nan,
            committee_accuracy=ones * np.nan,
            kept=table.astype(bool) & (np.arange(len(PREDICTORS)) == FULL)[:, None],
            thresholds=table / 2,
            accuracy=table * 0,
            information=table * 0,
            weights=table,
        )

    @classmethod
    def of(cls, folder: ModelFolder) -> "Calibration":
        if not folder.calibration:
            return cls.neutral(len(folder.attributes))
        try:
            parts: dict[str, Any] = {name: np.array(folder.calibration[name], float) for name in _ARRAYS}
            parts["kept"] = parts["kept"].reshape(len(PREDICTORS), len(folder.attributes)) > 0
            return cls(**parts, map_scales=dict(folder.calibration.get("map_scales", {})))
        except (KeyError, ValueError, TypeError) as error:
            raise SplitFaceError(f"{folder.path}: the model's calibration is damaged ({error!r})") from error


_ARRAYS = [each.name for each in fields(Calibration) if each.name != "map_scales"]
