"""Starting and ending the window."""

import gc
import logging
import os
import signal
import sys
import threading
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from splitface_gui.cores import limit_opencv
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.sources.live import Camera
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import load_settings

log = logging.getLogger(__name__)


def application() -> QApplication:
    # OpenCV points Qt at its own plug-ins, which are for another version of Qt.
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise SplitFaceError("there is no display to open the window on; `splitface predict` needs none")
    if not isinstance(running := QApplication.instance(), QApplication):
        running = QApplication(["splitface"])
        gc.freeze()  # the libraries' objects live for good, and each sweep through them would drop a frame
    sys.setswitchinterval(0.001)  # or the worker would wait 5 ms for the interpreter after each of its many calls
    limit_opencv()
    running.setApplicationName("SplitFace")
    running.setStyle("Fusion")
    return running


def _show_error(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
    log.error("Something went wrong: %s", describe(error), exc_info=error)


def run_window(source: str | None, camera: int | None, setup: Setup, committee: str, presenting: bool) -> int:
    running = application()
    window = MainWindow(load_settings(), setup, committee)
    window.show()
    if camera is not None:
        window.explore.player.open(Camera(camera, f"Camera {camera}"))
    elif source:
        window.explore.player.open([source])
    elif presenting:
        pass  # the stand plays its demonstration
    elif window.session.settings.lesson_done:
        window.explore.player.open([str(SMILING_SAMPLE)])
    else:
        window.explore.start_lesson()
    window.present(presenting)

    sys.excepthook = _show_error
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.end))
    # Python sees a signal only while its own code runs.
    heartbeat = QTimer(window, interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    status = running.exec()
    if any(thread.name in ("analysis", "job", "capture") for thread in threading.enumerate()):
        os._exit(status)  # one is deep in a download or a driver, and would crash the interpreter's shutdown
    return status
