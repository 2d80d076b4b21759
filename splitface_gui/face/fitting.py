"""Fitting the mesh to a detection, or to a face of the last frame, and scoring the fit."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import align, filled
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.mesh import Mesh
from splitface_gui.face.points import Landmarks, overlap, quarters_of
from splitface_gui.face.verifier import FaceVerifier, Sensor, covered_below

# Thresholds on the mesh's presence, which is its logit of there being a face.
PRESENT = 4
CERTAIN = 12  # a mesh that is fitted upside down hardly ever reaches this
_NEAR_EDGE = 0.3  # the distance from a face's middle to the picture's edge, as a fraction of its length
_MIN_INSIDE = 0.25  # the fraction of a face's box that must be in the picture
_MIN_LENGTH = 16  # pixels


class Fit(NamedTuple):
    face: Landmarks
    presence: float  # the mesh's logit of there being a face


def near_edge(image: np.ndarray, face: Detection | Landmarks) -> bool:
    """Whether the picture's edge cuts the face about in half, from forehead to chin."""
    across = quarters_of(face.eyes) % 2
    box = face.box.tolist()
    middle = (box[across] + box[across + 2]) / 2
    length = box[3 - across] - box[1 - across]
    return min(abs(middle), abs(affine.size_of(image)[across] - middle)) < _NEAR_EDGE * length


class MeshFitter:
    def __init__(self, detector: Detector, sensor: Sensor) -> None:
        self._mesh = Mesh()
        self._sensor = sensor
        self._verifier = FaceVerifier(detector, sensor)

    def fit(self, image: np.ndarray, near: Detection | Landmarks, passes: int) -> Fit:
        """The best fit. A face that the picture's edge cuts is also tried with a mirrored border, to complete it."""
        fits = []
        for border in (cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT)[: 1 + near_edge(image, near)]:
            face, presence = self._mesh.locate(image, near, border)
            for _ in range(passes - 1):
                face, presence = self._mesh.locate(image, face, border)
            if border == cv2.BORDER_REPLICATE or near_edge(image, face):
                fits.append(Fit(face, presence))
        return max(fits, key=lambda fit: fit.presence)

    def without_cover(self, image: np.ndarray, face: Landmarks) -> np.ndarray | None:
        """The picture with what covers the lower face filled with grey, or None if nothing does."""
        aligned = align(image, face.points)
        bare = self._sensor(aligned)
        if not covered_below(bare, aligned.outside):
            return None
        cover = affine.resample((bare < 0.5).view(np.uint8), affine.invert(aligned.matrix), affine.size_of(image))
        return filled(image, cover.view(bool))

    def odds(self, image: np.ndarray, fit: Fit, needed: float, certain: float = CERTAIN) -> float:
        """As `FaceVerifier.odds`, but a whole face with a presence over `certain` is accepted unverified."""
        face, presence = fit
        if face.length < _MIN_LENGTH or overlap(face.box.tolist(), (0, 0, *affine.size_of(image))) < _MIN_INSIDE:
            return -math.inf
        if presence > certain and not near_edge(image, face):  # many things look like a face when mirrored
            return math.inf
        return self._verifier.odds(image, face, presence, needed)
