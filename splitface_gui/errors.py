"""The one exception that users are meant to see."""

import errno
import re

from splitface_gui.passwords import without_password

OUT_OF_MEMORY = "there is not enough memory; close other programs, or use a smaller picture or batch"
_GPU_OUT_OF_MEMORY = "there is not enough memory on the GPU; use a smaller batch, or --device cpu"
# torch, ONNX Runtime, OpenCV, LiteRT and libheif each report it as an error of their own, in their own words.
_NO_MEMORY = re.compile(
    r"out of memory|(insufficient|not enough) memory|(can't|cannot|failed to) allocate|memory allocation|bad.alloc",
    re.IGNORECASE,
)


class SplitFaceError(Exception):
    """A failure whose message names the cause, in one line fit to show to the user."""


class WouldOverwriteError(SplitFaceError):
    """On the command line this is wrong usage."""


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    return isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)) is not None


def describe(error: BaseException) -> str:
    """One line for any exception. Those that nobody expected carry their type, for the bug report."""
    if isinstance(error, SplitFaceError):
        return " ".join(str(error).splitlines())  # it may quote a cell with a line break
    if is_out_of_memory(error):
        return _GPU_OUT_OF_MEMORY if re.search(r"\b(CUDA|MPS)\b", str(error)) else OUT_OF_MEMORY
    if isinstance(error, OSError) and error.strerror:
        return f"{without_password(str(error.filename))}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {' '.join(map(without_password, str(error).split()))}"
