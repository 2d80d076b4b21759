"""All that is remembered from frame to frame: tracks, sensing, which segments were visible, scores and crops."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.observer import Observer, Sensing
from splitface_gui.analysis.reading import Reading
from splitface_gui.analysis.sighting import Sighting
from splitface_gui.analysis.visibility import MaskedFace, masked_face
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import check_segments
from splitface_gui.face.tracker import Tracker
from splitface_gui.model.runtime import CropCache

if TYPE_CHECKING:
    from splitface_gui.analysis.reader import Reader

_SMOOTHING_SECONDS = 0.1  # the half-life of a smoothed score


class FrameSequence:
    """The frames of one video, or one photo after another. For each: `observe`, then `masked`, then `answer`.

    One thread calls it at a time, except that an `answer` without smoothing may run on any.
    """

    def __init__(self, observer: Observer, sense_occlusion: bool = True) -> None:
        self.sense_occlusion = sense_occlusion
        self.sightings: list[Sighting] = []
        self._observer = observer
        self._tracker = Tracker(observer.finder)
        self._time: float | None = None
        self._sensings: dict[int, Sensing | None] = {}
        self._visible: dict[int, np.ndarray] = {}
        self._smoothed: dict[Reader, tuple[float, dict[int, Evidence]]] = {}
        self._crops: defaultdict[Reader, CropCache] = defaultdict(CropCache)

    def observe(self, image: np.ndarray, time: float | None = None) -> list[Sighting]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame."""
        elapsed = (time or 0) - (self._time or 0)
        if time is None or self._time is None:
            self._tracker = Tracker(self._observer.finder)
            self._sensings = {}
        if time is None or self._time is None or elapsed <= 0:
            self.break_off()
        self._time = time
        found = (
            dict(enumerate(self._observer.finder.find(image))) if time is None else self._tracker.update(image, time)
        )
        sighted = [
            self._observer.sight(image, number, face, self.sense_occlusion, self._sensings.get(number), elapsed)
            for number, face in found.items()
        ]
        self._sensings = {sighting.id: sensing for sighting, sensing in sighted}
        self.sightings = [sighting for sighting, _ in sighted]
        return self.sightings

    def break_off(self) -> None:
        """The next answers owe nothing to the earlier ones, as on a frozen frame. Faces keep their ids."""
        self._visible = {}
        self._smoothed = {}

    def masked(self, mask: Mask | None = None, drop: Collection[str] = ()) -> list[MaskedFace]:
        """The last frame's faces under a mask of the whole frame."""
        check_segments(drop)
        was = self._visible
        faces = [
            masked_face(face, mask.render(face.aligned.matrix, ALIGNED_SIZE) if mask else None, drop, was.get(face.id))
            for face in self.sightings
        ]
        self._visible = {face.sighting.id: face.visible for face in faces}
        return faces

    def answer(self, reader: "Reader", faces: Sequence[MaskedFace], committee: str, smooth: bool = False) -> Reading:
        """With `smooth`, each face's scores are blended with its last smoothed ones."""
        if not smooth or self._time is None:
            return reader.answer(faces, committee, self._crops[reader])
        then, past = self._smoothed.get(reader, (self._time, {}))
        memory = 0.5 ** ((self._time - then) / _SMOOTHING_SECONDS)
        reading = reader.answer(faces, committee, self._crops[reader], past, memory)
        self._smoothed[reader] = self._time, {face.id: face.evidence for face in reading.faces}
        return reading
