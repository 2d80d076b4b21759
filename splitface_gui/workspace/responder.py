"""Answering the window's requests, without repeating work that the last request already did."""

import functools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.analysis.visibility import MaskedFace, masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.workspace.face_slots import FaceSlots
from splitface_gui.workspace.frame_budget import FrameBudget
from splitface_gui.workspace.requests import Request, Response, Setup
from splitface_gui.zoo.models import RIVAL

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.analysis.sequence import FrameSequence

# On playing video with no time to spare, the seconds that each may lag.
_MAP, _RIVAL, _OTHER_FACE, _UNPAINTED = 0.15, 0.2, 0.4, 0.4
# The seconds to the chosen face's answers above which segments and other faces take turns, and below which they stop.
_SLOW, _FAST = 0.02, 0.008


class Responder:
    """The analysis thread alone calls it."""

    def __init__(self) -> None:
        self._classifiers: dict[Setup, AttributeClassifier] = {}
        self._pipeline: tuple[object, FacePipeline] | None = None  # with the choices that it was loaded for
        self._last: Request | None = None
        self._heat: tuple[object, np.ndarray | None] = None, None  # the last map, with what it was of
        self._pace = 0.0
        self._hurry = False
        self._chosen: int | None = None  # the id of the last response's face

    def load(self, setup: Setup) -> tuple["AttributeClassifier", "FacePipeline"]:
        """Only the parts that have changed."""
        if not self._pipeline or self._pipeline[0] != (setup.landmarks, setup.sensor):
            self._pipeline = (setup.landmarks, setup.sensor), setup.pipeline()
        return self._classifier(setup), self._pipeline[1]

    def _classifier(self, setup: Setup) -> "AttributeClassifier":
        key = replace(setup, landmarks="", sensor="", sense_occlusion=False)
        if key not in self._classifiers:
            self._classifiers = dict(list(self._classifiers.items())[-2:]) | {key: setup.classifier()}
        return self._classifiers[key]

    def _start_source(self, setup: Setup, pipeline: "FacePipeline") -> None:
        self._sequence: FrameSequence = setup.sequences(pipeline)()
        self._slots = FaceSlots()
        self._budget = FrameBudget()

    def respond(self, request: Request, draft: bool = False) -> Response:
        """A `draft` of a still picture may keep the last heatmap, so that the bars need not wait for a new one."""
        classifier, pipeline = self.load(request.setup)
        last = self._last
        self._last = None  # a failure below must leave nothing to build on
        if last is None or (last.source, last.setup, last.face_box) != (
            request.source,
            request.setup,
            request.face_box,
        ):
            last = None
            self._start_source(request.setup, pipeline)
        sequence = self._sequence
        sequence.face_box = request.face_box
        self._budget.begin(request.playing)
        if last is None or last.frame is not request.frame or (sequence.lags and not request.playing):
            focus = self._chosen if self._hurry and request.playing else None
            sequence.detect(request.frame.image, request.frame.time, focus)
        if not (last and request.playing and last.paint == request.paint):
            sequence.break_off()
        placements = self._slots.assign(sequence.detected_faces)
        masked = dict(
            zip(placements, sequence.masked(request.paint.placed(placements), request.paint.dropped), strict=True)
        )
        slot = request.slot if request.slot in masked else next(iter(masked), None)

        faces: dict[int, FaceReading] = {}
        extras: list[Evidence | None] = [None] * 3
        if slot is not None:
            self._chosen = masked[slot].detected.id
            more = functools.partial(self._extras, request, classifier, masked[slot])
            with ThreadPoolExecutor(1, "beside") as beside:
                # A still picture leaves the core that decodes and draws video idle.
                finish = more if request.playing else beside.submit(more).result
                faces[slot] = self._read(request, classifier, masked[slot], 0)
                self._pace += 0.1 * (min(self._budget.elapsed, 2 * _SLOW) - self._pace) * request.playing
                self._hurry = self._pace > (_FAST if self._hurry else _SLOW)
                faces[slot], draft = self._map(request, faces[slot], draft)
                extras = finish()
        faces = {
            each: faces.get(each) or self._read(request, classifier, face, _OTHER_FACE) for each, face in masked.items()
        }
        self._last = request
        unpainted, rival, rival_unpainted = extras
        in_turns = self._budget.deferred or (self._hurry and request.playing)
        return Response(
            request,
            faces,
            placements,
            slot,
            unpainted,
            rival,
            rival_unpainted,
            classifier,
            pipeline.landmarks,
            self._budget.elapsed,
            in_turns,
            draft and slot is not None,
        )

    def _read(
        self, request: Request, classifier: "AttributeClassifier", face: MaskedFace, patience: float
    ) -> FaceReading:
        """Under the request's paint. A reading from an earlier frame is moved to where the face is now."""
        committee = request.committee if classifier.architecture.segment_side else DEFAULT_COMMITTEE

        def read() -> FaceReading:
            if request.playing:
                return self._sequence.smoothed(classifier, face, committee, self._hurry and not patience)
            return self._sequence.answer(classifier, [face], committee).faces[0]

        moment = face.detected.id if request.playing else face.detected
        reading = self._budget.take((classifier, moment, request.paint, committee), read, patience)
        if reading.evidence.detected is face.detected:
            return reading
        return replace(reading, evidence=replace(reading.evidence, detected=face.detected))

    def _map(self, request: Request, reading: FaceReading, draft: bool) -> tuple[FaceReading, bool]:
        """The reading with the map in its evidence, where drawing finds it, and whether that is only a draft."""
        face = reading.evidence
        if not request.heatmap or request.heatmap[0] not in face.attributes:
            return reading, False
        wanted = face.attributes.index(request.heatmap[0]), *request.heatmap[1:]
        subject = wanted, face.detected
        draft &= not request.playing and self._heat[0] == subject and wanted not in face.maps
        if draft:
            face = replace(face, maps={})  # the reading that is kept must not hold an old map
        else:
            moment = (face.detected.id, request.paint) if request.playing else face
            work = functools.partial(self._sequence.smoothed_map, face, *wanted)
            self._heat = subject, self._budget.take((wanted, moment), work, _MAP)
        heat = self._heat[1]
        face.maps[wanted] = None if heat is None else np.where(face.hidden_from(wanted[0]), np.float32(0), heat)
        return replace(reading, evidence=face), draft

    def _extras(self, request: Request, classifier: "AttributeClassifier", face: MaskedFace) -> list[Evidence | None]:
        """The face without paint, as the rival reads it, and both."""

        def unpainted(by: "AttributeClassifier", committee: str) -> Evidence | None:
            def read() -> Evidence:
                return self._sequence.answer(by, [masked_face(face.detected, None)], committee).faces[0].evidence

            moment = face.detected.id if request.playing else face.detected
            return self._budget.take((by, moment, committee), read, _UNPAINTED, eager=False) if request.paint else None

        if not request.compare or classifier.model.name == RIVAL:
            return [unpainted(classifier, request.committee), None, None]
        rival = self._classifier(Setup(RIVAL, request.setup.device, taught=()))
        theirs = self._read(request, rival, face, _RIVAL).evidence
        return [unpainted(classifier, request.committee), theirs, unpainted(rival, DEFAULT_COMMITTEE)]
