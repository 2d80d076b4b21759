"""MediaPipe's full-range face detector."""

from dataclasses import dataclass

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.litert import SIDE, SmallNetwork
from splitface_gui.face.points import overlap
from splitface_gui.face.windows import Box
from splitface_gui.zoo.landmark_files import DETECTOR

_GRID = 48
_ANCHORS = (np.stack(np.meshgrid(range(_GRID), range(_GRID)), axis=-1).reshape(-1, 2) + 0.5) * SIDE / _GRID


@dataclass(frozen=True, eq=False)
class Detection:
    score: float
    box: np.ndarray  # left, top, right, bottom
    eyes: np.ndarray  # (2, 2)


class Detector:
    def __init__(self) -> None:
        self._network = SmallNetwork(DETECTOR)

    def detect(
        self, image: np.ndarray, threshold: float, window: Box | None = None, border: int = cv2.BORDER_CONSTANT
    ) -> list[Detection]:
        """The faces in a picture, or in one box of it, surest first."""
        left, top, right, bottom = (0, 0, *affine.size_of(image)) if window is None else window
        factor = SIDE / max(right - left, bottom - top)
        matrix = affine.similarity(factor, complex(left + right, top + bottom) / 2, complex(SIDE, SIDE) / 2)
        square = affine.warp(image, matrix, (SIDE, SIDE), border)
        offsets, logits = self._network(square.astype(np.float32) / 127.5 - 1)

        scores = 1 / (1 + np.exp(-logits[:, 0].clip(-30, 30)))
        kept = np.flatnonzero(scores >= threshold)
        offsets, anchors, scores = offsets[kept], _ANCHORS[kept], scores[kept]
        centres, halves = anchors + offsets[:, :2], offsets[:, 2:4] / 2
        shapes = np.stack(
            [centres - halves, centres + halves, anchors + offsets[:, 4:6], anchors + offsets[:, 6:8]], axis=1
        )
        return _merge(scores, affine.apply(affine.invert(matrix), shapes))


def _merge(scores: np.ndarray, shapes: np.ndarray) -> list[Detection]:
    """Average the anchors that saw the same face, by their scores."""
    boxes = shapes[:, :2].reshape(-1, 4)
    waiting, detections = list(np.argsort(-scores)), []
    while waiting:
        best = waiting[0]
        same = [best] + [other for other in waiting[1:] if overlap(boxes[best], boxes[other]) > 0.5]
        mean = np.average(shapes[same], axis=0, weights=scores[same])
        if (mean[1] > mean[0]).all():
            detections.append(Detection(float(scores[best]), mean[:2].ravel(), mean[2:]))
        waiting = [other for other in waiting if other not in same]
    return detections
