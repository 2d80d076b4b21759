"""The first half of analysis: from a frame to its faces, aligned, with what covers them."""

import logging
import os
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.troubles import Trouble, troubles_of
from splitface_gui.choices import LANDMARKS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.face.alignment import AlignedFace, align
from splitface_gui.face.fan import Fan
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.light import relit
from splitface_gui.face.points import Landmarks
from splitface_gui.face.segments import segment_boxes
from splitface_gui.model.sensor import OcclusionSegmenter, covered_pixels
from splitface_gui.zoo.models import OCCLUSION

log = logging.getLogger(__name__)
_SENSING_SECONDS = 0.04  # the half-life of the sensed map on video, which keeps its rim from shimmering
_UNCHANGED = 20  # levels, in any 8×8 block of the aligned face


class Sensing(NamedTuple):
    """What the sensor made of a face, for the next frame to build on."""

    thumbnail: np.ndarray  # of the face when it was last sensed
    probs: np.ndarray
    ema: np.ndarray
    troubles: tuple[str, ...] = ()


class FacePipeline:
    """It keeps nothing between frames, but its networks serve one thread at a time."""

    def __init__(self, landmarks: str = "mesh", sensor: str | os.PathLike[str] = OCCLUSION) -> None:
        if landmarks not in LANDMARKS:
            raise SplitFaceError(f"no landmark back end named {landmarks!r}; choose from {', '.join(LANDMARKS)}")
        self._sensor = OcclusionSegmenter(sensor)
        self.finder = FaceFinder(lambda face: self._sensor.face_fraction(relit(face)[0]))
        self._fan = None
        try:
            self._fan = Fan() if landmarks == "fan" else None
        except SplitFaceError as error:
            log.warning("%s, so the landmarks stay the mesh's.", error)
        self.landmarks = "fan" if self._fan else "mesh"

    def prepare(
        self, image: np.ndarray, number: int, face: Landmarks, sense: bool, before: Sensing | None, elapsed: float
    ) -> tuple[DetectedFace, Sensing | None]:
        """`before` is from this face's last frame, `elapsed` seconds ago."""
        face = self._fan.refine(image, face) if self._fan else face
        as_lit = align(image, face.points)
        aligned, light = relit(as_lit)
        sensing = self._sense(aligned, before, elapsed) if sense else None
        outside = aligned.outside
        thresholds = self._sensor.thresholds
        sensed = covered_pixels(sensing.ema, outside, thresholds) if sensing else np.zeros_like(outside)
        troubles = troubles_of(as_lit, light, sensed, size_of(image), before.troubles if before else ())
        if sensing and Trouble.BRIGHT in troubles:
            sensed = covered_pixels(sensing.ema, outside, thresholds, glare=True)
        detected = DetectedFace(number, face, aligned, segment_boxes(aligned.points), sensed, size_of(image), troubles)
        return detected, sensing._replace(troubles=troubles) if sensing else None

    def _sense(self, face: AlignedFace, before: Sensing | None, elapsed: float) -> Sensing:
        """Nothing can come over a face without changing its pixels, so an unchanged face is not sensed again."""
        thumbnail = cv2.resize(face.image[1:-1, 1:-1], (22, 27), interpolation=cv2.INTER_AREA)
        if before and cv2.absdiff(thumbnail, before.thumbnail).max() < _UNCHANGED:
            thumbnail = before.thumbnail
            probs = before.probs
        else:
            probs = self._sensor.probs(face)
        memory = 0.5 ** (abs(elapsed) / _SENSING_SECONDS)
        return Sensing(thumbnail, probs, probs + memory * (before.ema - probs) if before else probs)
