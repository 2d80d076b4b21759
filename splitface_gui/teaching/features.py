"""The inputs of a taught attribute's heads: each predictor's early activations, and local contrasts of colour."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from splitface_gui.analysis.taught_votes import activations_of, cells_in_view
from splitface_gui.face.alignment import filled
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.model.spots import spots
from splitface_gui.teaching.examples import Example
from splitface_gui.zoo.models import ModelFolder

SPOTS = "spots"
Features = dict[str, np.ndarray]  # by predictor's name, and SPOTS: (examples, height, width, channels) bytes
_EDGE_REACH = np.ones((17, 17), np.uint8)  # the frame's edge shows in the activations this far inside it


def _features_of_one(example: Example, model: ModelFolder) -> Features:
    if model.sha256 not in example.features:
        image = filled(example.image, example.outside)
        activations = activations_of(model, image, example.boxes, range(len(PREDICTORS)))
        found = {PREDICTORS[row]: layers[0].copy() for row, layers in activations.items()}
        found[SPOTS] = spots(image, example.outside, activations[FULL][0].shape)
        example.features[model.sha256] = found
    return example.features[model.sha256]


def features_of(examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None]) -> Features:
    each = []
    for done, example in enumerate(examples):
        progress(done / len(examples))
        each.append(_features_of_one(example, model))
    return {name: np.stack([one[name] for one in each]) for name in each[0]}


def cells_in_frame(examples: Sequence[Example], model: ModelFolder, row: int, grid: tuple[int, ...]) -> np.ndarray:
    """(examples, height, width, 1): for a predictor's cells, 1 inside the frame and 0 at its edge or beyond."""
    offset = architecture_of(model).detail_offset
    cells = [
        cells_in_view(cv2.dilate(example.outside.view(np.uint8), _EDGE_REACH), example.boxes, row, grid, offset)
        for example in examples
    ]
    return np.stack(cells)[..., None]


def imputed(grids: np.ndarray, in_frame: np.ndarray) -> np.ndarray:
    """Replace the cells beyond the frame with the mean of those examples that show them, so that they teach nothing."""
    mean = (grids * in_frame).sum(axis=0) / in_frame.sum(axis=0).clip(1e-6)
    return mean + in_frame * (grids - mean)


def block_side(name: str) -> int:
    """Activations are pooled in 2×2 blocks, which halves their noise. Spots are pooled already."""
    return 1 if name == SPOTS else 2


def pooled(grids: np.ndarray, side: int) -> np.ndarray:
    """Average pooling, to (examples, blocks, channels). An odd last row or column is left out."""
    count, height, width, channels = grids.shape
    whole = grids[:, : height // side * side, : width // side * side]
    blocks = whole.reshape(count, height // side, side, width // side, side, channels)
    return blocks.mean(axis=(2, 4), dtype=np.float32).reshape(count, -1, channels)


def unpooled(weights: np.ndarray, side: int, grid: tuple[int, ...]) -> np.ndarray:
    """Turn weights on `pooled` blocks into weights on the (height, width) grid's cells that give the same output."""
    cells = weights.reshape(grid[0] // side, grid[1] // side, -1).repeat(side, 0).repeat(side, 1) / side**2
    return np.pad(cells, ((0, grid[0] % side), (0, grid[1] % side), (0, 0))).astype(np.float32)
