"""The 14 segments of a face, and which of them can be seen."""

from collections.abc import Collection

import cv2
import numpy as np

from splitface_gui.errors import SplitFaceError

SEGMENTS = ("UL12", "U12", "UR12", "UL34", "U34", "UR34", "L12", "L34", "EP", "NS", "R12", "R34", "B34", "B12")
MIRRORED_SEGMENTS = np.array([SEGMENTS.index(name.translate(str.maketrans("LR", "RL"))) for name in SEGMENTS])
DESCRIPTIONS = {
    "UL12": "upper left half",
    "U12": "upper half",
    "UR12": "upper right half",
    "UL34": "upper left three quarters",
    "U34": "upper three quarters",
    "UR34": "upper right three quarters",
    "L12": "left half",
    "L34": "left three quarters",
    "EP": "eye pair",
    "NS": "nose",
    "R12": "right half",
    "R34": "right three quarters",
    "B34": "bottom three quarters",
    "B12": "bottom half",
}
FACE_BOX = (20, 20, 158, 200)  # in the aligned frame; unlike a detector's box, it holds the hair
MAX_HIDDEN = 0.15  # a segment with more of its box hidden is dropped
MIN_CONFIDENCE = 0.4  # so is a segment whose box rests on a point with a lower confidence

# Points by the paper's numbers, which count from 1.
_EYES_AND_BROWS, _EYES, _NOSE, _MOUTH = tuple(range(1, 13)), tuple(range(7, 13)), (14, 15, 16), (18, 19, 20)
_LEFT_34, _RIGHT_34, _RIGHT_12 = (5, 11, 16, 20), (2, 8, 14, 18), (4, 10, 15, 16, 19)
# For each segment, the points that its left, top, right and bottom edges must enclose. An edge with no points lies on
# the face box.
_EDGES: dict[str, tuple[tuple[int, ...], ...]] = {
    "UL12": ((), (), (3, 9, 14, 15, 19), _NOSE),
    "U12": ((), (), (), _NOSE),
    "UR12": (_RIGHT_12, (), (), _NOSE),
    "UL34": ((), (), _LEFT_34, _MOUTH),
    "U34": ((), (), (), _MOUTH),
    "UR34": (_RIGHT_34, (), (), _MOUTH),
    "L12": ((), (), (3, 15, 19), ()),
    "L34": ((), (), _LEFT_34, ()),
    "EP": (_EYES_AND_BROWS,) * 4,
    "NS": ((8, 14, 15, 16, 18), _NOSE, (11, 14, 15, 16, 20), _NOSE),
    "R12": (_RIGHT_12, (), (), ()),
    "R34": (_RIGHT_34, (), (), ()),
    "B34": ((), _EYES, (), ()),
    "B12": ((), _NOSE, (), ()),
}
# (14, 4, 21): whether an edge of a segment encloses a point.
_ENCLOSES = np.array([[[n in edge for n in range(1, 22)] for edge in _EDGES[name]] for name in SEGMENTS])
_OUTWARD = np.array([-1, -1, 1, 1])
_MIN_SIDE = 4


def segment_boxes(points: np.ndarray) -> np.ndarray:
    """SPLITFACE eq. 1: (14, 4) whole-pixel boxes from the 21 points of an aligned face."""
    x, y = points.T
    reach = np.where(_ENCLOSES, np.stack([-x, -y, x, y]), -np.inf).max(axis=2) * _OUTWARD
    boxes = np.where(_ENCLOSES.any(axis=2), reach, FACE_BOX)

    delta_ep = np.abs(y[6:12] - y[:6]).max()
    boxes[SEGMENTS.index("EP"), 1::2] += -delta_ep, delta_ep
    delta_ns = (y[17:20].max() - y[13:16].min()) / 2
    boxes[SEGMENTS.index("NS"), 1::2] = y[13:16].mean() - 2 * delta_ns, y[13:16].mean() + 2 * delta_ns

    low, high = np.array(FACE_BOX[:2]), np.array(FACE_BOX[2:])
    starts = boxes[:, :2].round().clip(low, high - _MIN_SIDE)
    return np.hstack([starts, boxes[:, 2:].round().clip(starts + _MIN_SIDE, high)]).astype(int)


def below_eyes(points: np.ndarray) -> float:
    """The height in the aligned frame at which the lower lids end."""
    return float(points[6:12, 1].max()) + 6


def box_counts(boxes: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """How many pixels of each box are flagged."""
    sums = cv2.integral(flags.view(np.uint8))
    left, top, right, bottom = boxes.T
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def hidden_fractions(boxes: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """How much of each box is hidden, from 0 to 1."""
    if not hidden.any():
        return np.zeros(len(boxes))
    left, top, right, bottom = boxes.T
    return box_counts(boxes, hidden) / ((right - left) * (bottom - top))


def uncertain_segments(confidence: np.ndarray) -> np.ndarray:
    """Flags for the segments whose box rests on a point of low confidence."""
    return (_ENCLOSES & (confidence < MIN_CONFIDENCE)).any(axis=(1, 2))


def check_segments(names: Collection[str]) -> None:
    if unknown := [name for name in names if name not in SEGMENTS]:
        raise SplitFaceError(f"no segment named {unknown[0]!r}; choose from {', '.join(SEGMENTS)}")
