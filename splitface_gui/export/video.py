"""Pictures to an MP4 file, each at its own time."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import numpy as np

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError

_TICK = Fraction(1, 90_000)


class VideoWriter:
    """H.264, at the size of the first picture. The file appears only when the block ends well."""

    def __init__(self, path: Path, quality: int = 20) -> None:
        self._path, self._quality = path, quality
        self._stream: av.VideoStream | None = None
        self._start, self._ticks = 0.0, -1

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            file = stack.enter_context(stack.enter_context(replacing(self._path)).open("wb"))
            self._container = stack.enter_context(av.open(file, "w", format="mp4"))
            stack.push(self._flush)
            self._stack = stack.pop_all()
        return self

    def write(self, image: np.ndarray, time: float) -> None:
        if self._stream is None:
            # Without B-frames, packets leave in the order shown, and uneven times stay exact.
            options = {"crf": str(self._quality), "preset": "veryfast", "bf": "0"}
            self._stream, self._start = self._container.add_stream("libx264", 30, options), time
            self._stream.height, self._stream.width = (
                side + side % 2 for side in image.shape[:2]
            )  # H.264 needs even sides
            self._stream.pix_fmt, self._stream.time_base = "yuv420p", _TICK
            self._stream.codec_context.time_base = _TICK
        frame = av.VideoFrame.from_ndarray(image, "rgb24")
        self._ticks = max(round((time - self._start) / _TICK), self._ticks + 1)
        frame.pts, frame.time_base = self._ticks, _TICK
        self._container.mux(self._stream.encode(frame))

    def _flush(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            if self._stream is None:
                raise SplitFaceError(f"{self._path}: there were no frames to write")
            self._container.mux(self._stream.encode())

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.__exit__(kind, error, trace)
