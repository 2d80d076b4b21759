"""Reading every frame of some files and streams in order, while a thread pool runs the networks."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import Reading
from splitface_gui.analysis.sequence import FrameSequence, with_hysteresis
from splitface_gui.cores import limit_opencv, spare_cores
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.export.records import Result
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import is_url, refuse_mistyped_url, shown_name

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier

_WORKERS = 2
_MAX_PENDING = 4  # frames


class _Job(NamedTuple):
    source_number: int
    source: str
    frame: Frame | None
    reading: Future[Reading]


def _frames(source: str) -> Iterator[Frame]:
    if not is_url(source):
        return file_frames(Path(source))
    from splitface_gui.sources.streams import stream_frames  # FFmpeg is slow to load, and a photo needs none of it

    return stream_frames(source)


def _prefetch_on_thread(jobs: Iterator[_Job]) -> Generator[_Job, None, None]:
    with ThreadPoolExecutor(1, "detector") as detector:
        pending = deque(detector.submit(next, jobs, None) for _ in range(_MAX_PENDING))
        while job := pending.popleft().result():
            pending.append(detector.submit(next, jobs, None))
            yield job


def _prefetch_while_waiting(jobs: Iterator[_Job]) -> Generator[_Job, None, None]:
    pending: deque[_Job] = deque()
    for job in jobs:
        pending.append(job)
        while pending and (pending[0].reading.done() or len(pending) > _MAX_PENDING):
            yield pending.popleft()
    yield from pending


@dataclass(frozen=True)
class Batch:
    new_sequence: Callable[[], FrameSequence]
    classifier: "AttributeClassifier"
    committee: str
    mask_for: Callable[[Frame, list[DetectedFace]], Mask | None] = lambda frame, detected_faces: None
    drop: Collection[str] = ()

    def results(self, sources: Iterable[str]) -> Iterator[Result]:
        """A source that fails gives one result with the error, and the batch goes on."""
        limit_opencv()
        sources = list(sources)
        # On two cores, another thread only slows the rest down. A stream needs one all the same, because a finished
        # result must not wait for its next frame.
        prefetch = _prefetch_on_thread if spare_cores() or any(map(is_url, sources)) else _prefetch_while_waiting
        with (
            ThreadPoolExecutor(_WORKERS, "classifier") as pool,
            closing(self._jobs(sources, pool)) as jobs,
            closing(prefetch(jobs)) as prefetched,
        ):
            failed = None
            before: dict[int, Reading] = {}  # the last frame's reading, under its source's number
            for number, source, frame, reading in prefetched:
                if number == failed:
                    continue
                try:
                    last = before.get(number) if frame and frame.time is not None else None
                    before = {number: with_hysteresis(self.classifier, reading.result(), last or Reading(()))}
                    result = Result(source, frame, before[number])
                except Exception as error:
                    failed = number
                    names_source = isinstance(error, SplitFaceError) or getattr(error, "filename", None)
                    cause = describe(error) if names_source else f"{source}: {describe(error)}"
                    result = Result(source, None, Reading(()), cause)
                yield result

    def _jobs(self, sources: Iterable[str], pool: Executor) -> Generator[_Job, None, None]:
        """Decoding, tracking and sensing depend on the frame before, so they run here, in order."""
        for number, source in enumerate(sources):
            name = shown_name(source)
            sequence = self.new_sequence()
            try:
                refuse_mistyped_url(source)
                for frame in _frames(source):
                    faces = sequence.masked(self.mask_for(frame, sequence.detect(frame.image, frame.time)), self.drop)
                    yield _Job(
                        number, name, frame, pool.submit(sequence.answer, self.classifier, faces, self.committee)
                    )
            except Exception as error:
                failure: Future[Reading] = Future()
                failure.set_exception(error)
                yield _Job(number, name, None, failure)
