"""What every way of running a network offers."""

import threading
from collections import OrderedDict
from typing import NamedTuple, Protocol

import numpy as np

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import FULL, PREDICTORS

Activations = tuple[np.ndarray, ...]


class Prediction(NamedTuple):
    """All 16 predictors' output for one face. It is zero for the segments that are not visible."""

    logits: np.ndarray  # (16, attributes)
    full_map: np.ndarray  # (attributes, height, width)
    segment_maps: np.ndarray  # (14, attributes, height, width)
    # By predictor: the 8-bit (height, width, channels) outputs of its `kept_layers`. Only the CPU's runtime has them.
    activations: dict[int, Activations] | None = None

    @classmethod
    def of_full(cls, logits: np.ndarray, full_map: np.ndarray, *activations: np.ndarray) -> "Prediction":
        """For an architecture with no segments."""
        padded = np.zeros((len(PREDICTORS), len(logits)), np.float32)
        padded[FULL] = logits
        return cls(
            padded,
            full_map,
            np.zeros((len(SEGMENTS), len(logits), 1, 1), np.float32),
            {FULL: activations} if activations else None,
        )


CropKey = tuple[int, bytes]  # a segment's index, and its pixels
CropOutputs = tuple[np.ndarray, ...]  # its features, maps, logits and activations
_REMEMBERED = 4 * len(SEGMENTS)


class CropCache:
    """What one runtime made of the last few crops, so that a stroke repeats only the segments that it touched.

    Several threads may use it at once.
    """

    def __init__(self) -> None:
        self._outputs: OrderedDict[CropKey, CropOutputs] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, keys: list[CropKey]) -> dict[CropKey, CropOutputs]:
        with self._lock:
            return {key: self._outputs.pop(key) for key in keys if key in self._outputs}

    def keep(self, outputs: dict[CropKey, CropOutputs]) -> None:
        with self._lock:
            self._outputs |= outputs
            while len(self._outputs) > _REMEMBERED:
                self._outputs.popitem(last=False)


class Runtime(Protocol):
    label: str

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        """For N aligned faces with their hidden pixels filled, (N, 14, 4) boxes and (N, 14) flags.

        Several threads may call this at once.
        """
        ...
