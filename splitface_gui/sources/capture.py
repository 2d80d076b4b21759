"""A camera's frames, for as long as they come."""

import itertools
import logging
import sys
import threading
import time
from collections.abc import Iterator

import cv2

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import BACK_END, Camera, located

log = logging.getLogger(__name__)
_ANSWER_SECONDS = 300
_NOT_YET_ASKED = 0  # these two are AVAuthorizationStatus
_ALLOWED = 3
_WHERE_TO_ALLOW = {
    "darwin": "Allow the program that started it, such as Terminal, in System Settings > Privacy & Security > Camera",
    "win32": "Desktop apps are allowed in Settings > Privacy & security > Camera",
}


def await_permission() -> None:
    """macOS asks the user once, and OpenCV would fail while the question is open. Not for the window's thread."""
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
    listed = located(camera)
    if camera.model and not listed:  # its index may be another camera's by now
        raise SplitFaceError(f"{camera.name} is not connected")
    capture = cv2.VideoCapture((listed or camera).index, BACK_END)
    try:
        if not capture.isOpened():
            busy = f"is in use by another program, or SplitFace may not use it. {_WHERE_TO_ALLOW.get(sys.platform, '')}"
            raise SplitFaceError(f"{camera.name} {busy.rstrip('. ') if listed else 'is not connected'}")
        start = time.monotonic()
        for index in itertools.count():
            delivered, image = capture.read()
            if not delivered:
                raise SplitFaceError(f"{camera.name} sends no pictures; it may be unplugged or in use")
            yield Frame(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), index, time.monotonic() - start)
    finally:
        capture.release()
