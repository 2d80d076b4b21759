"""Answering the window's requests, without repeating work that the last request already did."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.seats import Seats
from splitface_gui.zoo.models import DEFAULT_MODEL

if TYPE_CHECKING:
    from splitface_gui.analysis.observer import Observer
    from splitface_gui.analysis.reader import Reader

_STEADYING_SECONDS = 0.1  # the half-life of a score on playing video
_UNPAINTED_SECONDS = 0.4  # between readings of the unpainted face on playing video


@dataclass(frozen=True)
class Setup:
    model: str = DEFAULT_MODEL
    device: str = "auto"
    landmarks: str = "mesh"
    sense_occlusion: bool = True

    # The libraries behind these two take a while to import, and the window must not wait for them.
    def observer(self) -> "Observer":
        from splitface_gui.analysis.observer import Observer

        return Observer(self.landmarks, self.sense_occlusion)

    def reader(self) -> "Reader":
        from splitface_gui.analysis.reader import Reader

        return Reader(self.model, self.device)


@dataclass(frozen=True)
class Request:
    source: int  # counts up with each source that is opened
    frame: Frame
    playing: bool
    paint: Paint
    committee: str
    setup: Setup


@dataclass(frozen=True)
class Response:
    request: Request
    faces: dict[int, FaceReading]  # by seat, largest first
    unpainted: dict[int, FaceReading]  # empty without paint
    placements: Placements
    reader: "Reader"
    landmarks: str  # the back end in use, which may not be the one asked for
    seconds: float


class Responder:
    """For one setup."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self._reader, self._observer = setup, setup.reader(), setup.observer()
        self._seats = Seats()
        self._last: Response | None = None
        self._sightings: list[Sighting] = []
        self._unpainted_at = 0.0

    def respond(self, request: Request) -> Response:
        start, frame, paint = time.perf_counter(), request.frame, request.paint
        last, self._last = self._last, None  # a failure below must leave nothing to build on
        if last is None or last.request.source != request.source:
            last = None
            self._observer.forget()
        new_frame = last is None or last.request.frame is not frame
        if new_frame:
            self._sightings = self._observer.observe(frame.image, frame.time)
        placements = self._seats.seat(self._sightings, afresh=last is None)

        before, memory = None, 0.0
        if last and request.playing and last.request.paint == paint:
            elapsed = (frame.time or 0) - (last.request.frame.time or 0)
            if elapsed >= 0:
                before, memory = Reading(tuple(last.faces.values())), 0.5 ** (elapsed / _STEADYING_SECONDS)
        reading = self._reader.read(
            self._sightings, request.committee, paint.placed(placements), paint.dropped, before, memory
        )

        unpainted = last.unpainted if last and paint and last.request.committee == request.committee else {}
        same_faces = [face.id for face in unpainted.values()] == [face.id for face in self._sightings]
        if request.playing:
            fresh = start - self._unpainted_at < _UNPAINTED_SECONDS
        else:
            fresh = [face.evidence.sighting for face in unpainted.values()] == self._sightings
        if paint and not (same_faces and fresh):
            unpainted = dict(zip(placements, self._reader.read(self._sightings, request.committee).faces, strict=True))
            self._unpainted_at = start

        faces, seconds = dict(zip(placements, reading.faces, strict=True)), time.perf_counter() - start
        self._last = Response(request, faces, unpainted, placements, self._reader, self._observer.landmarks, seconds)
        return self._last
