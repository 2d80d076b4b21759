"""Slots: which face the paint and the selection belong to.

A face that is lost for long comes back with a new id, but it should get its paint back. So a new face takes an empty
slot if it appears where that slot's face was last seen, and otherwise a new one. Each source counts its slots from 0.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face import affine
from splitface_gui.face.points import overlap
from splitface_gui.workspace.paint import Placements


class FaceSlots:
    def __init__(self, free_after: float = math.inf) -> None:
        """A slot that has been empty for `free_after` seconds goes to a new face anywhere."""
        self._free_after = free_after
        self._last_seen: dict[int, tuple[np.ndarray, int, float]] = {}  # by slot: its face's box and id, and when

    def assign(self, faces: Sequence[DetectedFace], time: float = 0) -> Placements:
        """One entry for each face of a frame, in their order."""
        ids = {face.id for face in faces}
        slots = {track: slot for slot, (_, track, _) in self._last_seen.items() if track in ids}
        for face in faces:
            if face.id not in slots:
                empty = {slot: last for slot, last in self._last_seen.items() if slot not in slots.values()}
                nearby = (slot for slot, (box, _, _) in empty.items() if overlap(box, face.landmarks.box) > 0)
                free = (slot for slot, (_, _, then) in empty.items() if time - then > self._free_after)
                slots[face.id] = next(itertools.chain(nearby, free, [len(self._last_seen)]))
            self._last_seen[slots[face.id]] = face.landmarks.box, face.id, time
        return {slots[face.id]: affine.invert(face.aligned.matrix) for face in faces}
