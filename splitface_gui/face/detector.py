"""MediaPipe's full-range face detector."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.litert import SIDE, LiteRtModel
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
        self._network = LiteRtModel(DETECTOR, black=-1)

    def detect(
        self,
        image: np.ndarray,
        threshold: float,
        window: Box | None = None,
        border: int = cv2.BORDER_CONSTANT,
        quarters: int = 0,
    ) -> list[Detection]:
        """Detect in a picture or one `window` of it, best first. Faces must be rotated by about `quarters` × 90°."""
        box = (0, 0, *affine.size_of(image)) if window is None else window
        factor = SIDE / max(box[2] - box[0], box[3] - box[1]) * (-1j) ** quarters
        matrix = affine.similarity(factor, affine.middle(box), complex(SIDE, SIDE) / 2)
        offsets, logits = self._network(affine.warp(image, matrix, (SIDE, SIDE), border))

        kept = np.flatnonzero(logits[:, 0] >= math.log(threshold / (1 - threshold)))
        if not len(kept):
            return []
        scores = 1 / (1 + np.exp(-logits[kept, 0]))
        offsets = offsets[kept]
        anchors = _ANCHORS[kept]
        centres = anchors + offsets[:, :2]
        halves = offsets[:, 2:4] / 2
        shapes = np.stack(
            [centres - halves, centres + halves, anchors + offsets[:, 4:6], anchors + offsets[:, 6:8]], axis=1
        )
        return _weighted_nms(scores, shapes, affine.invert(matrix))


def _weighted_nms(scores: np.ndarray, shapes: np.ndarray, to_frame: np.ndarray) -> list[Detection]:
    """Weighted non-maximum suppression: overlapping detections are averaged, weighted by their scores."""
    boxes = shapes[:, :2].reshape(-1, 4).tolist()
    waiting = np.argsort(-scores).tolist()
    detections = []
    while waiting:
        best = waiting[0]
        same = [best] + [other for other in waiting[1:] if overlap(boxes[best], boxes[other]) > 0.5]
        mean = (scores[same] @ shapes[same].reshape(-1, 8)).reshape(4, 2) / scores[same].sum(dtype=float)
        if (mean[1] > mean[0]).all():
            placed = affine.apply(to_frame, mean)
            detections.append(Detection(float(scores[best]), affine.bounds(placed[:2]), placed[2:]))
        waiting = [other for other in waiting if other not in same]
    return detections
