"""All that is remembered from frame to frame: tracks, sensing, which segments were visible, scores and crops."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.face_pipeline import FacePipeline, Sensing
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.visibility import MaskedFace, masked_face
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import SEGMENTS, check_segments
from splitface_gui.face.tracker import Tracker
from splitface_gui.model.runtime import CropCache

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier

_SMOOTHING_SECONDS = 0.1  # the half-life of a smoothed score
_FORGOTTEN_SECONDS = 1
_TURNS = 3  # frames that it takes to read every segment in a hurry


class FrameSequence:
    """The frames of one video, or one photo after another. For each: `detect`, then `masked`, then `answer`.

    One thread calls it at a time, except that `answer` may run on any.
    """

    def __init__(self, pipeline: FacePipeline, sense_occlusion: bool = True) -> None:
        self.sense_occlusion = sense_occlusion
        self.face_box: tuple[float, ...] | None = None  # where the user says that a face is, if none is found
        self.detected_faces: list[DetectedFace] = []
        self._pipeline = pipeline
        self._tracker = Tracker(pipeline.finder)
        self._time: float | None = None
        self._sensings: dict[int, Sensing | None] = {}
        self._visible: dict[int, np.ndarray] = {}
        self._smoothed: dict[tuple[object, ...], tuple[float, Any]] = {}  # each result, with its time
        self._round_robin = itertools.count()
        self._crops: defaultdict[AttributeClassifier, CropCache] = defaultdict(CropCache)

    def detect(self, image: np.ndarray, time: float | None = None, focus: int | None = None) -> list[DetectedFace]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame.

        With the id of a face to `focus` on, the others take turns, and keep their last sightings in between.
        """
        elapsed = (time or 0) - (self._time or 0)
        if time is None or self._time is None:
            self._tracker = Tracker(self._pipeline.finder)
            self._sensings = {}
        if time is None or self._time is None or elapsed <= 0:
            self.break_off()
        self._time = time
        self._smoothed = {
            key: past for key, past in self._smoothed.items() if (time or 0) - past[0] < _FORGOTTEN_SECONDS
        }
        found = (
            dict(enumerate(self._pipeline.finder.find(image)))
            if time is None
            else self._tracker.update(image, time, focus)
        )
        if self.face_box and not found:
            found = {0: self._pipeline.finder.in_box(image, np.array(self.face_box))}
        rested = {
            each.id: (each, self._sensings[each.id]) for each in self.detected_faces if each.id in self._tracker.rested
        }
        sighted = [
            rested.get(number)
            or self._pipeline.prepare(image, number, face, self.sense_occlusion, self._sensings.get(number), elapsed)
            for number, face in found.items()
        ]
        self._sensings = {detected.id: sensing for detected, sensing in sighted}
        self.detected_faces = [detected for detected, _ in sighted]
        return self.detected_faces

    @property
    def lags(self) -> bool:
        """Whether a sighting is of an earlier frame."""
        return bool(self._tracker.rested)

    def break_off(self) -> None:
        """The next answers owe nothing to the earlier ones, as on a frozen frame. Faces keep their ids."""
        self._visible = {}
        self._smoothed = {}

    def masked(self, mask: Mask | None = None, drop: Collection[str] = ()) -> list[MaskedFace]:
        """The last frame's faces under a mask of the whole frame."""
        check_segments(drop)
        faces = [self._masked_face(face, mask, drop) for face in self.detected_faces]
        self._visible = {face.detected.id: face.visible for face in faces}
        return faces

    def _masked_face(self, face: DetectedFace, mask: Mask | None, drop: Collection[str]) -> MaskedFace:
        matrix = face.aligned.matrix
        if mask and mask.erased and face.sensed.any():
            face = replace(face, sensed=face.sensed & ~mask.erased.render(matrix, ALIGNED_SIZE))
        return masked_face(face, mask.render(matrix, ALIGNED_SIZE) if mask else None, drop, self._visible.get(face.id))

    def answer(self, classifier: "AttributeClassifier", faces: Sequence[MaskedFace], committee: str) -> Reading:
        return classifier.answer(faces, committee, self._crops[classifier])

    def smoothed(
        self, classifier: "AttributeClassifier", face: MaskedFace, committee: str, hurry: bool = False
    ) -> FaceReading:
        """A face's scores, blended with its last smoothed ones. In a `hurry`, its segments are read in turns."""
        number = face.detected.id
        memory, before = self._recall((number, classifier))
        resting = np.arange(len(SEGMENTS)) % _TURNS != next(self._round_robin) % _TURNS if hurry else None
        (now,) = classifier.answer(
            [face], committee, self._crops[classifier], {number: before} if before else {}, memory, resting
        ).faces
        self._smoothed[number, classifier] = self._time or 0, now.evidence
        return now

    def smoothed_map(self, face: Evidence, attribute: int, source: str, kind: str) -> np.ndarray | None:
        """Blended likewise. Maps lie in the aligned frame, so this follows the face and only takes out flicker."""
        key = face.detected.id, attribute, source, kind
        memory, before = self._recall(key)
        heat = heatmap(face, attribute, source, kind)
        if heat is not None and before is not None:
            heat = heat + np.float32(memory) * (before - heat)
        self._smoothed[key] = self._time or 0, heat
        return heat

    def _recall(self, key: tuple[object, ...]) -> tuple[float, Any]:
        """The share of an earlier result to carry over, and that result."""
        then, result = self._smoothed.get(key, (0, None))
        return 0 if result is None else 0.5 ** (((self._time or 0) - then) / _SMOOTHING_SECONDS), result
