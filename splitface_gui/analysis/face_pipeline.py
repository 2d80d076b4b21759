"""The first half of analysis: from a frame to its faces, aligned, with what covers them."""

import logging
import os
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.choices import LANDMARKS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.face.alignment import AlignedFace, align
from splitface_gui.face.fan import Fan
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.light import glare_of, relit
from splitface_gui.face.points import Landmarks
from splitface_gui.face.pose import yaw_of
from splitface_gui.face.segments import segment_boxes
from splitface_gui.face.sharpness import source_crop
from splitface_gui.model.sensor import OcclusionSegmenter, covered_pixels, face_region
from splitface_gui.zoo.models import OCCLUSION

log = logging.getLogger(__name__)
_SENSING_SECONDS = 0.04  # the half-life of the sensed map on video, which keeps its rim from shimmering
_UNCHANGED = 20  # a face is unchanged if no 8×8 block of it has moved by this many levels
_STILL_GLARING = 0.85  # on video, glare lasts down to this fraction of its limit


class Sensing(NamedTuple):
    """What the sensor made of a face, for the next frame to build on."""

    thumbnail: np.ndarray  # of the face when it was last sensed
    probs: np.ndarray
    ema: np.ndarray  # the moving average of `probs`
    glare: bool = False  # burnt-out skin looks like paper, so the sensor then has to be surer


class FacePipeline:
    """Finds, aligns and senses faces. It keeps nothing between frames, but serves one thread at a time."""

    def __init__(self, landmarks: str = "mesh", sensor: str | os.PathLike[str] = OCCLUSION) -> None:
        if landmarks not in LANDMARKS:
            raise SplitFaceError(f"no landmark back end named {landmarks!r}; choose from {', '.join(LANDMARKS)}")
        self._sensor = OcclusionSegmenter(sensor)
        self.finder = FaceFinder(lambda face: self._sensor.bare(relit(face)[0]))
        self._fan = None
        try:
            self._fan = Fan() if landmarks == "fan" else None
        except SplitFaceError as error:
            log.warning("%s, so the landmarks stay the mesh's.", error)
        self.landmarks = "fan" if self._fan else "mesh"

    def prepare(
        self,
        image: np.ndarray,
        number: int,
        face: Landmarks,
        sense: bool,
        before: Sensing | None = None,
        elapsed: float = 0,
    ) -> tuple[DetectedFace, Sensing | None]:
        """Align a face, correct its light and sense what covers it. `before` is from `elapsed` seconds ago."""
        face = self._fan.refine(image, face) if self._fan else face
        as_shot = align(image, face.points)
        aligned, light = relit(as_shot)
        sensing = self._sense(aligned, before, elapsed) if sense else None
        sensed = np.zeros_like(aligned.outside)
        if sensing:
            thresholds, region = self._sensor.thresholds, face_region(face.mesh, aligned.matrix)
            sensed = covered_pixels(sensing.ema, aligned.outside, thresholds, region=region)
            limit = _STILL_GLARING if before and before.glare else 1
            if sensed.any() and glare_of(as_shot.image, aligned.outside | sensed) >= limit:
                sensing = sensing._replace(glare=True)
                sensed = covered_pixels(sensing.ema, aligned.outside, thresholds, glare=True, region=region)
        detected = DetectedFace(
            id=number,
            landmarks=face,
            aligned=aligned,
            boxes=segment_boxes(aligned.points),
            sensed=sensed,
            frame_size=size_of(image),
            yaw=yaw_of(face.mesh),
            light=light,
            uncorrected=None if aligned is as_shot else as_shot,
            source=source_crop(image, as_shot),
        )
        return detected, sensing

    def _sense(self, face: AlignedFace, before: Sensing | None, elapsed: float) -> Sensing:
        """Nothing can come over a face without changing its pixels, so an unchanged face is not sensed again."""
        thumbnail = cv2.resize(face.image[1:-1, 1:-1], (22, 27), interpolation=cv2.INTER_AREA)
        if before and cv2.absdiff(thumbnail, before.thumbnail).max() < _UNCHANGED:
            thumbnail = before.thumbnail
            probs = before.probs
        else:
            probs = self._sensor.confirmed_probs(face)
        memory = 0.5 ** (abs(elapsed) / _SENSING_SECONDS)
        return Sensing(thumbnail, probs, probs + memory * (before.ema - probs) if before else probs)
