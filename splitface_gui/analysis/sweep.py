"""Sliding a cover across a face, and reading it at each step."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import FACE_BOX
from splitface_gui.model.committees import vote
from splitface_gui.model.runtime import CropCache

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier

SIDES = ("bottom", "top", "left", "right")
FRACTIONS = np.linspace(0, 1, 21)


class Sweep(NamedTuple):
    fractions: np.ndarray  # (steps,): how much of the head is hidden
    scores: np.ndarray  # (steps, attributes): the committee's
    full: np.ndarray  # the same for FULL alone
    reliable: np.ndarray  # the same: false where the committee cannot tell


def head_fraction(hidden: np.ndarray) -> float:
    """How much of the head an aligned mask hides. The head is the box that the segments divide."""
    left, top, right, bottom = FACE_BOX
    return float(hidden[top:bottom, left:right].mean())


def curtain(side: str, fraction: float) -> tuple[int, int, int, int]:
    """The box that has slid in from one side of the aligned frame, over this fraction of the head."""
    if side not in SIDES:
        raise SplitFaceError(f"no side named {side!r}; choose from {', '.join(SIDES)}")
    box = [0, 0, *ALIGNED_SIZE]
    if fraction <= 0:
        return 0, 0, 0, 0
    if fraction < 1:
        edge = (1, 3, 2, 0)[SIDES.index(side)]  # the edge that moves
        box[edge] = round(FACE_BOX[edge - 2] + fraction * (FACE_BOX[edge] - FACE_BOX[edge - 2]))
    return box[0], box[1], box[2], box[3]


def sweep(
    classifier: "AttributeClassifier",
    detected: DetectedFace,
    committee: str,
    side: str,
    progress: Callable[[float], None] = lambda _: None,
    fractions: np.ndarray = FRACTIONS,
) -> Sweep:
    crops = CropCache()
    scores = []
    full = []
    reliable = []
    for fraction in fractions:
        progress(fraction)
        face = (
            classifier.answer([masked_face(detected, box_mask(curtain(side, fraction)))], committee, crops)
            .faces[0]
            .evidence
        )
        scores.append(face.scores)
        reliable.append(face.reliable)
        full.append(vote("full", face.prediction.logits, face.visible, face.calibration).scores)
    return Sweep(fractions, np.array(scores), np.array(full), np.array(reliable))
