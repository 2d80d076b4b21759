"""Seats: which face the paint and the selection belong to.

A seat waits for its face. A face that is lost for long comes back with a new id, so a new face takes an empty seat
if it appears where that seat's face was last seen; elsewhere it gets a seat of its own.
Each source counts its seats from 0.
"""

import itertools
from collections.abc import Sequence

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face import affine
from splitface_gui.face.points import overlap
from splitface_gui.workspace.paint import Placements


class FaceSlots:
    """For one source."""

    def __init__(self) -> None:
        self._sitters: dict[int, DetectedFace] = {}  # each seat's face, as it was last seen

    def assign(self, detected_faces: Sequence[DetectedFace]) -> Placements:
        """One entry for each sighting, in their order."""
        here = {face.id for face in detected_faces}
        slots = {face.id: slot for slot, face in self._sitters.items() if face.id in here}
        for face in detected_faces:
            if face.id not in slots:
                empty = [slot for slot in self._sitters if slot not in slots.values()]
                nearby = (slot for slot in empty if overlap(self._sitters[slot].landmarks.box, face.landmarks.box) > 0)
                slots[face.id] = next(itertools.chain(nearby, [len(self._sitters)]))
            self._sitters[slots[face.id]] = face
        return {slots[face.id]: affine.invert(face.aligned.matrix) for face in detected_faces}
