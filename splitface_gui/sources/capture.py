"""Reading frames from a camera."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import cv2

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import BACK_END, Camera, located

log = logging.getLogger(__name__)
_ANSWER_SECONDS = 300
_START_SECONDS = 5.0  # reads may fail for this long while a camera starts
_NOT_YET_ASKED, _ALLOWED = 0, 3  # values of macOS's AVAuthorizationStatus
_WHERE_TO_ALLOW = {
    "darwin": "Allow the program that started it, such as Terminal, in System Settings > Privacy & Security > Camera",
    "win32": "Desktop apps are allowed in Settings > Privacy & security > Camera",
}


def await_permission() -> None:
    """Block until the user has answered macOS's question about the camera, since OpenCV fails while it is open."""
    if sys.platform == "darwin":
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

        if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) == _NOT_YET_ASKED:
            log.info("macOS is asking whether SplitFace may use the camera.")
            answered = threading.Event()
            AVCaptureDevice.requestAccessForMediaType_completionHandler_(AVMediaTypeVideo, lambda _: answered.set())
            answered.wait(_ANSWER_SECONDS)
        if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) != _ALLOWED:
            raise SplitFaceError(f"SplitFace may not use the camera. {_WHERE_TO_ALLOW['darwin']}")


def camera_frames(camera: Camera) -> Iterator[Frame]:
    """Yield frames until the camera fails. Any thread may ask for the next one."""
    listed = located(camera)
    if camera.model and not listed:  # its index may be another camera's by now
        raise SplitFaceError(f"{camera.name} is not connected")
    # DirectShow needs a camera to be opened, read and released on one thread.
    with ThreadPoolExecutor(1, "camera") as thread:
        capture = thread.submit(cv2.VideoCapture, (listed or camera).index, BACK_END).result()
        try:
            if not thread.submit(capture.isOpened).result():
                advice = _WHERE_TO_ALLOW.get(sys.platform, "")
                busy = f"is in use by another program, or SplitFace may not use it. {advice}".rstrip(". ")
                raise SplitFaceError(f"{camera.name} {busy if listed else 'is not connected'}")
            start = time.monotonic()
            index = 0
            while True:
                delivered, image = thread.submit(capture.read).result()
                if delivered:
                    yield Frame(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), index, time.monotonic() - start)
                    index += 1
                elif index == 0 and time.monotonic() - start < _START_SECONDS:
                    time.sleep(0.05)
                else:
                    raise SplitFaceError(f"{camera.name} sends no pictures; it may be unplugged or in use")
        finally:
            with suppress(RuntimeError):  # Python is exiting, which frees the camera anyway
                thread.submit(capture.release)
