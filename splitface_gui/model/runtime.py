"""The interface that the CPU's and the GPU's runtimes share."""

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
    # For FULL and each visible segment, the uint8 (height, width, channels) outputs of its `saved_layers`. The first
    # is the detail layer, which taught heads read. Detail maps need them all.
    activations: dict[int, Activations]

    @classmethod
    def of_full(cls, logits: np.ndarray, full_map: np.ndarray, *activations: np.ndarray) -> "Prediction":
        """The prediction of an architecture that has no segments."""
        padded = np.zeros((len(PREDICTORS), len(logits)), np.float32)
        padded[FULL] = logits
        segment_maps = np.zeros((len(SEGMENTS), len(logits), 1, 1), np.float32)
        return cls(padded, full_map, segment_maps, {FULL: activations})


CropKey = tuple[int, bytes]  # a segment's index, and its pixels
CropOutputs = tuple[np.ndarray, ...]  # its features, maps, logits and activations
_CACHED_CROPS = 4 * len(SEGMENTS)


class CropCache:
    """One runtime's outputs for the last few crops, so that a paint stroke reruns only the segments that it touched.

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
            while len(self._outputs) > _CACHED_CROPS:
                self._outputs.popitem(last=False)


class Runtime(Protocol):
    label: str

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        """Predict for N aligned faces with their hidden pixels filled, (N, 14, 4) boxes and (N, 14) flags.

        Several threads may call this at once.
        """
        ...
