"""Cameras and streams, as frames for as long as they come."""

import itertools
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import av
import cv2

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.video import upright

STALL_SECONDS = 3.0
_BACK_END = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


@dataclass(frozen=True)
class Camera:
    index: int
    name: str = field(compare=False)


def cameras() -> list[Camera]:
    """Listed without opening any."""
    from cv2_enumerate_cameras import enumerate_cameras

    return [Camera(found.index, found.name) for found in enumerate_cameras(_BACK_END)]


def ask_permission(camera: Camera) -> None:
    """macOS shows its question only when the main thread opens a camera, so call this from there first."""
    if sys.platform == "darwin":
        cv2.VideoCapture(camera.index, _BACK_END).release()


def camera_frames(camera: Camera) -> Iterator[Frame]:
    capture = cv2.VideoCapture(camera.index, _BACK_END)
    try:
        if not capture.isOpened():
            listed = any(camera.index == other.index for other in cameras())
            cause = "is in use by another program, or SplitFace may not use it" if listed else "is not connected"
            raise SplitFaceError(f"{camera.name} {cause}")
        start = time.monotonic()
        for index in itertools.count():
            delivered, image = capture.read()
            if not delivered:
                raise SplitFaceError(f"{camera.name} sends no pictures; it may be unplugged or in use")
            yield Frame(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), index, time.monotonic() - start)
    finally:
        capture.release()


def is_url(text: str) -> bool:
    return re.match(r"(https?|rtsps?|rtmps?|udp|tcp|srt)://", text, re.IGNORECASE) is not None


def without_password(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url)


def stream_frames(url: str, paced: bool = False) -> Iterator[Frame]:
    """Live frames are timed on arrival. A recording keeps its own timestamps and, if `paced`, its speed."""
    try:
        # By default FFmpeg studies a stream for seconds, and the picture would start that late.
        with av.open(
            url, timeout=STALL_SECONDS, container_options={"analyzeduration": "100000", "fpsprobesize": "0"}
        ) as stream:
            if not stream.streams.video:
                raise SplitFaceError(f"{without_password(url)}: the stream has no video in it")
            start = time.monotonic()
            for index, frame in enumerate(stream.decode(video=0)):
                elapsed = time.monotonic() - start
                moment = frame.time if stream.duration and frame.time is not None else elapsed
                if paced:
                    time.sleep(min(max(moment - elapsed, 0), 0.2))
                yield Frame(upright(frame), index, moment)
    except av.FFmpegError as error:
        cause = "the stream has stalled" if isinstance(error, av.error.ExitError | TimeoutError) else error.strerror
        raise SplitFaceError(f"{without_password(url)}: {cause}") from error
