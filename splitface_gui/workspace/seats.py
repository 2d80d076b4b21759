"""Seats: which face the paint and the selection belong to.

A face that is lost and found again gets a new id, and so does the face in the next photo. It takes the
first free seat, and with it the paint that was left there.
"""

import itertools
from collections.abc import Sequence

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.face import affine
from splitface_gui.workspace.paint import Placements


class Seats:
    def __init__(self) -> None:
        self._of: dict[int, int] = {}

    def seat(self, sightings: Sequence[Sighting], afresh: bool = False) -> Placements:
        """One entry for each sighting, in their order. `afresh` starts another source."""
        self._of = {face.id: self._of[face.id] for face in sightings if face.id in self._of and not afresh}
        for face in sightings:
            if face.id not in self._of:
                self._of[face.id] = next(seat for seat in itertools.count() if seat not in self._of.values())
        return {self._of[face.id]: affine.invert(face.aligned.matrix) for face in sightings}
