"""The measurements of `splitface bench` that drive the real window. Times run until the screen has been painted."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import psutil
from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from splitface_gui.bench.pipeline import Figures, peak_megabytes, spread
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.workspace.lesson import WHO_VOTED
from splitface_gui.workspace.requests import Response, Setup
from splitface_gui.workspace.settings import Settings


class _Watched(QObject):
    """A window at 1280×720 with the default settings."""

    shown = Signal(object)  # a response, once its heatmap and bars are on screen

    def __init__(self, setup: Setup, source: str) -> None:
        application()
        super().__init__()
        self.window, self.first_paint = MainWindow(Settings(), setup, DEFAULT_COMMITTEE), 0.0
        self.session = self.window.session
        self.player = self.window.explore.player
        self._last: Response | None = None
        self.window.resize(1280, 720)
        self.window.explore.canvas.installEventFilter(self)
        self.window.show()
        self.player.open([source])
        self.until(lambda response: True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            response = self.session.response
            QTimer.singleShot(0, self, lambda: self._painted(response))  # by then Qt has flushed the window
        return False

    def _painted(self, response: Response | None) -> None:
        self.first_paint = self.first_paint or time.time()
        if response and response is not self._last:
            self._last = response
            self.shown.emit(response)

    def until(self, done: Callable[[Response], bool], seconds: float = 60) -> None:
        loop = QEventLoop()

        def check(response: Response) -> None:
            if done(response):
                loop.quit()

        self.shown.connect(check)
        QTimer.singleShot(round(1000 * seconds), loop, lambda: loop.exit(1))
        late = loop.exec()
        self.shown.disconnect(check)
        if late:
            raise SplitFaceError(f"the window gave no reading ({self.window.explore.notice.text.text()})")

    def end(self) -> None:
        self.window.explore.shut_down()  # closing would save these settings over the user's


def launch(setup: Setup, _seconds: float) -> Figures:
    """As moments by the wall clock, from which the caller takes the moment that it started this process."""
    watched, read = _Watched(setup, str(SMILING_SAMPLE)), time.time()
    watched.end()
    return {"window_s": watched.first_paint, "first_reading_s": read}


def stream(setup: Setup, seconds: float) -> Figures:
    """A 640×480 MJPEG stream at 30 frames a second, with the heatmap on. Latency counts from the server's sending."""
    process, latencies, memory = psutil.Process(), list[float](), list[float]()
    with LoopbackStream(frame.image for frame in file_frames(MOVING_SAMPLE)) as server:
        watched, warm = _Watched(setup, server.url), time.perf_counter() + 3
        watched.until(lambda _: time.perf_counter() > warm)
        start = time.perf_counter()

        def note(response: Response) -> bool:
            now = time.perf_counter()
            latencies.append(now - server.sent[response.request.frame.index])
            if len(latencies) % 15 == 1:
                memory.append(process.memory_info().rss / 1e6)
            return now - start > seconds

        watched.until(note, seconds + 30)
        rate = len(latencies) / (time.perf_counter() - start)
        watched.end()
    quarter = max(1, len(memory) // 4)
    return {
        "seconds": seconds,
        "readings_per_s": round(rate, 1),
        "frame_to_screen": spread(latencies),
        "peak_mb": peak_megabytes(),
        "first_quarter_mb": round(np.median(memory[:quarter])),
        "last_quarter_mb": round(np.median(memory[-quarter:])),
    }


def stroke(setup: Setup, _seconds: float) -> Figures:
    """From each movement of the brush over a 12-megapixel photo to the bars that answer it."""
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder) / "large.jpg"
        Image.fromarray(cv2.resize(read_photo(SMILING_SAMPLE)[:384], (4000, 3000))).save(photo, quality=90)
        watched = _Watched(setup, str(photo))
    canvas, times, random = watched.window.explore.canvas, [], np.random.default_rng(0)
    watched.window.explore.drawer.open(WHO_VOTED)

    def send(kind: QEvent.Type, point: np.ndarray) -> None:
        place, left = QPointF(*point), Qt.MouseButton.LeftButton
        QApplication.sendEvent(canvas, QMouseEvent(kind, place, place, left, left, Qt.KeyboardModifier.NoModifier))

    for number in range(12):
        point = np.array(canvas.rect().center().toTuple()) + random.normal(0, 50, 2)
        if number % 3 == 0:
            watched.session.workspace.undo()
        for step, place in enumerate(point + np.outer(range(15), random.normal(0, 5, 2))):
            start = time.perf_counter()
            send(QEvent.Type.MouseMove if step else QEvent.Type.MouseButtonPress, place)
            watched.until(lambda response: response.request.paint == watched.session.workspace.paint)
            times.append(time.perf_counter() - start)
        send(QEvent.Type.MouseButtonRelease, place)
    watched.end()
    return {"stroke_to_bars": spread(times), "peak_mb": peak_megabytes()}
