"""Every predictor's logits on validation faces."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from splitface_gui.datasets.face_cache import Faces
from splitface_gui.face.alignment import AlignedFace, filled
from splitface_gui.face.segments import MAX_HIDDEN, hidden_fractions, segment_boxes
from splitface_gui.model.runtime import Runtime
from splitface_gui.training.augmentation import random_masks

_BATCH = 16


class Scored(NamedTuple):
    logits: np.ndarray  # (N, 16, attributes)
    visible: np.ndarray  # (N, 14)
    labels: np.ndarray  # (N, attributes)


def face_inputs(face: AlignedFace, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One face's part of what `Runtime.predict` takes."""
    boxes = segment_boxes(face.points)
    return filled(face.image, hidden), boxes, hidden_fractions(boxes, hidden) <= MAX_HIDDEN


def validation_mask(index: int) -> np.ndarray:
    """A random mask for each face, always the same."""
    random = np.random.default_rng(index)
    return (random_masks.partial_face if random.random() < 0.7 else random_masks.painted)(random)


def runtime_inputs(faces: Faces, indices: np.ndarray, occluded: bool) -> list[np.ndarray]:
    rows = []
    for index in indices:
        face = faces[index]
        rows.append(face_inputs(face, face.outside | validation_mask(index) if occluded else face.outside))
    return [np.stack(part) for part in zip(*rows, strict=True)]


def evenly_spaced(faces: Faces, limit: int | None) -> np.ndarray:
    """The indices of at most `limit` faces."""
    return np.linspace(0, len(faces) - 1, min(limit or len(faces), len(faces))).astype(int)


def score(
    runtime: Runtime,
    faces: Faces,
    occluded: bool = False,
    limit: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Scored:
    indices = evenly_spaced(faces, limit)
    logits, visible = [], []
    for start in range(0, len(indices), _BATCH):
        images, boxes, flags = runtime_inputs(faces, indices[start : start + _BATCH], occluded)
        logits += [prediction.logits for prediction in runtime.predict(images, boxes, flags)]
        visible.append(flags)
        progress(len(logits) / len(indices))
    return Scored(np.stack(logits), np.concatenate(visible), faces.labels[indices])
