"""A face as it was found."""

from dataclasses import dataclass

import numpy as np

from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.light import GOOD_LIGHT, Light
from splitface_gui.face.points import Landmarks
from splitface_gui.face.pose import far_segments
from splitface_gui.face.sharpness import SourceCrop


@dataclass(frozen=True, eq=False)
class DetectedFace:
    """A face before any paint: where it is, and what really hides it."""

    id: int
    landmarks: Landmarks
    aligned: AlignedFace  # with its light corrected, where that was plainly wrong
    boxes: np.ndarray  # (14, 4), in the aligned frame
    sensed: np.ndarray  # (218, 178): true where something covers the face
    frame_size: tuple[int, int]
    yaw: float = 0  # in degrees, above zero when it looks to the picture's right
    light: Light = GOOD_LIGHT
    uncorrected: AlignedFace | None = None  # as the camera gave it, if that differs from `aligned`
    source: SourceCrop | None = None

    @property
    def turned_away(self) -> np.ndarray:
        """Flags for the 14 segments: true for those on the far side of a turned head."""
        return far_segments(self.yaw)
