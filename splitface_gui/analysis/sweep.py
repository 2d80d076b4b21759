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
from splitface_gui.model.runtime import CropCache

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier

SIDES = ("bottom", "top", "left", "right")
FRACTIONS = np.linspace(0, 1, 21)


class Sweep(NamedTuple):
    """One row for each of FRACTIONS, and one column for each attribute."""

    scores: np.ndarray
    reliable: np.ndarray


def sliding_box(side: str, fraction: float) -> tuple[int, int, int, int]:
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
) -> Sweep:
    crops = CropCache()
    faces = []
    for fraction in FRACTIONS:
        progress(fraction)
        masked = masked_face(detected, box_mask(sliding_box(side, fraction)))
        faces.append(classifier.answer([masked], committee, crops).faces[0].evidence)
    return Sweep(np.array([face.scores for face in faces]), np.array([face.reliable for face in faces]))
