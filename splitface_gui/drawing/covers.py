"""Things to hold in front of a face: their outlines in the aligned frame, and the lines that make them recognisable."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.presets import EYE_BAR, SURGICAL_MASK


class Cover(NamedTuple):
    outline: np.ndarray  # all inside it is hidden
    lines: list[np.ndarray]  # for the eye alone


def _both_sides(half: list[tuple[int, int]]) -> np.ndarray:
    return np.array(half + [(178 - x, y) for x, y in reversed(half)], float)


def _mask() -> Cover:
    pleats = [_both_sides([(x, y), (70, y + 4), (84, y + 5)]) for x, y in ((52, 141), (54, 153), (60, 165))]
    return Cover(SURGICAL_MASK, pleats)


def _sunglasses() -> Cover:
    lens = [(84, 108), (82, 119), (76, 126), (66, 128), (56, 126), (51, 119), (49, 107)]
    outline = _both_sides([(88, 107), *lens, (42, 106), (42, 101), (52, 98), (76, 98), (84, 101)])
    glints = [np.array([(x, 112), (x + 8, 104)], float) for x in (57, 62, 101, 106)]
    return Cover(outline, glints)


def _hand() -> Cover:
    fine = 4  # the shape is drawn this much larger, for a smooth outline
    fingers = [
        ((108, y), (tip, y + spread)) for y, tip, spread in ((143, 54, -3), (154, 48, -1), (165, 52, 1), (176, 64, 3))
    ]
    limbs = [(*finger, 12) for finger in fingers]
    limbs += [((112, 159), (124, 163), 46), ((126, 146), (106, 130), 13), ((130, 170), (158, 198), 32)]
    shape = np.zeros((240 * fine, 200 * fine), np.uint8)
    for start, end, width in limbs:
        cv2.line(shape, np.multiply(start, fine).tolist(), np.multiply(end, fine).tolist(), (1,), width * fine)
    (contour,), _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    gaps = [
        np.add([(x, 0), (98, shift)], (0, y)) for x, y, shift in ((57, 146.5, 1.5), (55, 159.5, 0), (66, 172.5, -1.5))
    ]
    return Cover(cv2.approxPolyDP(contour, 1.2, True)[:, 0] / fine, gaps)


COVERS = {"mask": _mask, "sunglasses": _sunglasses, "hand": _hand, "bar": lambda: Cover(EYE_BAR, [])}


@functools.cache
def cover(name: str) -> Cover:
    return COVERS[name]()


def cover_lines(name: str, outline: np.ndarray) -> list[np.ndarray]:
    """The lines of a cover whose outline has been moved and resized. One saved with another outline has none."""
    if name not in COVERS or len(outline) != len(cover(name).outline):
        return []
    matrix = np.linalg.lstsq(np.c_[cover(name).outline, np.ones(len(outline))], outline, rcond=None)[0].T
    return [affine.apply(matrix, line) for line in cover(name).lines]
