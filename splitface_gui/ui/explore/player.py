"""What is open: its feed, its newest frame, and the files around it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from splitface_gui.sources.feeds import Feed, VideoFeed, open_feed
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import Camera, located
from splitface_gui.sources.newest import Newest
from splitface_gui.ui.job import Job
from splitface_gui.workspace.opening import Opened, open_sources


class Player(QObject):
    """A source that fails to open leaves the last good one as it was."""

    opened = Signal(object, bool)  # an Opened, and whether it is a step among the same files
    frame_changed = Signal()  # also when it starts or stops playing
    troubled = Signal(str)
    recovered = Signal(str)  # from this trouble
    _arrived = Signal(object)
    _failed = Signal(object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.feed: Feed | None = None
        self.frame: Frame | None = None
        self.source = 0  # counts up with each feed
        self.files: list[Path] = []
        self.place = 0
        self.opening = Job(self)
        self._frames: Newest[Frame] = Newest()
        self._closing: list[Feed] = []
        self._trouble = ""
        self.opening.succeeded.connect(self._show)
        self.opening.failed.connect(self.troubled)
        self._arrived.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self._failed.connect(self._report, Qt.ConnectionType.QueuedConnection)

    @property
    def playing(self) -> bool:
        return bool(self.feed and self.feed.playing)

    def open(self, sources: Sequence[str] | Camera) -> None:
        held = self.feed.camera if self.feed else None
        if isinstance(sources, Camera) and held and sources == (located(held) if held.model else held):
            self.play(True)  # opened again, it would be busy
        else:
            self.opening.start(lambda _: open_sources(sources))

    def step(self, forwards: bool) -> None:
        """Go to the next or the previous file or, if there is only one, frame."""
        if not self.files:
            self.step_frame(forwards)
            return
        self.place = (self.place + (1 if forwards else -1)) % len(self.files)
        files = self.files
        name = str(files[self.place])
        self.opening.start(lambda _: Opened(open_feed(name), files))

    def step_frame(self, forwards: bool) -> None:
        if isinstance(self.feed, VideoFeed):
            self.feed.step(forwards)
            self.frame_changed.emit()

    def play(self, playing: bool) -> None:
        if self.feed and playing != self.playing:
            self.feed.play(playing)
            self.frame_changed.emit()

    def release_camera(self) -> None:
        """Close the camera, and keep its last frame on show as a photo."""
        if (feed := self.feed) and feed.camera and self.frame:
            self._show(Opened(Feed(feed.title, Frame(self.frame.image)), self.files))
            feed.join(1)

    def shut_down(self) -> None:
        self._retire()
        self._frames.close()
        self.opening.shut_down()
        for feed in self._closing:
            feed.join()

    def _retire(self) -> None:
        if self.feed:
            self.feed.close()
            self._closing = [feed for feed in (*self._closing, self.feed) if not feed.join(0)]

    def _show(self, opened: Opened) -> None:
        stepped = opened.files is self.files
        if feed := opened.feed:
            self._retire()
            frames: Newest[Frame] = Newest()
            self.feed = feed
            self.frame = feed.first
            self._frames = frames
            self.files = opened.files
            self.source += 1
            self.place = self.files.index(feed.path) if feed.path in self.files else 0

            def arrive(frame: Frame) -> None:
                if frames.put(frame):
                    self._arrived.emit(frames)

            feed.start(arrive, lambda trouble: self._failed.emit(frames, trouble))
        self.opened.emit(opened, stepped)
        self.frame_changed.emit()

    def _take(self, frames: Newest[Frame]) -> None:
        if frames is self._frames and (frame := frames.take()):
            if self.feed and not self.playing and not isinstance(self.feed, VideoFeed):
                return  # it was on its way when the picture was frozen
            self.frame = frame
            if self._trouble:
                self.recovered.emit(self._trouble)
                self._trouble = ""
            self.frame_changed.emit()

    def _report(self, frames: Newest[Frame], trouble: str) -> None:
        if frames is self._frames:
            self._trouble = trouble
            self.troubled.emit(trouble)
            self.frame_changed.emit()
