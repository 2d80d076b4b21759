"""Recording what Explore shows to an MP4 file, by the clock on the wall."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from splitface_gui.sources.newest import Newest
from splitface_gui.ui.job import Job
from splitface_gui.ui.pictures import to_array

Drawing = Callable[[], QImage]


class Recorder(QObject):
    """Drawing and encoding happen in a thread, which skips pictures when it falls behind."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self._pictures: Newest[tuple[Drawing, float]] = Newest()
        self._stopping = threading.Event()

    def start(self, path: Path) -> None:
        self._pictures = pictures = Newest[tuple[Drawing, float]]()
        self._stopping = stopping = threading.Event()

        def record(_progress: object) -> Path:
            from splitface_gui.export.video import FRAGMENT_SECONDS, RecordingWriter

            with RecordingWriter(path) as video:
                image = None
                written = 0.0
                while (item := pictures.take(0.05)) or not stopping.is_set():
                    if item:
                        image = to_array(item[0]())
                        written = item[1]
                        video.write(image, written)
                    elif image is not None and time.perf_counter() - written > FRAGMENT_SECONDS / 2:
                        written = time.perf_counter()
                        video.write(image, written)  # only further pictures push a fragment to the disk
                if image is not None:  # the last picture lasts until the end
                    video.write(image, time.perf_counter())
            return path

        self.job.start(record)

    def add(self, drawing: Drawing) -> None:
        if not self._stopping.is_set():
            self._pictures.put((drawing, time.perf_counter()))

    def stop(self) -> None:
        self._stopping.set()

    def shut_down(self) -> None:
        """What was recorded is kept."""
        self.stop()
        self.job.shut_down()
