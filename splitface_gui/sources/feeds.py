"""Sources that deliver frames to the window from a thread. Making one blocks until its first frame arrives."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.passwords import without_password
from splitface_gui.sources.capture import await_permission, camera_frames
from splitface_gui.sources.files import is_video, open_video
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import STALL_SECONDS, Camera, is_url, located
from splitface_gui.sources.photo import read_photo

OnFrame = Callable[[Frame], None]
OnTrouble = Callable[[str], None]
_RETRY_SECONDS = 0.5


class Feed:
    """The base class, which on its own is a photo: it has a first frame and delivers no more."""

    def __init__(self, title: str, first: Frame, path: Path | None = None, camera: Camera | None = None) -> None:
        self.title = title
        self.first = first
        self.path = path
        self.camera = camera
        self.playing = False
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        """Start the feed's thread, which makes all calls to the two callbacks."""
        self._thread = threading.Thread(target=self._run, args=(on_frame, on_trouble), name="capture", daemon=True)
        self._thread.start()

    def play(self, playing: bool) -> None:
        pass

    def close(self) -> None:
        """Ask the thread to end, without waiting for it."""
        self._closed.set()

    def join(self, timeout: float = STALL_SECONDS + 1) -> bool:
        """Wait for the thread, and return whether it has ended."""
        if self._thread:
            self._thread.join(timeout)
        return not (self._thread and self._thread.is_alive())

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        pass


class LiveFeed(Feed):
    """A camera or a stream, which reconnects if it fails. It reads on while paused, so that no old frames pile up."""

    def __init__(self, title: str, connect: Callable[[], Iterator[Frame]], camera: Camera | None = None) -> None:
        self._connect = connect
        self._frames = connect()
        if (first := next(self._frames, None)) is None:
            raise SplitFaceError(f"{title}: no picture arrived")
        super().__init__(title, first, camera=camera)
        self.playing = True

    def play(self, playing: bool) -> None:
        self.playing = playing

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        frames = self._frames
        self._frames = iter(())  # with no other reference, the camera is released when this thread ends
        while True:
            try:
                for frame in frames:
                    if self._closed.is_set():
                        return
                    if self.playing:
                        on_frame(frame)
                cause = f"{self.title}: the stream has ended"
            except Exception as error:
                cause = describe(error)
            on_trouble(f"{cause}. Reconnecting…")
            if self._closed.wait(_RETRY_SECONDS):
                return
            frames = self._connect()


class _Step(Enum):
    FORWARDS = auto()
    BACK = auto()


class VideoFeed(Feed):
    """A video file that plays in a loop at its own speed."""

    def __init__(self, path: Path, time: float | None = None) -> None:
        self._video = open_video(path)
        self.start_time = self._video.start
        self.duration = self._video.duration
        self._frames = self._video.frames() if time is None else self._video.frames_from(time)
        if (first := next(self._frames, None)) is None:
            raise SplitFaceError(f"{path}: the video has no frame at {time} s")
        super().__init__(path.name, first, path)
        self.playing = time is None
        self._commands: deque[float | _Step] = deque()  # a number is a time to seek to
        self._changed = threading.Condition()
        self._shown_time = first.time or 0.0

    def play(self, playing: bool) -> None:
        with self._changed:
            self.playing = playing
            self._changed.notify()

    def seek(self, time: float) -> None:
        with self._changed:
            self._commands.clear()  # a seek makes earlier commands pointless
            self._commands.append(time)
            self._changed.notify()

    def step(self, forwards: bool) -> None:
        with self._changed:
            self.playing = False
            self._commands.append(_Step.FORWARDS if forwards else _Step.BACK)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            super().close()
            self._changed.notify()

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        with self._video:
            while not self._closed.is_set():
                try:
                    self._play(on_frame)
                except Exception as error:
                    self.playing = False
                    self._frames = iter(())
                    on_trouble(describe(error))
            self._frames = iter(())  # this frees the decoded pictures that the iterator holds

    def _play(self, on_frame: OnFrame) -> None:
        upcoming = None
        due = time.monotonic()
        while not self._closed.is_set():
            upcoming = upcoming or next(self._frames, None)
            gap = (upcoming.time or 0) - self._shown_time if upcoming else 1 / self._video.rate
            with self._changed:
                interrupted = bool(self._commands) or self._closed.is_set()
                if not interrupted:
                    interrupted = self._changed.wait(max(0, due + gap - time.monotonic()) if self.playing else None)
                command = self._commands.popleft() if self._commands else None
            # A machine that falls behind plays slower; it does not rush to catch up.
            due = time.monotonic() if interrupted else max(due + gap, time.monotonic() - 0.1)
            if command is None:
                if interrupted:
                    continue
                command = _Step.FORWARDS if upcoming else self.start_time
            if command is not _Step.FORWARDS:
                self._frames = self._video.frames_from(self._shown_time - 1e-4 if command is _Step.BACK else command)
                upcoming = next(self._frames, None)
            if upcoming:
                self._shown_time = upcoming.time or 0.0
                on_frame(upcoming)
                upcoming = None


def open_feed(source: str | Camera, time: float | None = None) -> Feed:
    """Open a camera, a URL or a file. Given a `time`, a video opens paused there."""
    if isinstance(source, Camera):
        await_permission()
        camera = located(source) or source
        return LiveFeed(camera.name, lambda: camera_frames(camera), camera)
    if is_url(source):
        from splitface_gui.sources.streams import stream_frames

        return LiveFeed(without_password(source), lambda: stream_frames(source, paced=True))
    path = Path(source)
    return VideoFeed(path, time) if is_video(path) else Feed(path.name, Frame(read_photo(path)), path)
