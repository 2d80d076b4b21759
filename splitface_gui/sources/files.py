"""Files and folders of photos and videos. The extension selects a file; its content decides how it is decoded."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.photo import PHOTO_SUFFIXES, NotAPhotoError, opened, read_photo

if TYPE_CHECKING:
    from splitface_gui.sources.video import Video

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".wmv", ".mts", ".3gp"})
HEATMAP_MARK = "SplitFace heatmap"  # in the "Software" field of the heatmaps that `predict` writes


def is_heatmap(path: Path) -> bool:
    if path.suffix.lower() == ".png" and os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return f"tEXtSoftware\0{HEATMAP_MARK}".encode() in file.read(256)
    return False


def _natural_key(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.casefold()) for part in path.parts]


def media_in(folder: Path) -> list[Path]:
    """List the photos and videos under a folder, with 2.jpg before 10.jpg. Hidden files and heatmaps are left out."""
    files = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in PHOTO_SUFFIXES | VIDEO_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
        and not is_heatmap(path)
    ]
    return sorted(files, key=_natural_key)


def sources_in(inputs: Iterable[str]) -> list[str]:
    """Replace each folder with its photos and videos. A folder with none is kept, so that reading it reports that."""
    found = ((name, media_in(Path(name)) if os.path.isdir(name) else []) for name in inputs)
    return [source for name, files in found for source in [*map(str, files)] or [name]]


def is_video(path: Path) -> bool:
    """An animated GIF counts as a video. Any other picture with several frames is a photo of its first."""
    if path.is_dir():
        raise SplitFaceError(f"{path}: the folder has no photos or videos")
    try:
        with opened(path) as picture:
            return picture.format == "MPEG" or (picture.format == "GIF" and getattr(picture, "is_animated", False))
    except NotAPhotoError:
        return True


def open_video(path: Path) -> "Video":
    from splitface_gui.sources.video import Video  # FFmpeg is slow to load, and a photo needs none of it

    return Video(path)


def file_frames(path: Path) -> Iterator[Frame]:
    if is_video(path):
        with open_video(path) as video:
            yield from video.frames()
    else:
        yield Frame(read_photo(path))
