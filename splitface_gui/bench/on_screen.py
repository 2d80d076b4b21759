"""The measurements of `splitface bench` that drive the real window. Times run until the screen has been painted."""

import itertools
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from splitface_gui.bench.figures import Figures, peak_megabytes, percentiles
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import cache_folder
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.workspace.requests import Response, Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.zoo.models import RIVAL, open_model
from splitface_gui.zoo.taught import SUFFIX, write_taught


class _Watched(QObject):
    """A window at 1280×720 with the default settings."""

    shown = Signal(object)  # a response, once it is on screen

    def __init__(self, setup: Setup, source: str) -> None:
        application()
        super().__init__()
        self.window, self.first_paint = MainWindow(Settings(), setup, DEFAULT_COMMITTEE), 0.0
        self.session = self.window.session
        self.player = self.window.explore.player
        self.frames: set[int] = set()  # the indices of those that were painted
        self._last: Response | None = None
        self.window.resize(1280, 720)
        self.window.explore.canvas.installEventFilter(self)
        self.window.show()
        self.player.open([source])
        self.until(lambda response: True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            response = self.session.response
            self.frames |= {self.session.frame.index} if self.session.frame else set()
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


def _with_taught(setup: Setup) -> Setup:
    """The setup with one taught attribute, which tells the two samples apart and is kept in the cache."""
    model = open_model(setup.model)
    path = cache_folder() / "bench" / f"{model.sha256[:16]}{SUFFIX}"
    if not path.is_file():
        from splitface_gui.teaching.gathering import gather
        from splitface_gui.teaching.teach import fit_head

        sides = ((MOVING_SAMPLE, True, 1), (STILL_SAMPLE, False, 6))
        pipeline = setup.pipeline()
        examples = [
            each
            for file, present, times in sides
            for each in gather(pipeline, [str(file)] * times, present, limit=6).examples
        ]
        head = fit_head("Sample", examples, model, lambda _: None)
        write_taught(path, head.record, head.arrays())
    return replace(setup, taught=(str(path),))


def prepare(setup: Setup, _seconds: float) -> Figures:
    """Builds what only a first run has to, so that the other parts need not."""
    for each in (_with_taught(setup), replace(setup, model=RIVAL)):
        each.classifier()
    return {}


def launch(setup: Setup, _seconds: float) -> Figures:
    """The wall-clock times of the first paint and the first reading. The caller subtracts the time of the launch."""
    watched, read = _Watched(_with_taught(setup), str(SMILING_SAMPLE)), time.time()
    watched.end()
    return {"window_s": watched.first_paint, "first_reading_s": read}


def _sample_frames() -> Iterator[np.ndarray]:
    return (frame.image for frame in file_frames(MOVING_SAMPLE))


def stream(setup: Setup, seconds: float) -> Figures:
    """A 640×480 MJPEG stream at 30 frames a second, with the split live and a taught attribute."""
    return _streamed(_with_taught(setup), seconds, _sample_frames())


def one_core(setup: Setup, seconds: float) -> Figures:
    """The same stream in the window as it opens, with the whole process held to one core."""
    import psutil

    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        return {"skipped": "this system cannot hold a process to one core"}
    core = process.cpu_affinity()[:1]
    # On Linux each thread has its own cores, and the libraries have started some.
    for thread in process.threads() if sys.platform == "linux" else ():
        psutil.Process(thread.id).cpu_affinity(core)
    process.cpu_affinity(core)
    return _streamed(setup, seconds, _sample_frames())


def crowd(setup: Setup, seconds: float) -> Figures:
    """The same stream with four faces."""
    halved = (cv2.resize(image, (320, 240), interpolation=cv2.INTER_AREA) for image in _sample_frames())
    return _streamed(setup, seconds, (np.tile(image, (2, 2, 1)) for image in halved))


def stand(setup: Setup, seconds: float) -> Figures:
    """Present, while two visitors take turns with a few empty seconds between them."""
    other = cv2.resize(read_photo(STILL_SAMPLE)[:384], (640, 480))
    swaying = (np.roll(other, round(30 * math.sin(step / 15)), axis=1) for step in range(150))
    nobody = [np.full_like(other, 110)] * 90
    return _streamed(setup, seconds, itertools.chain(_sample_frames(), nobody, swaying, nobody), presenting=True)


def _streamed(setup: Setup, seconds: float, pictures: Iterable[np.ndarray], presenting: bool = False) -> Figures:
    """Show the pictures as a stream in the window. Latency counts from when the server sends a frame."""
    # Not at the top: `launch` must not time libraries that the window never loads.
    import psutil

    from splitface_gui.sources.loopback import LoopbackStream

    process, latencies, memory = psutil.Process(), list[float](), list[float]()
    with LoopbackStream(pictures) as server:
        watched, warm = _Watched(setup, server.url), time.perf_counter() + 3
        watched.window.present(presenting)
        watched.until(lambda _: time.perf_counter() > warm)
        start = time.perf_counter()
        watched.frames.clear()
        hurried, moments = list[bool](), list[float]()

        def note(response: Response) -> bool:
            now = time.perf_counter()
            moments.append(now - start)
            hurried.append(response.in_turns)
            latencies.append(now - server.sent[response.request.frame.index])
            if len(latencies) % 15 == 1:
                memory.append(process.memory_info().rss / 1e6)
            return now - start > seconds

        watched.until(note, seconds + 30)
        elapsed = time.perf_counter() - start
        faces = len(watched.session.placements)
        watched.end()
    per_quarter = np.histogram(moments, 4, (0, elapsed))[0].tolist()
    quarter = max(1, len(memory) // 4)
    return {
        "seconds": seconds,
        "readings_per_s": round(len(latencies) / elapsed, 1),
        "pictures_per_s": round(len(watched.frames) / elapsed, 1),
        "first_quarter_per_s": round(per_quarter[0] / (elapsed / 4), 1),
        "last_quarter_per_s": round(per_quarter[-1] / (elapsed / 4), 1),
        "faces": faces,
        "share_in_turns": round(float(np.mean(hurried)), 2),
        "frame_to_screen": percentiles(latencies),
        "peak_mb": peak_megabytes(),
        "first_quarter_mb": round(np.median(memory[:quarter])),
        "last_quarter_mb": round(np.median(memory[-quarter:])),
    }


def stroke(setup: Setup, _seconds: float) -> Figures:
    """The time from each movement of the brush over a 12-megapixel photo to the tiles and rows that answer it."""
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder) / "large.jpg"
        Image.fromarray(cv2.resize(read_photo(SMILING_SAMPLE)[:384], (4000, 3000))).save(photo, quality=90)
        watched = _Watched(setup, str(photo))
    canvas, times, random = watched.window.explore.canvas, [], np.random.default_rng(0)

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
    return {"stroke_to_bars": percentiles(times), "peak_mb": peak_megabytes()}
