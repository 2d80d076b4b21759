"""The errors that users are meant to see, and one-line messages for all others."""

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
# Windows reports a missing DLL in these words, through Python's importer and through torch's own loader.
_NO_DLL = re.compile(r"DLL load failed|Error loading .*\.dll", re.IGNORECASE)
_DLL_ADVICE = "Install Microsoft's Visual C++ Redistributable, from https://aka.ms/vs/17/release/vc_redist.x64.exe"


class SplitFaceError(Exception):
    """A failure whose message names the cause, in one line fit to show to the user."""


class WouldOverwriteError(SplitFaceError):
    """An output would replace a file that it must not. The command line reports this as wrong usage."""


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    return isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)) is not None


def is_missing_dll(error: BaseException) -> bool:
    return isinstance(error, ImportError | OSError) and _NO_DLL.search(str(error)) is not None


def describe(error: BaseException) -> str:
    """Put any exception into one line. An unexpected one keeps the name of its type, for the bug report."""
    if isinstance(error, SplitFaceError):
        return " ".join(str(error).splitlines())  # it may quote a cell with a line break
    if is_out_of_memory(error):
        return _GPU_OUT_OF_MEMORY if re.search(r"\b(CUDA|MPS)\b", str(error)) else OUT_OF_MEMORY
    if is_missing_dll(error):
        return f"a library could not be loaded ({' '.join(str(error).split())}). {_DLL_ADVICE}"
    if isinstance(error, OSError) and error.strerror:
        return f"{without_password(str(error.filename))}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {' '.join(map(without_password, str(error).split()))}"
