"""The CPU's runtime: 8-bit graphs, which skip hidden segments and those whose pixels have not changed."""

import functools
import os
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

_KEPT = 2  # a model and its rival
_LOADING = threading.Lock()
_loaded: dict[object, "CpuRuntime"] = {}


def _build(folder: ModelFolder) -> list[bytes]:
    # Only building needs torch, which takes seconds to import.
    from splitface_gui.model.graphs import predictor_graphs
    from splitface_gui.model.weights import load_network

    return predictor_graphs(load_network(folder), folder.activation_ranges, architecture_of(folder))


class CpuRuntime:
    label = "CPU int8"

    def __init__(self, graphs: list[bytes], architecture: Architecture) -> None:
        # With cores to spare, FULL and the segments run side by side on half each: layers this small divide badly.
        threads = min(4, max(1, (os.cpu_count() or 1) // 2))
        self._architecture = architecture
        self._full = session(graphs[0], threads)
        self._backward: list[bytes | InferenceSession] = list(graphs[1::2])  # each is loaded when first needed
        if side := architecture.segment_side:
            self._fusion = session(graphs[-1], 1)
            self._trunks = [session(graph, threads) for graph in graphs[2:-1:2]]
            (blank,) = self._run_segments(np.zeros((1, side, side, 3), np.uint8), np.zeros(1, np.int64))
            self._shapes = [part.shape for part in blank[:3]]

    @classmethod
    def of(cls, folder: ModelFolder) -> "CpuRuntime":
        """The last few are kept and shared, since a runtime holds nothing of the faces that it read."""
        key = folder.sha256, repr(folder.activation_ranges), os.getpid()  # a fork has none of a session's threads
        with _LOADING:
            _loaded[key] = (
                _loaded.pop(key) if key in _loaded else cls(cached_graphs(folder, _build), architecture_of(folder))
            )
            if len(_loaded) > _KEPT:
                del _loaded[next(iter(_loaded))]
            return _loaded[key]

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        pixels = np.stack([full_input(face, self._architecture.full_size) for face in faces])
        if not self._architecture.segment_side:
            _, maps, logits, *kept = self._full.run(None, {"pixels": pixels})
            return list(map(Prediction.of_full, logits, maps, *kept))
        run_full = functools.partial(self._full.run, None, {"pixels": pixels})
        with ThreadPoolExecutor(1) if spare_cores() else nullcontext() as beside:
            full = beside.submit(run_full).result if beside else run_full
            outputs = self._segments(faces, boxes, visible, crops or CropCache())
            full_features, full_maps, full_logits, *kept = full()
        features, maps, logits = (np.zeros((*visible.shape, *shape), np.float32) for shape in self._shapes)
        activations = [{FULL: each} for each in zip(*kept, strict=True)]
        for place, parts in zip(zip(*visible.nonzero(), strict=True), outputs, strict=True):
            features[place], maps[place], logits[place] = parts[:3]
            activations[place[0]][FIRST_SEGMENT + int(place[1])] = parts[3:]
        count = visible.sum(axis=1, keepdims=True, dtype=np.float32)
        (fused,) = self._fusion.run(None, {"full": full_features, "segments": features, "count": count})
        logits = np.concatenate([full_logits[:, None], fused[:, None], logits], axis=1)
        return list(map(Prediction, logits, full_maps, maps, activations))

    def products(self, predictor: int, activations: Activations, attribute: int) -> np.ndarray:
        """(height, width, channels): each activation of a predictor's detail layer × the logit's gradient there."""
        inputs = {f"kept{number}": each for number, each in enumerate(activations)} | {"attribute": np.array(attribute)}
        place = 0
        if predictor != FULL:
            inputs["which"] = np.array(predictor - FIRST_SEGMENT)
            place = 1 + (predictor - FIRST_SEGMENT) % len(self._trunks)
        if isinstance(graph := self._backward[place], bytes):
            self._backward[place] = graph = session(graph, 1)
        return graph.run(None, inputs)[0]

    def _segments(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, cache: CropCache
    ) -> list[CropOutputs]:
        """For the true cells of `visible`, in order."""
        side = self._architecture.segment_side
        crops = np.concatenate([segment_inputs(faces[n], boxes[n, visible[n]], side) for n in range(len(faces))])
        which = visible.nonzero()[1]
        keys = [(int(segment), crop.tobytes()) for segment, crop in zip(which, crops, strict=True)]
        known = cache.take(keys)
        if new := [index for index, key in enumerate(keys) if key not in known]:
            known |= zip([keys[index] for index in new], self._run_segments(crops[new], which[new]), strict=True)
        cache.keep(known)
        return [known[key] for key in keys]

    def _run_segments(self, crops: np.ndarray, which: np.ndarray) -> list[CropOutputs]:
        outputs: dict[int, CropOutputs] = {}
        trunk_of = which % len(self._trunks)
        for trunk in set(trunk_of.tolist()):  # np.unique would import numpy.ma, and delay the first reading
            rows = np.flatnonzero(trunk_of == trunk)
            parts = self._trunks[trunk].run(None, {"pixels": crops[rows], "which": which[rows]})
            outputs |= zip(rows.tolist(), zip(*parts, strict=True), strict=True)
        return [outputs[row] for row in range(len(crops))]
