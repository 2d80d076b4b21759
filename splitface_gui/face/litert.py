"""Running one of MediaPipe's two small networks."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from splitface_gui.zoo.landmark_files import landmark_file

SIDE = 192  # both take a square of this many pixels
_SILENCING = threading.Lock()  # without it, two threads could leave standard error pointing at the null device


@contextmanager
def _without_native_messages() -> Iterator[None]:
    """LiteRT announces its delegate on standard error, and has no setting against it."""
    if sys.stderr is None:  # a Windows program with no console
        yield
        return
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class LiteRtModel:
    def __init__(self, name: str, black: float) -> None:
        """Pixels are scaled so that 0 becomes `black` and 255 becomes 1."""
        content = landmark_file(name)
        with _SILENCING, _without_native_messages():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.tensor(self._interpreter.get_input_details()[0]["index"])
        self._levels = np.arange(256, dtype=np.float32) / (255 / (1 - black)) + black
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, image: np.ndarray) -> list[np.ndarray]:
        cv2.LUT(image, self._levels, self._input()[0])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
