"""Reading every frame of some files and streams, in order, with the stages overlapped."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import Reading
from splitface_gui.cores import limit_opencv, spare_cores
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.export.records import Result
from splitface_gui.overlap import Helper, ahead, when_ready
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import is_url, refuse_mistyped_url, shown_name

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.sequence import FrameSequence

_Started = tuple[int, str, Frame | None, Future[Reading]]
_READERS = 2


def _frames(source: str) -> Iterator[Frame]:
    if not is_url(source):
        return file_frames(Path(source))
    from splitface_gui.sources.streams import stream_frames  # FFmpeg is slow to load, and a photo needs none of it

    return stream_frames(source)


@dataclass(frozen=True)
class Batch:
    new_sequence: Callable[[], "FrameSequence"]
    classifier: "AttributeClassifier"
    committee: str
    mask_for: Callable[[Frame, list[DetectedFace]], Mask | None] = lambda frame, detected_faces: None
    drop: Collection[str] = ()

    def results(self, sources: Iterable[str]) -> Iterator[Result]:
        """A source that fails costs one result, never the batch."""
        limit_opencv()
        sources = list(sources)
        # On two cores, further threads only wait for each other. But no result may wait for a stream's next frame.
        threaded = spare_cores() or any(map(is_url, sources))
        classifiers = ThreadPoolExecutor(_READERS, "reader") if threaded else Helper()
        begun = self._started(sources, classifiers)
        with (
            classifiers,
            closing(ahead(begun) if threaded else when_ready(begun, lambda each: each[-1].done())) as started,
        ):
            failed = None
            for number, source, frame, reading in started:
                if number != failed:
                    try:
                        result = Result(source, frame, reading.result())
                    except Exception as error:
                        failed = number
                        names_it = isinstance(error, SplitFaceError) or getattr(error, "filename", None)
                        cause = describe(error) if names_it else f"{source}: {describe(error)}"
                        result = Result(source, None, Reading(()), cause)
                    yield result

    def _started(self, sources: Iterable[str], classifiers: Executor) -> Generator[_Started, None, None]:
        """All that depends on the frame before happens here, in order. The networks then run on several at once."""
        for number, source in enumerate(sources):
            name = shown_name(source)
            sequence = self.new_sequence()
            try:
                refuse_mistyped_url(source)
                for frame in _frames(source):
                    faces = sequence.masked(self.mask_for(frame, sequence.detect(frame.image, frame.time)), self.drop)
                    yield (
                        number,
                        name,
                        frame,
                        classifiers.submit(sequence.answer, self.classifier, faces, self.committee),
                    )
            except Exception as error:
                failure: Future[Reading] = Future()
                failure.set_exception(error)
                yield number, name, None, failure
