"""SplitFace reads facial attributes, and keeps reading them when part of the face is hidden."""

import importlib
import os
from typing import TYPE_CHECKING, Any

# onnxruntime and the Hugging Face client report their use to their makers unless these are set before they load.
# Every way into SplitFace imports this file first, and child processes inherit the settings.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from splitface_gui.analysis.analyzer import Analyzer
    from splitface_gui.analysis.reading import Answer, FaceReading, Reading
    from splitface_gui.errors import SplitFaceError
    from splitface_gui.sources.photo import read_mask, read_photo

__version__ = "0.1.0"
__all__ = ["Analyzer", "Answer", "FaceReading", "Reading", "SplitFaceError", "read_mask", "read_photo"]

_MODULES = {
    "Analyzer": "analysis.analyzer",
    "Answer": "analysis.reading",
    "FaceReading": "analysis.reading",
    "Reading": "analysis.reading",
    "SplitFaceError": "errors",
    "read_mask": "sources.photo",
    "read_photo": "sources.photo",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that the window opens before the networks' libraries have."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
