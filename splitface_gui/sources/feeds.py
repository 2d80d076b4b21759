"""Sources that run by themselves, for the window. Making one blocks until it has its first frame."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.sources.files import is_video
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import STALL_SECONDS, Camera, camera_frames, is_url, stream_frames, without_password
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.video import Video

OnFrame = Callable[[Frame], None]
OnTrouble = Callable[[str], None]
_RETRY_SECONDS = 0.5


class Feed:
    """A photo: one frame, and nothing to run."""

    def __init__(self, title: str, first: Frame, path: Path | None = None, camera: Camera | None = None) -> None:
        self.title, self.first, self.path, self.camera = title, first, path, camera
        self.playing = False
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        """Both are called from the feed's own thread."""
        self._thread = threading.Thread(target=self._run, args=(on_frame, on_trouble), name="capture", daemon=True)
        self._thread.start()

    def play(self, playing: bool) -> None:
        pass

    def close(self) -> None:
        """Returns at once; `join` waits for the thread."""
        self._closed.set()

    def join(self, timeout: float = STALL_SECONDS + 1) -> bool:
        """Whether the thread has ended."""
        if self._thread:
            self._thread.join(timeout)
        return not (self._thread and self._thread.is_alive())

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        pass


class LiveFeed(Feed):
    """A camera or a stream. It is read even while frozen, so that no old frames pile up, and reconnects if it fails."""

    def __init__(self, title: str, connect: Callable[[], Iterator[Frame]], camera: Camera | None = None) -> None:
        self._connect, self._frames = connect, connect()
        if (first := next(self._frames, None)) is None:
            raise SplitFaceError(f"{title}: no picture arrived")
        super().__init__(title, first, camera=camera)
        self.playing = True

    def play(self, playing: bool) -> None:
        self.playing = playing

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        frames, self._frames = self._frames, iter(())  # this thread alone holds the camera, and frees it by ending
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


class VideoFeed(Feed):
    """A video file that plays at its own speed, over and over."""

    def __init__(self, path: Path, time: float | None = None) -> None:
        self._video = Video(path)
        self.start_time, self.duration = self._video.start, self._video.duration
        self._frames = self._video.frames() if time is None else self._video.frames_from(time)
        if (first := next(self._frames, None)) is None:
            raise SplitFaceError(f"{path}: the video has no frame at {time} s")
        super().__init__(path.name, first, path)
        self.playing = time is None
        self._orders: queue.SimpleQueue[float | None] = queue.SimpleQueue()  # a time to show, or just "look again"
        self._shown = first.time or 0.0

    def play(self, playing: bool) -> None:
        self.playing = playing
        self._orders.put(None)

    def seek(self, time: float) -> None:
        self._orders.put(time)

    def step(self, forwards: bool) -> None:
        self.playing = False
        self._orders.put(float("inf") if forwards else -float("inf"))

    def close(self) -> None:
        super().close()
        self._orders.put(None)

    def _run(self, on_frame: OnFrame, on_trouble: OnTrouble) -> None:
        with self._video:
            while not self._closed.is_set():
                try:
                    self._play(on_frame)
                except Exception as error:
                    self.playing, self._frames = False, iter(())
                    on_trouble(describe(error))

    def _play(self, on_frame: OnFrame) -> None:
        coming, due = None, time.monotonic()
        while not self._closed.is_set():
            coming = coming or next(self._frames, None)
            gap = (coming.time or 0) - self._shown if coming else 1 / self._video.rate
            try:
                order = self._orders.get(timeout=max(0, due + gap - time.monotonic()) if self.playing else None)
                due = time.monotonic()
            except queue.Empty:  # a machine that falls behind plays slower; it does not rush to catch up
                order, due = float("inf") if coming else self.start_time, max(due + gap, time.monotonic() - 0.1)
            if order is None or (abs(order) != float("inf") and not self._orders.empty()):
                continue
            if order != float("inf"):
                self._frames = self._video.frames_from(self._shown - 1e-4 if order == -float("inf") else order)
                coming = next(self._frames, None)
            if coming:
                self._shown = coming.time or 0.0
                on_frame(coming)
                coming = None


def open_feed(source: str | Camera, time: float | None = None) -> Feed:
    """A camera, a URL or a file. With a `time`, a video opens paused there."""
    if isinstance(source, Camera):
        return LiveFeed(source.name, lambda: camera_frames(source), source)
    if is_url(source):
        return LiveFeed(without_password(source), lambda: stream_frames(source, paced=True))
    path = Path(source)
    return VideoFeed(path, time) if is_video(path) else Feed(path.name, Frame(read_photo(path)), path)
