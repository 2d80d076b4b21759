"""The parts of a picture to look for faces in."""

import itertools
import math

import numpy as np

from splitface_gui.face.affine import Size, middle

Box = tuple[float, float, float, float]
_TILE_ZOOM = 2.5  # each level of tiles is this many times smaller than the last
_MIN_TILE = 250  # pixels
_TILE_LEVELS = 2
_TILE_STEP = 0.8  # tiles overlap by more than the largest face that the wider view could miss


def side_windows(size: Size, quarters: int = 0) -> list[Box]:
    """A square centred on each side edge, where a mirrored border completes half a face. `quarters` rotates it."""
    width, height = size
    if quarters % 2:
        return [(0, edge - width / 2, width, edge + width / 2) for edge in (0, height)]
    return [(edge - height / 2, 0, edge + height / 2, height) for edge in (0, width)]


def both_sides_window(size: Size) -> Box:
    """The whole picture with a strip beyond each edge: coarser than `side_windows`, but only one pass."""
    width, height = size
    strip = 0.17 * min(size)
    return -strip, -strip, width + strip, height + strip


def around(box: np.ndarray) -> Box:
    """A square in which the detector sees a face of that size best."""
    centre = middle(box)
    reach = 1.5 * max(box[2:] - box[:2])
    return centre.real - reach, centre.imag - reach, centre.real + reach, centre.imag + reach


def wide_window(size: Size) -> Box:
    """The picture with a margin all round, for a face that fills the picture or runs off it."""
    width, height = size
    return -0.35 * width, -0.35 * height, 1.35 * width, 1.35 * height


def tiles(size: Size) -> list[Box]:
    """Closer views, for faces too small to show in the whole picture."""
    boxes: list[Box] = []
    for side in (max(size) / _TILE_ZOOM**level for level in range(1, _TILE_LEVELS + 1)):
        if side >= _MIN_TILE:
            starts = (
                np.linspace(0, max(length - side, 0), 1 + max(0, math.ceil((length / side - 1) / _TILE_STEP)))
                for length in size
            )
            boxes += [(left, top, left + side, top + side) for left, top in itertools.product(*starts)]
    return boxes
