"""Whitening plays down what usually differs between faces, which is why twenty examples are enough."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.atomic import replacing
from splitface_gui.model.layer_digests import layer_digests
from splitface_gui.teaching.features import SPOTS
from splitface_gui.zoo.models import ModelFolder, model_paths

_FILE = "whitening.npz"  # in a model's folder
_SHRINKAGE = 0.02  # this fraction of the mean variance is added to every direction's, so that none is blown up
_PRIOR_FACES = 30  # with this many faces, a block's own statistics and those of all blocks count about equally


class Whitening(NamedTuple):
    """`whitened = (blocks - mean) @ matrix / std`"""

    mean: np.ndarray  # (blocks, channels)
    matrix: np.ndarray  # (channels, channels); spots have so few channels that each block has its own
    std: np.ndarray  # (blocks, channels)

    @classmethod
    def fit(cls, name: str, blocks: np.ndarray) -> "Whitening":
        """Estimate it from the (faces, blocks, channels) features of this name."""
        mean = blocks.mean(axis=0)
        residuals = (blocks - mean).transpose(1, 0, 2)
        own = 0.9 * len(blocks) / (len(blocks) + _PRIOR_FACES)
        if name == SPOTS:
            covariance = residuals.mT @ residuals / len(blocks)
            covariance = own * covariance + (1 - own) * covariance.mean(axis=0)
            floor = 1.0  # one grey level, squared
        else:
            flat = residuals.reshape(-1, residuals.shape[2])
            covariance = flat.T @ flat / len(flat)
            floor = _SHRINKAGE * covariance.diagonal().mean() + 1e-3
        variances, directions = np.linalg.eigh(covariance)
        matrix = (directions / np.sqrt(variances.clip(0) + floor)[..., None, :]).astype(np.float32)
        if name == SPOTS:
            return cls(mean, matrix, np.ones_like(mean))
        variance = np.square(residuals @ matrix).mean(axis=1)
        variance = own * (0.7 * variance + 0.3 * variance.mean(axis=1, keepdims=True)) + (1 - own) * variance.mean()
        return cls(mean, matrix, np.sqrt(variance + 1e-3))

    def whitened(self, blocks: np.ndarray) -> np.ndarray:
        return ((blocks - self.mean).transpose(1, 0, 2) @ self.matrix).transpose(1, 0, 2) / self.std

    def folded(self, weights: np.ndarray) -> np.ndarray:
        """Fold the whitening into weights on whitened blocks, giving (blocks, channels) weights on plain ones."""
        return (self.matrix @ (weights.reshape(self.std.shape) / self.std)[..., None])[..., 0]


def load_whitenings(model: ModelFolder) -> dict[str, Whitening]:
    """The whitening of each kind of feature, from any model's folder that has one for the same layers, or nothing."""
    for path in filter(Path.is_file, (folder / _FILE for folder in (model.path, *model_paths()))):
        with np.load(path) as file:
            if tuple(file["layers"]) == layer_digests(model):
                return {
                    name: Whitening(*(file[f"{name}.{part}"].astype(np.float32) for part in Whitening._fields))
                    for name in file["names"].tolist()
                }
    return {}


def save_whitenings(model: ModelFolder, whitenings: dict[str, Whitening]) -> None:
    arrays: dict = {
        f"{name}.{part}": array.astype(np.float16)
        for name, whitening in whitenings.items()
        for part, array in whitening._asdict().items()
    }
    with replacing(model.path / _FILE) as partial:
        np.savez_compressed(partial, layers=layer_digests(model), names=list(whitenings), **arrays)
