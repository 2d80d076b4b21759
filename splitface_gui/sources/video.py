"""Video files, upright and with their own timestamps."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import av
import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.photo import check_pixels

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".wmv", ".mts", ".3gp"})
# FFmpeg also makes "video" of text files and playlists, and of pictures that Pillow has refused.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,flv,ogg,gif"


def upright(frame: av.VideoFrame) -> np.ndarray:
    """Phones store video sideways, with a note of how to turn it."""
    return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90)))


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._container = av.open(
                f"file:{path}", container_options={"format_whitelist": _CONTAINERS}, metadata_errors="replace"
            )
        except av.FFmpegError as error:
            raise SplitFaceError(f"{path}: not a picture or video in any known format, or cut short") from error
        try:
            if not self._container.streams.video:
                raise SplitFaceError(f"{path}: the file has no video in it")
            self._stream = self._container.streams.video[0]
            check_pixels(path, self._stream.width, self._stream.height)
        except SplitFaceError:
            self.close()
            raise
        self._time_base = float(self._stream.time_base or 1)
        self.rate = float(self._stream.average_rate or self._stream.guessed_rate or 25)
        self.start = (self._stream.start_time or 0) * self._time_base
        self.duration = (self._container.duration or 0) / av.time_base

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise SplitFaceError(f"{self.path}: the video is damaged or cut short ({error.strerror})") from error

    def _decoded(self) -> Iterator[tuple[float, av.VideoFrame]]:
        time = self.start - 1 / self.rate
        with self._decoding():
            for frame in self._container.decode(self._stream):
                time = time + 1 / self.rate if frame.time is None else frame.time
                yield time, frame

    def frames(self) -> Iterator[Frame]:
        """Every frame of a newly opened video."""
        count, time = 0, self.start
        for count, (time, frame) in enumerate(self._decoded(), 1):
            yield Frame(upright(frame), count - 1, time)
        if count == 0:
            raise SplitFaceError(f"{self.path}: the video has no frames that can be read")
        # Cut between two frames, a file decodes without complaint; only its stated length shows the loss.
        entries, size = self._stream.index_entries, self.path.stat().st_size
        if len(entries) and (last := entries[len(entries) - 1]).pos + last.size > size:
            raise SplitFaceError(f"{self.path}: the video is cut short after {time:.1f} s of {self.duration:.1f}")

    def frames_from(self, time: float) -> Iterator[Frame]:
        """From the frame that is on show at `time`. Their indices are estimates."""
        with self._decoding():
            self._container.seek(int(max(time, self.start) / self._time_base), stream=self._stream)
        showing = None
        decoded = self._decoded()
        for following in decoded:
            if showing is not None and following[0] > time:
                yield self._frame(*showing)
                showing = following
                break
            showing = following
        if showing is not None:
            yield self._frame(*showing)
        for following in decoded:
            yield self._frame(*following)

    def _frame(self, time: float, frame: av.VideoFrame) -> Frame:
        return Frame(upright(frame), round((time - self.start) * self.rate), time)
