"""From a detection, or a face of the last frame, to the mesh's points and the odds that they are a face's."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.judge import Judge
from splitface_gui.face.mesh import Mesh
from splitface_gui.face.points import Landmarks, overlap, quarters_of

# The mesh's logits.
PRESENT = 4
PLAIN = 12  # a face that is read upside down hardly ever reaches this
_NEAR_EDGE = 0.3  # of a face's length, from its middle to the picture's side
_MIN_INSIDE = 0.25  # of a face's box
_MIN_LENGTH = 16  # pixels


class Fit(NamedTuple):
    face: Landmarks
    presence: float  # the mesh's logit of there being a face


def near_edge(image: np.ndarray, face: Detection | Landmarks) -> bool:
    """Whether the picture's edge runs down the face, about through its nose."""
    across = quarters_of(face.eyes) % 2
    box = face.box.tolist()
    middle = (box[across] + box[across + 2]) / 2
    length = box[3 - across] - box[1 - across]
    return min(abs(middle), abs(affine.size_of(image)[across] - middle)) < _NEAR_EDGE * length


class Fitter:
    def __init__(self, detector: Detector, face_fraction: Callable[[AlignedFace], float]) -> None:
        self._mesh = Mesh()
        self._judge = Judge(detector, face_fraction)

    def fit(self, image: np.ndarray, near: Detection | Landmarks, passes: int) -> Fit:
        """At the picture's side, the mesh also tries the half face with its mirror image."""
        fits = []
        for border in (cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT)[: 1 + near_edge(image, near)]:
            face, presence = self._mesh.locate(image, near, border)
            for _ in range(passes - 1):
                face, presence = self._mesh.locate(image, face, border)
            if border == cv2.BORDER_REPLICATE or near_edge(image, face):
                fits.append(Fit(face, presence))
        return max(fits, key=lambda fit: fit.presence)

    def odds(self, image: np.ndarray, fit: Fit, needed: float, plain: float = PLAIN) -> float:
        """As `Judge.odds`, but a whole face with a presence over `plain` is taken on trust."""
        face, presence = fit
        if face.length < _MIN_LENGTH or overlap(face.box.tolist(), (0, 0, *affine.size_of(image))) < _MIN_INSIDE:
            return -math.inf
        if presence > plain and not near_edge(image, face):  # a mirror makes faces of many things
            return math.inf
        return self._judge.odds(image, face, presence, needed)
