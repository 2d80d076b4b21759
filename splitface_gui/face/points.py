"""The 21 points of SPLITFACE Fig. 1. Left and right are the image's."""

from dataclasses import dataclass

import numpy as np

# Indices count from 0, where the paper counts from 1.
LEFT_EYE, RIGHT_EYE, NOSE, MOUTH_LEFT, MOUTH, MOUTH_RIGHT, CHIN = 7, 10, 14, 17, 18, 19, 20
MIRRORED = [5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 6, 16, 15, 14, 13, 12, 19, 18, 17, 20]
SAME_FACE = 0.45  # the `overlap` from which two boxes hold one face

Sources = tuple[tuple[int, ...], ...]  # for each of the 21, the points whose mean it is


@dataclass(frozen=True, eq=False)
class Landmarks:
    """One face as a landmark back end sees it, in pixels of the frame."""

    points: np.ndarray  # (21, 2)
    box: np.ndarray  # left, top, right, bottom: from the forehead to the chin
    mesh: np.ndarray  # (468, 3): MediaPipe's points, with depth in pixels; empty for a mean face
    confidence: np.ndarray | None = None  # (21,), from a back end that scores its points

    @property
    def area(self) -> float:
        return float(np.prod(self.box[2:] - self.box[:2]))


def averaging(sources: Sources, count: int) -> np.ndarray:
    """The (21, count) matrix that turns a back end's points into ours."""
    matrix = np.zeros((len(sources), count))
    for row, members in zip(matrix, sources, strict=True):
        row[list(members)] = 1 / len(members)
    return matrix


def overlap(a: np.ndarray, b: np.ndarray) -> float:
    """The share of the smaller of two boxes that lies inside the other."""
    common = (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0).prod()
    return float(common / max(min((a[2:] - a[:2]).prod(), (b[2:] - b[:2]).prod()), 1e-9))
