"""The first half of analysis: from a frame to its faces, aligned, with what covers them."""

import logging

import numpy as np

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.choices import LANDMARKS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import align
from splitface_gui.face.fan import Fan
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.segments import segment_boxes
from splitface_gui.face.tracker import Tracker
from splitface_gui.model.occlusion import OcclusionSensor, occluders

log = logging.getLogger(__name__)
_SENSING_SECONDS = 0.04  # the half-life of the sensed map on video, which keeps its rim from shimmering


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
        self._tracker, self._chances, self._time = Tracker(self._finder), dict[int, np.ndarray](), 0.0

    def observe(self, image: np.ndarray, time: float | None = None) -> list[Sighting]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame."""
        if time is None:
            self.forget()
        faces = dict(enumerate(self._finder.find(image))) if time is None else self._tracker.update(image, time)
        memory = 0.5 ** (abs((time or 0) - self._time) / _SENSING_SECONDS)
        before, self._chances, self._time = self._chances, {}, time or 0
        sightings = []
        for number, face in faces.items():
            face = self._fan.refine(image, face) if self._fan else face
            aligned = align(image, face.points)
            sensed = np.zeros_like(aligned.outside)
            if self._sense_occlusion:
                chances = self._sensor.chances(aligned)
                chances = chances + memory * (before.get(number, chances) - chances)
                sensed = occluders(chances, aligned.outside)
                if time is not None:
                    self._chances[number] = chances
            sightings.append(Sighting(number, face, aligned, segment_boxes(aligned.points), sensed))
        return sightings
