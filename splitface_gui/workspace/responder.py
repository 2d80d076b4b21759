"""Answering the window's requests, without repeating work that the last request already did."""

import functools
import logging
import math
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.analysis.view import AttributeView
from splitface_gui.analysis.visibility import MaskedFace, masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.workspace.face_slots import FaceSlots
from splitface_gui.workspace.frame_budget import FrameBudget
from splitface_gui.workspace.paint_expiry import LINGER
from splitface_gui.workspace.requests import MapKey, Request, Response, Setup

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.face_pipeline import FacePipeline

log = logging.getLogger(__name__)
# How many seconds each kind of result may lag behind playing video, when there is no time to spare.
_MAP_LAG, _RIVAL_LAG, _OTHER_FACE_LAG, _UNPAINTED_LAG = 0.15, 0.2, 0.4, 0.4
# Above _SLOW seconds a frame, each frame refreshes only some of the segments and faces. Below _FAST, all again.
_SLOW, _FAST = 0.02, 0.008
_MAP_MEMORY = 0.6  # on playing video, this fraction of the last map is kept, which takes out flicker


def _load_rival(setup: Setup) -> "AttributeClassifier | None":
    """Explore works without the rival, so a damaged one costs only the comparison."""
    try:
        return setup.rival_classifier()
    except SplitFaceError as error:
        log.warning("There is no network to compare with: %s.", error)
        return None


class Responder:
    """Turns each Request into a Response. Only the analysis thread may call it."""

    def __init__(self) -> None:
        self._classifiers: dict[Setup, AttributeClassifier] = {}
        self._rivals: dict[tuple[str, str], Future[AttributeClassifier | None]] = {}  # only the latest one
        self._pipeline: tuple[object, FacePipeline] | None = None  # with the choices that it was loaded for
        self._last: Response | None = None
        self._seconds = 0.0  # a moving average of the time to the chosen face's answers
        self._hurry = False
        self._executor = ThreadPoolExecutor(1, "analysis")

    def close(self) -> None:
        self._executor.shutdown(wait=False)

    def load(self, setup: Setup) -> tuple["AttributeClassifier", "FacePipeline"]:
        """Load those parts of a setup that have changed. The last classifier is kept too, for going back to."""
        if not self._pipeline or self._pipeline[0] != (setup.landmarks, setup.sensor):
            self._pipeline = (setup.landmarks, setup.sensor), setup.pipeline()
        key = replace(setup, landmarks="", sensor="", rival="", sense_occlusion=False)
        if key not in self._classifiers:
            self._classifiers = dict(list(self._classifiers.items())[-1:]) | {key: setup.classifier()}
        return self._classifiers[key], self._pipeline[1]

    def respond(self, request: Request, draft: bool = False) -> Response:
        """A `draft` of a still picture keeps the last heatmaps, so that the answers need not wait for new ones."""
        classifier, pipeline = self.load(request.setup)
        last, self._last = self._last, None  # a failure below must leave nothing to build on
        if last is None or not request.continues(last.request):
            last = None
            self._sequence = request.setup.sequences(pipeline)()
            self._sequence.face_box = request.face_box
            self._slots = FaceSlots(2 * LINGER if request.live else math.inf)
            self._budget = FrameBudget()
        self._budget.begin(request.playing)
        self._detect(request, last)
        placements = self._slots.assign(self._sequence.detected_faces, request.frame.time or 0)
        painted = self._sequence.masked(request.paint.placed(placements), request.paint.dropped)
        masked = dict(zip(placements, painted, strict=True))
        slot = request.slot if request.slot in masked else next(iter(masked), None)

        response = Response(request, classifier, pipeline.landmarks, placements, slot)
        if slot is not None:
            response = self._with_chosen_face(response, slot, masked[slot])
            response = self._with_maps(response, last, draft and not request.playing)
        faces = {
            each: response.faces.get(each) or self._read(request, classifier, face, _OTHER_FACE_LAG)
            for each, face in masked.items()
        }
        in_turns = self._budget.deferred or (self._hurry and request.playing)
        self._last = replace(response, faces=faces, seconds=self._budget.elapsed, in_turns=in_turns)
        self._rival(request)  # it starts loading now, to be ready for the first stroke
        return self._last

    def _detect(self, request: Request, last: Response | None) -> None:
        """A new stroke on the same frame needs no new search for faces."""
        sequence = self._sequence
        new_frame = last is None or last.request.frame is not request.frame
        just_frozen = sequence.lags and not request.playing  # some faces are still where an earlier frame had them
        if new_frame or just_frozen:
            chosen = last.evidence if last and self._hurry and request.playing else None
            sequence.detect(request.frame.image, request.frame.time, chosen.detected.id if chosen else None)
        if not (last and request.playing and last.request.paint == request.paint):
            sequence.break_off()

    def _rival(self, request: Request) -> "Future[AttributeClassifier | None] | None":
        setup = request.setup
        if not (request.compare or any(key.rival for key in request.maps)) or setup.model == setup.rival:
            return None
        if (setup.rival, setup.device) not in self._rivals:
            self._rivals = {(setup.rival, setup.device): self._executor.submit(_load_rival, setup)}
        return self._rivals[setup.rival, setup.device]

    def _with_chosen_face(self, response: Response, slot: int, face: MaskedFace) -> Response:
        """Add the chosen face's answers, and the unpainted and the rival's answers to compare them with."""
        request = response.request
        painted = bool(request.paint.dropped or (face.masked & ~face.detected.aligned.outside).any())
        wanted = painted or face.detected.sensed.any() or any(key.rival for key in request.maps)
        loading = self._rival(request) if wanted else None
        # Playing video does not wait for the rival to load.
        rival = loading.result() if loading and (loading.done() or not request.playing) else None

        def compare() -> list[Evidence | None]:
            return [
                self._unpainted(request, response.classifier, face) if painted else None,
                self._read(request, rival, face, _RIVAL_LAG).evidence if rival else None,
                self._unpainted(request, rival, face) if rival and painted else None,
            ]

        # For a still picture, the comparisons run on a second thread. Video needs that core to decode and draw.
        finish = compare if request.playing else self._executor.submit(compare).result
        reading = self._read(request, response.classifier, face, 0)
        if request.playing:
            self._seconds += 0.1 * (min(self._budget.elapsed, 2 * _SLOW) - self._seconds)
            self._hurry = self._seconds > (_FAST if self._hurry else _SLOW)
        unpainted, theirs, theirs_unpainted = finish()
        return replace(
            response, faces={slot: reading}, unpainted=unpainted, rival=theirs, rival_unpainted=theirs_unpainted
        )

    def _committee(self, request: Request, classifier: "AttributeClassifier") -> str:
        return request.committee if classifier.architecture.segment_side else DEFAULT_COMMITTEE

    def _read(self, request: Request, classifier: "AttributeClassifier", face: MaskedFace, lag: float) -> FaceReading:
        """A face under the request's paint. A reading from an earlier frame is moved to where the face is now."""
        committee = self._committee(request, classifier)

        def read() -> FaceReading:
            if request.playing:
                return self._sequence.smoothed(classifier, face, committee, self._hurry and not lag)
            return self._sequence.answer(classifier, [face], committee).faces[0]

        cache_key = face.detected.id, None if request.playing else request.frame
        reading = self._budget.result((classifier, cache_key, request.paint, committee), read, lag)
        if reading.evidence.detected is face.detected:
            return reading
        return replace(reading, evidence=replace(reading.evidence, detected=face.detected))

    def _unpainted(self, request: Request, classifier: "AttributeClassifier", face: MaskedFace) -> Evidence:
        committee = self._committee(request, classifier)

        def read() -> Evidence:
            return self._sequence.answer(classifier, [masked_face(face.detected, None)], committee).faces[0].evidence

        cache_key = face.detected.id if request.playing else face.detected
        return self._budget.result((classifier, cache_key, committee), read, _UNPAINTED_LAG, eager=False)

    def _with_maps(self, response: Response, last: Response | None, draft: bool) -> Response:
        """The heatmaps that the request asks for. They are made here, so that drawing never runs a network."""
        request = response.request
        same_face = last and last.slot == response.slot and (request.playing or last.request.frame is request.frame)
        earlier = last.maps if last and same_face else {}

        def make(key: MapKey, face: Evidence) -> np.ndarray | None:
            heat = AttributeView.for_people(face, key.attribute).heatmap(key.predictor, key.kind)
            before = earlier.get(key) if request.playing else None
            return heat if heat is None or before is None else heat + np.float32(_MAP_MEMORY) * (before - heat)

        maps = {}
        for key in request.maps:
            face = response.rival if key.rival else response.evidence
            if face is None or key.attribute not in face.records:
                continue
            if request.playing and face.model.imported:  # its map takes dozens of passes, and would stall the video
                continue
            if draft and key in earlier:
                heat = earlier[key]
            else:
                cache_key = (
                    face.detected.id,
                    request.paint,
                    request.committee,
                    None if request.playing else request.frame,
                )
                heat = self._budget.result((key, cache_key), functools.partial(make, key, face), _MAP_LAG)
            hidden = face.hidden_from(face.attributes.index(key.attribute))
            maps[key] = None if heat is None else np.where(hidden, np.float32(0), heat)
        return replace(response, maps=maps, draft=draft and any(key in earlier for key in maps))
