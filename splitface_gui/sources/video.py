"""Video files, as a player shows them and with their own timestamps."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import av

from splitface_gui.errors import OUT_OF_MEMORY, SplitFaceError
from splitface_gui.sources.decoding import decode, displayed_width, threads_for, to_rgb
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.photo import check_pixels
from splitface_gui.sources.truncation import is_cut_short

# FFmpeg also makes "video" of text files and playlists, and of pictures that Pillow has refused.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,flv,ogg,gif"
_Timed = tuple[float, av.VideoFrame]


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._open()
        self._damaged = 0  # the number of frames that could not be decoded
        self._time_base = float(self._stream.time_base or 1)
        self.rate = float(self._stream.average_rate or self._stream.guessed_rate or 25)
        self.start = (self._stream.start_time or 0) * self._time_base
        self.duration = (self._container.duration or 0) / av.time_base

    def _open(self) -> None:
        path = self.path
        try:
            self._container = av.open(
                f"file:{path}", container_options={"format_whitelist": _CONTAINERS}, metadata_errors="replace"
            )
        except av.FFmpegError as error:
            raise self._failure("not a picture or video in any known format") from error
        try:
            if not self._container.streams.video:
                raise self._failure("the file has no video in it")
            self._stream = self._container.streams.video[0]
            if self._stream.codec_context is None:
                raise self._failure("the video is in a codec that cannot be read")
            check_pixels(path, displayed_width(self._stream.width, self._stream), self._stream.height)
            self._stream.thread_count = threads_for(self._stream)
        except SplitFaceError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def _failure(self, cause: str) -> SplitFaceError:
        """Make an error with this cause, unless the file is cut short, which is then the real cause."""
        return SplitFaceError(f"{self.path}: {'the video is cut short' if is_cut_short(self.path) else cause}")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except MemoryError as error:
            raise SplitFaceError(f"{self.path}: {OUT_OF_MEMORY}") from error
        except av.FFmpegError as error:
            raise self._failure(f"the video is damaged ({error.strerror})") from error

    def _count_damage(self, _error: av.FFmpegError) -> None:
        self._damaged += 1

    def _timed_frames(self) -> Iterator[_Timed]:
        time = self.start - 1 / self.rate
        with self._decoding():
            for frame in decode(self._container.demux(self._stream), self._stream, self._count_damage):
                time = time + 1 / self.rate if frame.time is None else frame.time
                yield time, frame

    def frames(self) -> Iterator[Frame]:
        """Yield every readable frame of a newly opened video. If any was damaged, raise after the last."""
        time = None
        for index, (time, frame) in enumerate(self._timed_frames()):
            yield Frame(to_rgb(frame, self._stream), index, time)
        if time is None:
            raise self._failure("the video has no frames that can be read")
        if is_cut_short(self.path):
            raise SplitFaceError(f"{self.path}: the video is cut short after {time - self.start:.1f} s")
        if self._damaged:
            raise SplitFaceError(f"{self.path}: the video is damaged; {self._damaged} of its frames could not be read")

    def frames_from(self, time: float) -> Iterator[Frame]:
        """Yield frames from the one that is on show at `time`. Their indices are estimates."""
        coming = self._seek_before(time)
        showing = list(itertools.islice(coming, 1))
        for following in coming:
            if following[0] > time:
                showing.append(following)
                break
            showing = [following]
        for moment, frame in itertools.chain(showing, coming):
            yield Frame(to_rgb(frame, self._stream), round((moment - self.start) * self.rate), moment)

    def _seek_before(self, time: float) -> Iterator[_Timed]:
        """Seek to a key frame at or before `time`, and return the frames from there.

        MPEG files have no index, so a seek may land too late. It is then retried from further back.
        """
        time = min(time, self.start + self.duration) if self.duration else time
        margin = 0.0
        while time - margin > self.start:
            with self._decoding():
                self._container.seek(int((time - margin) / self._time_base), stream=self._stream)
            coming = self._timed_frames()
            first = next((timed for timed in coming if timed[1].key_frame or timed[0] > time), None)
            if first and first[0] <= time and first[1].pts is not None:
                return itertools.chain([first], coming)
            margin = 2 * margin or 0.5
        self.close()  # in MPEG files, even a seek to the start can miss the first frame
        self._open()
        return self._timed_frames()
