"""The 21 points of SPLITFACE Fig. 1. Left and right are the image's, with the face upright."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Indices count from 0, where the paper counts from 1.
LEFT_EYE = 7
RIGHT_EYE = 10
NOSE = 14
MOUTH_LEFT = 17
MOUTH = 18
MOUTH_RIGHT = 19
CHIN = 20
MIRRORED = [5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 6, 16, 15, 14, 13, 12, 19, 18, 17, 20]
SAME_FACE = 0.45  # two boxes with more `overlap` than this hold the same face

Sources = tuple[tuple[int, ...], ...]  # for each of our 21 points, the back end's points that are averaged to give it


@dataclass(frozen=True, eq=False)
class Landmarks:
    """One face as a landmark back end sees it, in pixels of the frame."""

    points: np.ndarray  # (21, 2)
    box: np.ndarray  # left, top, right, bottom: upright in the frame, around forehead, cheeks and chin
    mesh: np.ndarray  # (468, 3): MediaPipe's points, with depth in pixels; empty for a mean face
    confidence: np.ndarray | None = None  # (21,), from a back end that scores its points

    @property
    def area(self) -> float:
        return float(np.prod(self.box[2:] - self.box[:2]))

    @property
    def length(self) -> float:
        """From forehead to chin, however the face is turned."""
        left, top, right, bottom = self.box.tolist()
        return max(right - left, bottom - top)

    @property
    def eyes(self) -> np.ndarray:
        return self.points[LEFT_EYE : RIGHT_EYE + 1 : RIGHT_EYE - LEFT_EYE]

    def moved(self, x: float, y: float) -> "Landmarks":
        if not x and not y:
            return self
        return Landmarks(
            np.add(self.points, (x, y)), np.add(self.box, (x, y, x, y)), np.add(self.mesh, (x, y, 0)), self.confidence
        )


def tilt(eyes: np.ndarray) -> float:
    """The roll of the line between the eyes, clockwise in radians."""
    left, right = eyes.tolist()
    return math.atan2(right[1] - left[1], right[0] - left[0])


def quarters_of(eyes: np.ndarray) -> int:
    """The tilt to the nearest quarter turn, from 0 to 3."""
    return round(tilt(eyes) / (math.pi / 2)) % 4


def averaging(sources: Sources, count: int) -> np.ndarray:
    """The (21, count) matrix that turns a back end's points into ours."""
    matrix = np.zeros((len(sources), count))
    for row, members in zip(matrix, sources, strict=True):
        row[list(members)] = 1 / len(members)
    return matrix


def overlap(a: np.ndarray | Sequence[float], b: np.ndarray | Sequence[float]) -> float:
    """The fraction of the smaller of two boxes that lies inside the other."""
    width = max(min(a[2], b[2]) - max(a[0], b[0]), 0)
    height = max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    smaller = min((a[2] - a[0]) * (a[3] - a[1]), (b[2] - b[0]) * (b[3] - b[1]))
    return float(width * height / max(smaller, 1e-9))
