"""Whitening plays down all that usually differs between faces, which is what makes twenty examples enough."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

from splitface_gui.atomic import replacing
from splitface_gui.places import RESOURCES
from splitface_gui.teaching.features import SPOTS
from splitface_gui.zoo.models import ModelFolder

_FLOOR = 0.02  # of the mean variance: added to each direction's, so that none is blown up
_FEW = 30  # with this many faces, a block's own statistics and all blocks' count alike


class Whitening(NamedTuple):
    matrix: np.ndarray  # (channels, channels), or one of those for each block
    spread: np.ndarray  # (blocks, channels), after the matrix

    @classmethod
    def of(cls, name: str, residuals: np.ndarray) -> "Whitening":
        """From (faces, blocks, channels) about their mean. Spots are few enough for a matrix in each block."""
        own = 0.9 * len(residuals) / (len(residuals) + _FEW)
        if name == SPOTS:
            by_block = residuals.transpose(1, 0, 2)
            covariance = by_block.mT @ by_block / len(residuals)
            covariance = own * covariance + (1 - own) * covariance.mean(axis=0)
            floor = 1.0  # a level of 255
        else:
            flat = residuals.reshape(-1, residuals.shape[2])
            covariance = flat.T @ flat / len(flat)
            floor = _FLOOR * covariance.diagonal().mean() + 1e-3
        variances, directions = np.linalg.eigh(covariance)
        matrix = directions / np.sqrt(variances.clip(0) + floor)[..., None, :]
        whitening = cls(matrix.astype(np.float32), np.ones(residuals.shape[1:], np.float32))
        if name == SPOTS:
            return whitening
        left = np.square(whitening.whitened(residuals)).mean(axis=0)
        left = own * (0.7 * left + 0.3 * left.mean(axis=1, keepdims=True)) + (1 - own) * left.mean()
        return whitening._replace(spread=np.sqrt(left + 1e-3).astype(np.float32))

    def whitened(self, blocks: np.ndarray) -> np.ndarray:
        return (blocks.transpose(1, 0, 2) @ self.matrix).transpose(1, 0, 2) / self.spread

    def before(self, weights: np.ndarray) -> np.ndarray:
        """From (blocks, channels) weights on whitened blocks to the same function's weights on plain ones."""
        return (self.matrix @ (weights / self.spread)[..., None])[..., 0]


def _path(model: ModelFolder) -> Path:
    return RESOURCES / "whitening" / f"{model.sha256[:16]}.safetensors"


def shipped_whitenings(model: ModelFolder) -> dict[str, Whitening]:
    """By the features' names. It is empty for weights that none were measured for."""
    arrays = load_file(_path(model)) if _path(model).is_file() else {}
    names = {key.partition(".")[0] for key in arrays}
    return {
        name: Whitening(*(arrays[f"{name}.{part}"].astype(np.float32) for part in Whitening._fields)) for name in names
    }


def write_whitenings(model: ModelFolder, whitenings: dict[str, Whitening], source: str) -> Path:
    arrays = {
        f"{name}.{part}": np.ascontiguousarray(array, np.float16)
        for name, whitening in whitenings.items()
        for part, array in whitening._asdict().items()
    }
    with replacing(_path(model)) as partial:
        partial.write_bytes(save(arrays, {"model": model.name, "sha256": model.sha256, "source": source}))
    return _path(model)
