"""Reading every frame of some files and streams, in order, with the stages overlapped."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from splitface_gui.analysis.evidence import Sighting
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import Reading
from splitface_gui.analysis.visibility import masked_faces
from splitface_gui.errors import describe
from splitface_gui.export.records import Result
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import is_url, stream_frames, without_password

if TYPE_CHECKING:
    from splitface_gui.analysis.observer import Observer
    from splitface_gui.analysis.reader import Reader

Item = TypeVar("Item")
_Started = tuple[str, Frame | None, Future[Reading] | Exception]
_AHEAD, _READERS = 4, 2


def _ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """The same items, made in another thread and at most a few before they are needed."""
    with closing(items), ThreadPoolExecutor(1, "ahead") as pool:
        coming = deque(pool.submit(next, items, None) for _ in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item


@dataclass(frozen=True)
class Batch:
    observer: "Observer"
    reader: "Reader"
    committee: str
    mask_for: Callable[[Frame, list[Sighting]], Mask | None] = lambda frame, sightings: None
    drop: Collection[str] = ()

    def results(self, sources: Iterable[str]) -> Iterator[Result]:
        """A source that fails costs one result, never the batch."""
        with (
            ThreadPoolExecutor(_READERS, "reader") as readers,
            closing(_ahead(self._started(sources, readers))) as started,
        ):
            for source, frame, reading in started:
                if isinstance(reading, Exception):
                    yield Result(source, None, Reading(()), describe(reading))
                else:
                    yield Result(source, frame, reading.result())

    def _started(self, sources: Iterable[str], readers: Executor) -> Generator[_Started, None, None]:
        """All that depends on the frame before happens here, in order. The networks then run on several at once."""
        for source in sources:
            name, visible = without_password(source) if is_url(source) else source, dict[int, np.ndarray]()
            self.observer.forget()
            try:
                for frame in stream_frames(source) if is_url(source) else file_frames(Path(source)):
                    sightings = self.observer.observe(frame.image, frame.time)
                    faces = masked_faces(sightings, self.mask_for(frame, sightings), self.drop, visible)
                    visible = {face.sighting.id: face.visible for face in faces}
                    yield name, frame, readers.submit(self.reader.answer, faces, self.committee)
            except Exception as error:
                yield name, None, error
