"""The first half of analysis: from a frame to its faces, aligned, with what covers them."""

import logging
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.choices import LANDMARKS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import AlignedFace, align
from splitface_gui.face.fan import Fan
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.segments import segment_boxes
from splitface_gui.face.tracker import Tracker
from splitface_gui.model.sensor import OcclusionSensor, covered_pixels

log = logging.getLogger(__name__)
_SENSING_SECONDS = 0.04  # the half-life of the sensed map on video, which keeps its rim from shimmering
_UNCHANGED = 20  # levels, in any 8×8 block of the aligned face


class _Sensing(NamedTuple):
    thumbnail: np.ndarray  # of the face when it was last sensed
    chances: np.ndarray
    steadied: np.ndarray


class Observer:
    def __init__(self, landmarks: str = "mesh", sense_occlusion: bool = True) -> None:
        if landmarks not in LANDMARKS:
            raise SplitFaceError(f"no landmark back end named {landmarks!r}; choose from {', '.join(LANDMARKS)}")
        self._sensor, self._sense_occlusion = OcclusionSensor(), sense_occlusion
        self._finder = FaceFinder(self._sensor.face_share)
        self._fan = None
        try:
            self._fan = Fan() if landmarks == "fan" else None
        except SplitFaceError as error:
            log.warning("%s, so the landmarks stay the mesh's.", error)
        self.landmarks = "fan" if self._fan else "mesh"
        self.forget()

    def forget(self) -> None:
        """The next frame starts another video."""
        self._tracker, self._sensings, self._time = Tracker(self._finder), dict[int, _Sensing](), 0.0

    def observe(self, image: np.ndarray, time: float | None = None) -> list[Sighting]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame."""
        if time is None:
            self.forget()
        faces = dict(enumerate(self._finder.find(image))) if time is None else self._tracker.update(image, time)
        memory = 0.5 ** (abs((time or 0) - self._time) / _SENSING_SECONDS)
        before, self._sensings, self._time = self._sensings, {}, time or 0
        sightings = []
        for number, face in faces.items():
            face = self._fan.refine(image, face) if self._fan else face
            aligned = align(image, face.points)
            sensed = np.zeros_like(aligned.outside)
            if self._sense_occlusion:
                self._sensings[number] = sensing = self._sense(aligned, before.get(number), memory)
                sensed = covered_pixels(sensing.steadied, aligned.outside)
            sightings.append(Sighting(number, face, aligned, segment_boxes(aligned.points), sensed))
        if time is None:
            self._sensings = {}
        return sightings

    def _sense(self, face: AlignedFace, before: _Sensing | None, memory: float) -> _Sensing:
        """Nothing can come over a face without changing its pixels, so an unchanged face is not sensed again."""
        thumbnail = cv2.resize(face.image[1:-1, 1:-1], (22, 27), interpolation=cv2.INTER_AREA)
        if before and cv2.absdiff(thumbnail, before.thumbnail).max() < _UNCHANGED:
            thumbnail, chances = before.thumbnail, before.chances
        else:
            chances = self._sensor.chances(face)
        return _Sensing(thumbnail, chances, chances + memory * (before.steadied - chances) if before else chances)
