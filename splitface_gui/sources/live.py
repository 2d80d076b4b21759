"""Identifying cameras, and recognising the URLs of streams."""

import os
import re
import sys
from dataclasses import dataclass, field

import cv2

from splitface_gui.errors import SplitFaceError
from splitface_gui.passwords import without_password

STALL_SECONDS = 3.0
BACK_END = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_INFRARED = re.compile(r"\b(IR|infrared)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Camera:
    """A camera is identified by its model and socket, since indices change as cameras are plugged in and out."""

    index: int
    name: str = field(compare=False)
    model: str = field(default="", compare=False)  # empty if the user gave only an index
    socket: str = field(default="", compare=False)  # where it is plugged in
    has_twin: bool = field(default=False, compare=False)  # whether another camera has the same model


def cameras() -> list[Camera]:
    """List the cameras by index without opening any. Infrared ones, for signing in by face, come last."""
    from cv2_enumerate_cameras import enumerate_cameras

    devices = sorted(enumerate_cameras(BACK_END), key=lambda each: (bool(_INFRARED.search(each.name)), each.index))
    models = [f"{device.name} {device.vid} {device.pid}" for device in devices]
    return [
        Camera(device.index, device.name, model, _socket(device.path or ""), models.count(model) > 1)
        for device, model in zip(devices, models, strict=True)
    ]


def _socket(path: str) -> str:
    """Identify where a camera is plugged in. Linux's /dev/videoN only repeats the index, so sysfs is asked."""
    on_linux = path.startswith("/dev/")
    return os.path.realpath(f"/sys/class/video4linux/{os.path.basename(path)}/device") if on_linux else path


def located(camera: Camera) -> Camera | None:
    """Find this camera in the current list. It may be in another socket now, unless two of its model were seen."""
    if not camera.model:
        return next((other for other in cameras() if other.index == camera.index), None)
    alike = [other for other in cameras() if other.model == camera.model]
    if unmoved := [other for other in alike if other.socket == camera.socket]:
        return camera if camera in unmoved else unmoved[0]
    return alike[0] if len(alike) == 1 and not camera.has_twin else None


def is_url(text: str) -> bool:
    return re.match(r"(https?|rtsps?|rtmps?|udp|tcp|srt)://", text, re.IGNORECASE) is not None


def shown_name(source: str) -> str:
    """Return a file's name unchanged, and anything else without its password."""
    return source if os.path.lexists(source) else without_password(source)


def refuse_mistyped_url(source: str) -> None:
    """A mistyped URL would otherwise be reported as a missing file, with its password in the message."""
    if not is_url(source) and not os.path.lexists(source) and ("://" in source or without_password(source) != source):
        raise SplitFaceError(
            f"{without_password(source)}: not a stream's URL; it should start with http://, rtsp:// or the like"
        )
