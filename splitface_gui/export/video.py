"""Writing pictures with their own timestamps to an MP4 file."""

from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError

FRAGMENT_SECONDS = 0.5
_TICK = Fraction(1, 90_000)
_BT709_MATRIX = 1  # FFmpeg's AVCOL_SPC_BT709


class _Encoder:
    """Encodes H.264 at the size of the first picture, with tags that make players keep the colours."""

    def __init__(self, file: BinaryIO, muxing: dict[str, str], coding: dict[str, str]) -> None:
        self._container = av.open(file, "w", format="mp4", container_options=muxing)
        # Without B-frames, packets leave in the order shown, and uneven times stay exact.
        self._stream = self._container.add_stream("libx264", 30, {"preset": "veryfast", "bf": "0", **coding})
        self._stream.pix_fmt = "yuv420p"
        self._stream.time_base = self._stream.codec_context.time_base = _TICK
        self._stream.colorspace = _BT709_MATRIX
        self._stream.color_range = ColorRange.MPEG
        self._stream.color_primaries = ColorPrimaries.BT709
        self._stream.color_trc = ColorTrc.IEC61966_2_1
        self._start: float | None = None
        self._ticks = -1

    def write(self, image: np.ndarray, time: float) -> None:
        stream = self._stream
        if self._start is None:
            self._start = time
            stream.height, stream.width = (side + side % 2 for side in image.shape[:2])  # H.264 needs even sides
        frame = av.VideoFrame.from_ndarray(image, "rgb24").reformat(
            stream.width, stream.height, "yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        self._ticks = max(round((time - self._start) / _TICK), self._ticks + 1)
        frame.pts = self._ticks
        frame.time_base = _TICK
        self._container.mux(stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
        self._container.close()

    def abandon(self) -> None:
        with suppress(OSError, av.FFmpegError):  # the failure that came first is the one to report
            self._container.close()


class VideoWriter:
    """A writer for exports. The file appears, and replaces an older one, only if the block raises nothing."""

    def __init__(self, path: Path, quality: int = 20) -> None:
        self._path = path
        self._coding = {"crf": str(quality)}
        self._stack = ExitStack()
        self._encoder: _Encoder | None = None

    def __enter__(self) -> Self:
        return self

    def _open(self) -> _Encoder:
        partial = self._stack.enter_context(replacing(self._path))
        return _Encoder(self._stack.enter_context(partial.open("wb")), {}, self._coding)

    def write(self, image: np.ndarray, time: float) -> None:
        if self._encoder is None:
            self._encoder = encoder = self._open()
            self._stack.callback(encoder.abandon)
            self._stack.push(lambda kind, *_: None if kind else encoder.finish())
        self._encoder.write(image, time)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.__exit__(kind, error, trace)
        if kind is None and self._encoder is None:
            raise SplitFaceError(f"{self._path}: there were no frames to write")


class RecordingWriter(VideoWriter):
    """A writer for live recordings. The file grows in place, so it plays up to its last fragment after a crash."""

    def _open(self) -> _Encoder:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._whole = 0  # the size in bytes after the last successful write
        self._stack.push(self._keep_whole_fragments)
        self._file = self._stack.enter_context(self._path.open("wb"))
        # A hybrid file is fragments while it grows, and an ordinary MP4, which every player can seek in, once closed.
        muxing = {"movflags": "hybrid_fragmented", "frag_duration": str(round(FRAGMENT_SECONDS * 1e6))}
        # The encoder must buffer no pictures, or they would be lost if the process is killed.
        return _Encoder(self._file, muxing | {"flush_packets": "1"}, self._coding | {"tune": "zerolatency"})

    def write(self, image: np.ndarray, time: float) -> None:
        super().write(image, time)
        self._file.flush()
        self._whole = self._file.tell()

    def _keep_whole_fragments(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, OSError) and self._path.is_file() and self._whole:
            with self._path.open("rb+") as file:
                file.truncate(self._whole)
            raise SplitFaceError(f"{self._path}: {error.strerror}. The recording is kept up to there.") from error
        if isinstance(error, OSError):
            error.filename = str(self._path)
