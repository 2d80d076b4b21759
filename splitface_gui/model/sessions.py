"""ONNX Runtime sessions, from graphs that are built once and then kept in the cache."""

import contextlib
import hashlib
import zipfile
from collections.abc import Callable

import onnxruntime

from splitface_gui.atomic import replacing
from splitface_gui.places import cache_folder
from splitface_gui.zoo.models import ModelFolder

_VERSION = 5  # part of each cached file's name: raise it when the graphs change


def cached_graphs(folder: ModelFolder, build: Callable[[ModelFolder], dict[str, bytes]]) -> dict[str, bytes]:
    folder.check()  # damaged weights are reported now, not on the day that the cache is cleared
    key = hashlib.sha256(repr((folder.sha256, folder.activation_ranges)).encode()).hexdigest()[:16]
    path = cache_folder() / "graphs" / f"v{_VERSION}-{key}.zip"
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
    graphs = build(folder)
    # A cache that cannot be written only makes the next start slower.
    with contextlib.suppress(OSError), replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, graph in graphs.items():
            archive.writestr(name, graph)
    return graphs


def session(graph: bytes, threads: int = 0) -> onnxruntime.InferenceSession:
    """If `threads` is 0, it uses every core."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Threads that spin between runs would take the cores that capture and drawing need.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
