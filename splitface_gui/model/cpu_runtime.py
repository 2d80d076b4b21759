"""The CPU's runtime: 8-bit ONNX graphs. It skips hidden segments, and those whose pixels have not changed."""

import functools
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
from onnxruntime import InferenceSession

from splitface_gui.cores import spare_cores
from splitface_gui.model.architectures import Architecture, architecture_of
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, full_input, segment_inputs
from splitface_gui.model.runtime import Activations, CropCache, CropOutputs, Prediction
from splitface_gui.model.sessions import cached_graphs, session
from splitface_gui.zoo.models import ModelFolder

_MAX_LOADED = 2  # a model and its rival
_LOADING = threading.Lock()
_loaded: dict[object, "CpuRuntime"] = {}


def _build(folder: ModelFolder) -> dict[str, bytes]:
    # Only building needs torch, which takes seconds to import.
    from splitface_gui.model.graphs import predictor_graphs
    from splitface_gui.model.weights import load_network

    return predictor_graphs(load_network(folder), folder.activation_ranges, architecture_of(folder))


class CpuRuntime:
    label = "CPU int8"

    def __init__(self, graphs: dict[str, bytes], architecture: Architecture) -> None:
        # Layers this small parallelise badly, so FULL and the segments run side by side, each on half the cores.
        threads = min(4, max(1, (os.cpu_count() or 1) // 2))
        self._architecture = architecture
        self._full = session(graphs["full"], threads)
        self._backward_graphs = {name: graph for name, graph in graphs.items() if name.endswith("_backward")}
        self._backward_sessions: dict[str, InferenceSession] = {}  # each is loaded when it is first needed
        if side := architecture.segment_side:
            self._fusion = session(graphs["fusion"], 1)
            self._trunks = [session(graphs[name], threads) for name in graphs if re.fullmatch(r"segments\d+", name)]
            (blank,) = self._run_segments(np.zeros((1, side, side, 3), np.uint8), np.zeros(1, np.int64))
            self._shapes = [part.shape for part in blank[:3]]

    @classmethod
    def of(cls, folder: ModelFolder) -> "CpuRuntime":
        """A model's runtime. The last few are cached and shared, since a runtime keeps no state between faces."""
        key = folder.sha256, repr(folder.activation_ranges), os.getpid()  # a forked process needs its own
        with _LOADING:
            _loaded[key] = (
                _loaded.pop(key) if key in _loaded else cls(cached_graphs(folder, _build), architecture_of(folder))
            )
            if len(_loaded) > _MAX_LOADED:
                del _loaded[next(iter(_loaded))]
            return _loaded[key]

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        pixels = np.stack([full_input(face, self._architecture.full_size) for face in faces])
        if not self._architecture.segment_side:
            _, maps, logits, *saved = self._full.run(None, {"pixels": pixels})
            return list(map(Prediction.of_full, logits, maps, *saved))
        run_full = functools.partial(self._full.run, None, {"pixels": pixels})
        with ThreadPoolExecutor(1) if spare_cores() else nullcontext() as pool:
            full = pool.submit(run_full).result if pool else run_full
            outputs = self._segments(faces, boxes, visible, crops or CropCache())
            full_features, full_maps, full_logits, *saved = full()
        features, maps, logits = (np.zeros((*visible.shape, *shape), np.float32) for shape in self._shapes)
        activations = [{FULL: each} for each in zip(*saved, strict=True)]
        for place, parts in zip(zip(*visible.nonzero(), strict=True), outputs, strict=True):
            features[place], maps[place], logits[place] = parts[:3]
            activations[place[0]][FIRST_SEGMENT + int(place[1])] = parts[3:]
        count = visible.sum(axis=1, keepdims=True, dtype=np.float32)
        (fused,) = self._fusion.run(None, {"full": full_features, "segments": features, "count": count})
        logits = np.concatenate([full_logits[:, None], fused[:, None], logits], axis=1)
        return list(map(Prediction, logits, full_maps, maps, activations))

    def gradient_times_activation(self, predictor: int, activations: Activations, attribute: int) -> np.ndarray:
        """At a predictor's detail layer, activation × ∂logit/∂activation, as (height, width, channels)."""
        inputs = {f"saved{n}": each for n, each in enumerate(activations)} | {"attribute": np.array(attribute)}
        name = "full_backward"
        if predictor != FULL:
            inputs["which"] = np.array(predictor - FIRST_SEGMENT)
            name = f"segments{(predictor - FIRST_SEGMENT) % len(self._trunks)}_backward"
        if name not in self._backward_sessions:
            self._backward_sessions[name] = session(self._backward_graphs[name], 1)
        return self._backward_sessions[name].run(None, inputs)[0]

    def _segments(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, cache: CropCache
    ) -> list[CropOutputs]:
        """The outputs of each visible segment, face by face."""
        side = self._architecture.segment_side
        crops = np.concatenate([segment_inputs(faces[n], boxes[n, visible[n]], side) for n in range(len(faces))])
        which = visible.nonzero()[1]
        keys = [(int(segment), crop.tobytes()) for segment, crop in zip(which, crops, strict=True)]
        outputs = cache.take(keys)
        if new := [index for index, key in enumerate(keys) if key not in outputs]:
            outputs |= zip([keys[index] for index in new], self._run_segments(crops[new], which[new]), strict=True)
        cache.keep(outputs)
        return [outputs[key] for key in keys]

    def _run_segments(self, crops: np.ndarray, which: np.ndarray) -> list[CropOutputs]:
        outputs: dict[int, CropOutputs] = {}
        trunk_of = which % len(self._trunks)
        for trunk in set(trunk_of.tolist()):  # np.unique would import numpy.ma, and delay the first reading
            rows = np.flatnonzero(trunk_of == trunk)
            parts = self._trunks[trunk].run(None, {"pixels": crops[rows], "which": which[rows]})
            outputs |= zip(rows.tolist(), zip(*parts, strict=True), strict=True)
        return [outputs[row] for row in range(len(crops))]
