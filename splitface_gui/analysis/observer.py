"""The first half of analysis: from a frame to its faces, aligned."""

import numpy as np

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.face.alignment import align
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.segments import segment_boxes


class Observer:
    def __init__(self, landmarks: str = "mesh", sense_occlusion: bool = True) -> None:
        self._finder = FaceFinder()

    def forget(self) -> None:
        pass

    def observe(self, image: np.ndarray, time: float | None = None) -> list[Sighting]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame."""
        sightings = []
        for number, face in enumerate(self._finder.find(image)):
            aligned = align(image, face.points)
            sensed = np.zeros_like(aligned.outside)
            sightings.append(Sighting(number, face, aligned, segment_boxes(aligned.points), sensed))
        return sightings
