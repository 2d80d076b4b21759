"""Seats: which face the paint and the selection belong to.

A seat waits for its face. A face that is lost for long comes back with a new id, so a new face takes an empty seat
if it appears where that seat's face was last seen; elsewhere it gets a seat of its own.
Each source counts its seats from 0.
"""

import itertools
from collections.abc import Sequence

from splitface_gui.analysis.sighting import Sighting
from splitface_gui.face import affine
from splitface_gui.face.points import overlap
from splitface_gui.workspace.paint import Placements


class Seats:
    """For one source."""

    def __init__(self) -> None:
        self._sitters: dict[int, Sighting] = {}  # each seat's face, as it was last seen

    def seat(self, sightings: Sequence[Sighting]) -> Placements:
        """One entry for each sighting, in their order."""
        here = {face.id for face in sightings}
        seats = {face.id: seat for seat, face in self._sitters.items() if face.id in here}
        for face in sightings:
            if face.id not in seats:
                empty = [seat for seat in self._sitters if seat not in seats.values()]
                nearby = (seat for seat in empty if overlap(self._sitters[seat].landmarks.box, face.landmarks.box) > 0)
                seats[face.id] = next(itertools.chain(nearby, [len(self._sitters)]))
            self._sitters[seats[face.id]] = face
        return {seats[face.id]: affine.invert(face.aligned.matrix) for face in sightings}
