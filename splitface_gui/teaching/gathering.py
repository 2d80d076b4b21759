"""From photos, folders and videos to examples. A picture's largest face is the example."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.sources.files import is_video, sources_in
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.video import Video
from splitface_gui.teaching.examples import MAX_EXAMPLES, Example, evenly_spaced

FRAME_SECONDS = 0.2  # between the examples from one recording, since closer frames add little
_MIN_PER_VIDEO = 10  # a video too short to give this many is sampled more densely
_MAX_PER_VIDEO = 40


class Gathered(NamedTuple):
    examples: list[Example]
    notes: list[str]  # what was left out, and why


def largest_face(pipeline: FacePipeline, image: np.ndarray) -> DetectedFace | None:
    faces = pipeline.finder.find(image)
    return pipeline.prepare(image, 0, faces[0], sense=True)[0] if faces else None


def _frames(path: Path, limit: int) -> Iterator[Frame]:
    if not is_video(path):
        yield Frame(read_photo(path))
        return
    with Video(path) as video:
        gap = max(min(FRAME_SECONDS, video.duration / _MIN_PER_VIDEO), video.duration / limit)
        if gap > 2:  # Seeking is then quicker than decoding every frame.
            for time in video.start + gap * np.arange(limit):
                if frame := next(video.frames_from(time), None):
                    yield frame
            return
        due = -np.inf
        for frame in video.frames():
            if (frame.time or 0) >= due:
                due = (frame.time or 0) + gap - 1e-3
                yield frame


def _take_of(image: np.ndarray) -> int:
    """A hash of the first picture. Copies of a file thus share a take, and cross-validation keeps them together."""
    return int.from_bytes(hashlib.sha256(image[::4, ::4].tobytes()).digest()[:7])


def gather(
    pipeline: FacePipeline,
    inputs: Sequence[str],
    present: bool,
    progress: Callable[[float], None] = lambda _: None,
    limit: int = MAX_EXAMPLES,
) -> Gathered:
    """The examples in photos, folders and videos. A file that cannot be read is skipped, with a note."""
    sources = sources_in(inputs)
    chosen = evenly_spaced(sources, limit)
    notes = [f"There is room for only {limit} of the {len(sources)} files."] if len(chosen) < len(sources) else []
    examples: list[Example] = []
    faceless = []
    for done, source in enumerate(chosen):
        before = len(examples)
        take = None
        try:
            for frame in _frames(Path(source), min(_MAX_PER_VIDEO, limit // len(chosen))):
                progress(done / len(chosen))
                take = take or _take_of(frame.image)
                if detected := largest_face(pipeline, frame.image):
                    examples.append(Example.of(detected, present, take, from_file=True))
        except (SplitFaceError, OSError) as error:
            notes.append(f"{describe(error)}.")
        else:
            if len(examples) == before:
                faceless.append(os.path.basename(source))
    if faceless:
        more = f" and {len(faceless) - 3} more" if len(faceless) > 3 else ""
        notes.append(f"No face was found in {', '.join(faceless[:3])}{more}.")
    return Gathered(evenly_spaced(examples, limit), notes)
