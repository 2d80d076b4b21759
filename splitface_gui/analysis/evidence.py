"""Everything behind a face's answers, as arrays."""

from dataclasses import dataclass, field

import numpy as np

from splitface_gui.analysis.sighting import Sighting
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.runtime import Prediction
from splitface_gui.zoo.models import ModelFolder


@dataclass(frozen=True, eq=False)
class Evidence:
    sighting: Sighting
    model: ModelFolder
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
    seen: np.ndarray  # (attributes,): whether each one's part of the face is in view
    maps: dict[tuple[int, str, str], np.ndarray | None] = field(default_factory=dict)  # those that `heatmap` has made
