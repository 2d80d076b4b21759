"""A face as it was found."""

from dataclasses import dataclass, field

import numpy as np

from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.points import Landmarks
from splitface_gui.face.segments import SEGMENTS


@dataclass(frozen=True, eq=False)
class DetectedFace:
    """A face before any mask: where it is, and what really hides it."""

    id: int
    landmarks: Landmarks
    aligned: AlignedFace  # with its light corrected, where that was plainly wrong
    boxes: np.ndarray  # (14, 4), in the aligned frame
    sensed: np.ndarray  # (218, 178): true where something covers the face
    frame_size: tuple[int, int]
    troubles: tuple[str, ...] = ()  # what is wrong with the picture of this face, in a few words each
    # (14,): the segments on the far side of a turned head
    turned_away: np.ndarray = field(default_factory=lambda: np.zeros(len(SEGMENTS), bool))
