"""What every way of running a network offers."""

from typing import NamedTuple, Protocol

import numpy as np


class Prediction(NamedTuple):
    """All 16 predictors' output for one face. It is zero for the segments that are not visible."""

    logits: np.ndarray  # (16, attributes)
    full_map: np.ndarray  # (attributes, height, width)
    segment_maps: np.ndarray  # (14, attributes, height, width)


class Runtime(Protocol):
    label: str

    def predict(self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray) -> list[Prediction]:
        """For N aligned faces with their hidden pixels filled, (N, 14, 4) boxes and (N, 14) flags.

        Several threads may call this at once.
        """
        ...
