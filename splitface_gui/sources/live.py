"""Naming a live source: a camera by what it is, and a stream by its URL."""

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
    """The index changes as cameras come and go. With no `model`, the index is all that is known."""

    index: int
    name: str = field(compare=False)
    model: str = field(default="", compare=False)
    socket: str = field(default="", compare=False)  # where it is plugged in
    has_twin: bool = field(default=False, compare=False)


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
    """Linux's /dev/videoN is only the index again."""
    on_linux = path.startswith("/dev/")
    return os.path.realpath(f"/sys/class/video4linux/{os.path.basename(path)}/device") if on_linux else path


def located(camera: Camera) -> Camera | None:
    """The same device as it is listed now. It may have moved to another socket, unless it could be its twin."""
    if not camera.model:
        return next((other for other in cameras() if other.index == camera.index), None)
    alike = [other for other in cameras() if other.model == camera.model]
    if unmoved := [other for other in alike if other.socket == camera.socket]:
        return camera if camera in unmoved else unmoved[0]
    return alike[0] if len(alike) == 1 and not camera.has_twin else None


def is_url(text: str) -> bool:
    return re.match(r"(https?|rtsps?|rtmps?|udp|tcp|srt)://", text, re.IGNORECASE) is not None


def shown_name(source: str) -> str:
    """A file's name as it is, and anything else without its password."""
    return source if os.path.lexists(source) else without_password(source)


def refuse_mistyped_url(source: str) -> None:
    """Taken for a file, it would be reported as missing, with its password."""
    if not is_url(source) and not os.path.lexists(source) and ("://" in source or without_password(source) != source):
        raise SplitFaceError(
            f"{without_password(source)}: not a stream's URL; it should start with http://, rtsp:// or the like"
        )
