"""Answering the window's requests, without repeating work that the last request already did."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from splitface_gui.analysis.reading import FaceReading
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.seats import Seats
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION

if TYPE_CHECKING:
    from splitface_gui.analysis.observer import Observer
    from splitface_gui.analysis.reader import Reader
    from splitface_gui.analysis.sequence import FrameSequence

_UNPAINTED_SECONDS = 0.4  # between readings of the unpainted face on playing video


@dataclass(frozen=True)
class Setup:
    model: str = DEFAULT_MODEL
    device: str = "auto"
    landmarks: str = "mesh"
    sense_occlusion: bool = True
    sensor: str = OCCLUSION

    # The libraries behind these take a while to import, and the window must not wait for them.
    def observer(self) -> "Observer":
        from splitface_gui.analysis.observer import Observer

        return Observer(self.landmarks, self.sensor)

    def sequences(self, observer: "Observer | None" = None) -> Callable[[], "FrameSequence"]:
        """Each call of the result starts a sequence. They share one observer, and so one thread."""
        from splitface_gui.analysis.sequence import FrameSequence

        return functools.partial(FrameSequence, observer or self.observer(), self.sense_occlusion)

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


@dataclass(frozen=True)
class Failure:
    request: Request
    message: str
    in_setup: bool  # the model or the device could not be loaded, so no frame will do better


class Responder:
    """The analysis thread alone calls it."""

    def __init__(self) -> None:
        self._reader: tuple[object, Reader] | None = None  # each with the choices that it was loaded for
        self._observer: tuple[object, Observer] | None = None
        self._sequence: FrameSequence | None = None
        self._seats = Seats()
        self._last: Response | None = None
        self._unpainted_at = 0.0

    def load(self, setup: Setup) -> tuple["Reader", "Observer"]:
        """Only the parts that have changed."""
        if not self._reader or self._reader[0] != (setup.model, setup.device):
            self._reader = (setup.model, setup.device), setup.reader()
        if not self._observer or self._observer[0] != (setup.landmarks, setup.sensor):
            self._observer = (setup.landmarks, setup.sensor), setup.observer()
        return self._reader[1], self._observer[1]

    def respond(self, request: Request) -> Response:
        start = time.perf_counter()
        reader, observer = self.load(request.setup)
        last = self._last
        self._last = None  # a failure below must leave nothing to build on
        if not (last and self._sequence) or (last.request.source, last.request.setup) != (
            request.source,
            request.setup,
        ):
            last = None
            self._sequence = request.setup.sequences(observer)()
            self._seats = Seats()
        sequence = self._sequence
        if last is None or last.request.frame is not request.frame:
            sequence.observe(request.frame.image, request.frame.time)
        placements = self._seats.seat(sequence.sightings)
        if not (last and request.playing and last.request.paint == request.paint):
            sequence.break_off()
        masked = sequence.masked(request.paint.placed(placements), request.paint.dropped)
        reading = sequence.answer(reader, masked, request.committee, smooth=request.playing)

        unpainted = last.unpainted if last and request.paint and last.request.committee == request.committee else {}
        sightings = [face.evidence.sighting for face in unpainted.values()]
        fresh = [each.id for each in sightings] == [each.id for each in sequence.sightings] and (
            start - self._unpainted_at < _UNPAINTED_SECONDS if request.playing else sightings == sequence.sightings
        )
        if request.paint and not fresh:
            bare = sequence.answer(reader, [masked_face(face, None) for face in sequence.sightings], request.committee)
            unpainted = dict(zip(placements, bare.faces, strict=True))
            self._unpainted_at = start

        faces = dict(zip(placements, reading.faces, strict=True))
        self._last = Response(
            request, faces, unpainted, placements, reader, observer.landmarks, time.perf_counter() - start
        )
        return self._last
