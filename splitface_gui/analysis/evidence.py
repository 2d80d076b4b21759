"""Everything behind a face's answers, as arrays."""

from dataclasses import dataclass

import numpy as np

from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.points import Landmarks
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.runtime import Prediction


@dataclass(frozen=True, eq=False)
class Sighting:
    """A face before any mask: where it is, and what really hides it."""

    id: int
    landmarks: Landmarks
    aligned: AlignedFace
    boxes: np.ndarray  # (14, 4), in the aligned frame
    sensed: np.ndarray  # (218, 178): true where something covers the face


@dataclass(frozen=True, eq=False)
class Evidence:
    sighting: Sighting
    attributes: tuple[str, ...]
    calibration: Calibration
    architecture: Architecture
    committee: str
    hidden: np.ndarray  # (218, 178): masked, covered or outside the frame
    image: np.ndarray  # the aligned face as the networks saw it, with those pixels filled
    visible: np.ndarray  # (14,)
    intact: np.ndarray  # (14,): see MaskedFace
    prediction: Prediction
    scores: np.ndarray  # (attributes,)
    shares: np.ndarray  # (16, attributes): each predictor's part in the vote
    doubts: np.ndarray  # (attributes,) of Doubt
