"""The parts of a picture to look for faces in."""

import itertools
import math

import numpy as np

from splitface_gui.face.affine import Size

Box = tuple[float, float, float, float]
_FLAT = 8  # levels; a margin that was blanked and then saved as JPEG varies this much
_MIN_CONTENT = 24
_CLOSER, _MIN_TILE, _TILE_LEVELS = 2.5, 250, 2
_TILE_STEP = 0.8  # tiles overlap by more than the largest face that the wider view could miss


def _flat_margin(image: np.ndarray) -> int:
    """How many columns at the left are all of one colour."""
    rows = image[:: max(1, len(image) // 128)]
    colour = rows[0, 0].astype(np.int16)
    if np.abs(rows[:, 0] - colour).max() > _FLAT:
        return 0
    varied = np.abs(rows - colour).max(axis=0).max(axis=1) > _FLAT
    return int(varied.argmax())


def content_box(image: np.ndarray) -> tuple[int, int, int, int]:
    """The picture without its flat margins. A face that was blanked on one side is then one that the edge cuts."""
    turned, (height, width) = image.swapaxes(0, 1), image.shape[:2]
    left, top, right, bottom = map(_flat_margin, (image, turned, image[:, ::-1], turned[:, ::-1]))
    if min(width - left - right, height - top - bottom) < _MIN_CONTENT:
        return 0, 0, width, height
    return left, top, width - right, height - bottom


def side_windows(size: Size) -> list[Box]:
    """A square centred on the left edge and one on the right, where a mirror completes half a face."""
    width, height = size
    return [(edge - height / 2, 0, edge + height / 2, height) for edge in (0, width)]


def wide_window(size: Size) -> Box:
    """With room all round, for a face that fills the picture or runs off it."""
    width, height = size
    return -0.35 * width, -0.35 * height, 1.35 * width, 1.35 * height


def tiles(size: Size) -> list[Box]:
    """Closer views, for faces too small to show in the whole picture."""
    boxes: list[Box] = []
    for side in (max(size) / _CLOSER**level for level in range(1, _TILE_LEVELS + 1)):
        if side >= _MIN_TILE:
            starts = (
                np.linspace(0, max(length - side, 0), 1 + max(0, math.ceil((length / side - 1) / _TILE_STEP)))
                for length in size
            )
            boxes += [(left, top, left + side, top + side) for left, top in itertools.product(*starts)]
    return boxes
