"""What the heads learn from: each predictor's activations at its detail layer, and FULL's spots."""

from collections.abc import Callable, Sequence

import numpy as np

from splitface_gui.analysis.taught_votes import activations_of
from splitface_gui.face.alignment import filled
from splitface_gui.face.segments import segment_boxes
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.model.spots import spots
from splitface_gui.teaching.examples import Example
from splitface_gui.zoo.models import ModelFolder

SPOTS = "spots"
Features = dict[str, np.ndarray]  # by predictor, and SPOTS: (examples, height, width, channels) bytes


def _of_one(example: Example, model: ModelFolder) -> Features:
    if model.sha256 not in example.features:
        image = filled(example.image, example.outside)
        activations = activations_of(model, image, segment_boxes(example.points), range(len(PREDICTORS)))
        found = {PREDICTORS[row]: layers[0].copy() for row, layers in activations.items()}
        found[SPOTS] = spots(image, example.outside, activations[FULL][0].shape)
        example.features[model.sha256] = found
    return example.features[model.sha256]


def features_of(examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None]) -> Features:
    each = []
    for done, example in enumerate(examples):
        progress(done / len(examples))
        each.append(_of_one(example, model))
    return {name: np.stack([one[name] for one in each]) for name in each[0]}


def pooling(name: str) -> int:
    """Activations are learnt from in blocks of this side, which halves the noise. Spots overlap already."""
    return 1 if name == SPOTS else 2


def blocks(grids: np.ndarray, side: int) -> np.ndarray:
    """(examples, blocks, channels) means. An odd last row or column is left out."""
    height = grids.shape[1] // side * side
    width = grids.shape[2] // side * side
    total = np.zeros((len(grids), height // side, width // side, grids.shape[3]), np.float32)
    for down, across in np.ndindex(side, side):
        total += grids[:, down:height:side, across:width:side]
    return total.reshape(len(grids), -1, grids.shape[3]) / side**2


def on_cells(weights: np.ndarray, side: int, grid: tuple[int, ...]) -> np.ndarray:
    """From weights on `blocks` to the same function's weights on the (height, width) grid's own cells."""
    cells = weights.reshape(grid[0] // side, grid[1] // side, -1).repeat(side, 0).repeat(side, 1) / side**2
    return np.pad(cells, ((0, grid[0] % side), (0, grid[1] % side), (0, 0))).astype(np.float32)
