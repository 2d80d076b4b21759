"""Detecting a video file that is shorter than its header says, which FFmpeg may decode without complaint."""

from pathlib import Path
from typing import BinaryIO

_MATROSKA = bytes.fromhex("1a45dfa3")
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_ASF = bytes.fromhex("3026b275")
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MP4_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"uuid", b"sidx", b"meta"}


def is_cut_short(path: Path) -> bool:
    """Return False also if the file states no size, as with MPEG and with files that were written live."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _stated_size(file) > path.stat().st_size


def _stated_size(file: BinaryIO) -> int:
    head = file.read(4096)
    if head.startswith(_MATROSKA) and (segment := head.find(_MATROSKA_SEGMENT)) > 0:
        return _matroska_end(head, segment + len(_MATROSKA_SEGMENT))
    if head.startswith(b"RIFF") and head[8:12] == b"AVI ":
        return 0 if head[4:8] == b"\xff" * 4 else 8 + int.from_bytes(head[4:8], "little")
    if head.startswith(_ASF) and (properties := head.find(_ASF_PROPERTIES)) > 0:
        return int.from_bytes(head[properties + 40 : properties + 48], "little")
    return _mp4_end(file)


def _matroska_end(head: bytes, start: int) -> int:
    """Read the segment's EBML size. Its first set bit gives its length, and all ones mean that it is unknown."""
    length = 9 - int.from_bytes(head[start : start + 1]).bit_length()
    ones = (1 << 7 * length) - 1
    size = int.from_bytes(head[start : start + length]) & ones
    return 0 if size == ones else start + length + size


def _mp4_end(file: BinaryIO) -> int:
    """Add up the sizes of the boxes. Only the usual kinds count, since cameras append data of their own."""
    end = 0
    last = file.seek(0, 2)
    while end < last:
        file.seek(end)
        box = file.read(16)
        size = int.from_bytes(box[:4])
        size = int.from_bytes(box[8:]) if size == 1 else size
        if box[4:8] not in _MP4_BOXES or size < 8:
            break
        end += size
    return end
