"""Everything that is remembered from one frame to the next: tracks, sensing, visible segments, scores and crops."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.face_pipeline import FacePipeline, Sensing
from splitface_gui.analysis.hysteresis import hysteresis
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
_FORGOTTEN_SECONDS = 1  # an earlier result is dropped at this age
_HURRIED_FRAMES = 3  # in a hurry, it takes this many frames to read every segment
_YAW_BAND = 2  # the hysteresis of the head's turn, in degrees
# The hysteresis of an answer's log odds. It is less than a reliable answer needs, so one that is held never has its
# score on the other side of 0.5, and yes cannot become no without passing through "can't tell".
_ODDS_BAND = 0.4


def with_hysteresis(classifier: "AttributeClassifier", reading: Reading, before: Reading) -> Reading:
    """A frame's reading, with hysteresis from the last frame's on which answers are reliable. No score changes."""
    odds = {face.id: face.evidence.odds for face in before.faces}
    return Reading(
        tuple(
            FaceReading.of(classifier.judge(face.evidence, hysteresis(face.evidence.odds, odds[face.id], _ODDS_BAND)))
            if face.id in odds
            else face
            for face in reading.faces
        )
    )


class FrameSequence:
    """The frames of one video, or one photo after another. For each, call `detect`, then `masked`, then an answer.

    There are three kinds of answer: `answer` is independent of earlier frames, `steady` adds hysteresis, and `smoothed`
    also averages the scores. Only one thread may call a sequence at a time, except that `answer` may run on any.
    """

    def __init__(self, pipeline: FacePipeline, sense_occlusion: bool = True) -> None:
        self.sense_occlusion = sense_occlusion
        self.face_box: tuple[float, ...] | None = None  # where the user says that a face is, if none is found
        self.detected_faces: list[DetectedFace] = []
        self._pipeline = pipeline
        self._tracker = Tracker(pipeline.finder)
        self._time: float | None = None
        self._sensings: dict[int, Sensing | None] = {}
        self._masked: dict[int, MaskedFace] = {}
        self._results: dict[tuple[object, ...], tuple[float, Any]] = {}  # each earlier result, with its time
        self._round_robin = itertools.count()
        self._crops: defaultdict[AttributeClassifier, CropCache] = defaultdict(CropCache)

    def detect(self, image: np.ndarray, time: float | None = None, focus: int | None = None) -> list[DetectedFace]:
        """The frame's faces, largest first. With a `time`, they are tracked on from the last frame.

        With the id of a face to `focus` on, the others are updated in turns, and stay as they were in between.
        """
        elapsed = (time or 0) - (self._time or 0)
        if time is None or self._time is None:
            self._tracker = Tracker(self._pipeline.finder)
            self._sensings = {}
        if time is None or self._time is None or elapsed <= 0:
            self.break_off()
        self._time = time
        self._results = {key: past for key, past in self._results.items() if (time or 0) - past[0] < _FORGOTTEN_SECONDS}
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
        prepared = [
            rested.get(number)
            or self._pipeline.prepare(image, number, face, self.sense_occlusion, self._sensings.get(number), elapsed)
            for number, face in found.items()
        ]
        self._sensings = {detected.id: sensing for detected, sensing in prepared}
        self.detected_faces = [self._with_held_yaw(detected) for detected, _ in prepared]
        return self.detected_faces

    def _with_held_yaw(self, face: DetectedFace) -> DetectedFace:
        before = self._masked.get(face.id)
        if before is None or before.detected.yaw == face.yaw:
            return face
        return replace(face, yaw=hysteresis(face.yaw, before.detected.yaw, _YAW_BAND))

    @property
    def lags(self) -> bool:
        """Whether any detected face is from an earlier frame."""
        return bool(self._tracker.rested)

    def break_off(self) -> None:
        """Reset smoothing and hysteresis, as on a frozen frame. Faces keep their ids."""
        self._masked = {}
        self._results = {}

    def masked(self, mask: Mask | None = None, drop: Collection[str] = ()) -> list[MaskedFace]:
        """The last frame's faces under a mask of the whole frame."""
        check_segments(drop)
        self._masked = {face.id: self._masked_face(face, mask, drop) for face in self.detected_faces}
        return list(self._masked.values())

    def _masked_face(self, face: DetectedFace, mask: Mask | None, drop: Collection[str]) -> MaskedFace:
        matrix = face.aligned.matrix
        if mask and mask.erased and face.sensed.any():
            face = replace(face, sensed=face.sensed & ~mask.erased.render(matrix, ALIGNED_SIZE))
        return masked_face(face, mask.render(matrix, ALIGNED_SIZE) if mask else None, drop, self._masked.get(face.id))

    def answer(self, classifier: "AttributeClassifier", faces: Sequence[MaskedFace], committee: str) -> Reading:
        return classifier.answer(faces, committee, self._crops[classifier])

    def steady(self, classifier: "AttributeClassifier", faces: Sequence[MaskedFace], committee: str) -> Reading:
        """The same scores as `answer` gives, with hysteresis from the last call on which of them are reliable."""
        key = "steady", classifier
        before = self._recall(key)[1] or Reading(())
        reading = with_hysteresis(classifier, self.answer(classifier, faces, committee), before)
        self._results[key] = self._time or 0, reading
        return reading

    def smoothed(
        self, classifier: "AttributeClassifier", face: MaskedFace, committee: str, hurry: bool = False
    ) -> FaceReading:
        """A face's scores, blended with its last smoothed ones. In a `hurry`, its segments are read in turns."""
        key = face.detected.id, classifier
        memory, before = self._recall(key)
        before = before or Reading(())
        past = {each.id: each.evidence for each in before.faces}
        resting = (np.arange(len(SEGMENTS)) + next(self._round_robin)) % _HURRIED_FRAMES > 0 if hurry else None
        reading = classifier.answer([face], committee, self._crops[classifier], past, memory, resting)
        reading = with_hysteresis(classifier, reading, before)
        self._results[key] = self._time or 0, reading
        return reading.faces[0]

    def _recall(self, key: tuple[object, ...]) -> tuple[float, Any]:
        """The fraction of an earlier result to carry over, and that result."""
        then, result = self._results.get(key, (0, None))
        return 0 if result is None else 0.5 ** (((self._time or 0) - then) / _SMOOTHING_SECONDS), result
