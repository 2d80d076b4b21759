"""The GPU's runtime. It makes the crops on the device, and uses a CUDA graph where it can. It also runs on the CPU."""

import threading
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.backward import saved_layers
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL
from splitface_gui.model.int8 import Ranges
from splitface_gui.model.layers import forward_hooks
from splitface_gui.model.network import Network
from splitface_gui.model.runtime import Activations, CropCache, Prediction
from splitface_gui.model.torch_inputs import network_inputs

_MAX_GRAPHED_FACES = 8  # each batch size needs its own CUDA graph, with its own memory
# One lock for the process, because nothing else may use the GPU while a CUDA graph is being captured.
_ON_DEVICE = threading.Lock()


class _CudaGraph(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    outputs: list[Tensor]


class TorchRuntime:
    def __init__(self, network: Network, architecture: Architecture, device: str, ranges: Ranges | None = None) -> None:
        """Given the model's activation `ranges`, predictions hold the same 8-bit activations as the CPU runtime's."""
        self._device, self._half = torch.device(device), device == "cuda"
        self.label = f"{device.upper()} {'fp16' if self._half else 'fp32'}"
        self._architecture = architecture
        with _ON_DEVICE:
            self._network = network.to(self._device).eval()
        self._graphs: dict[int, _CudaGraph] = {}  # by batch size

        self._saved: list[list[nn.Module]] = []  # FULL's layers, and then each segment trunk's
        self._maxima: dict[nn.Module, float] = {}
        if ranges:
            trunks = [network.full_trunk, *(network.segment_trunks if architecture.segment_side else ())]
            self._saved = [saved_layers(trunk, architecture.detail_layers[n > 0]) for n, trunk in enumerate(trunks)]
            names = {layer: name for name, layer in network.named_modules()}
            self._maxima = {layer: ranges[names[layer]][1] for layers in self._saved for layer in layers}

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        with _ON_DEVICE, torch.inference_mode():
            inputs = [torch.from_numpy(each).to(self._device) for each in (faces, boxes.astype(np.float32), visible)]
            graphed = self._device.type == "cuda" and len(faces) <= _MAX_GRAPHED_FACES
            outputs = self._replay(*inputs) if graphed else self._forward(*inputs)
            logits, full_maps, segment_maps, *saved = (output.cpu().numpy() for output in outputs)
        by_layer = dict(zip(self._maxima, saved, strict=True))
        activations = [self._activations(by_layer, face, flags) for face, flags in enumerate(visible)]
        return list(map(Prediction, logits, full_maps, segment_maps, activations))

    def _forward(self, faces: Tensor, boxes: Tensor, visible: Tensor) -> list[Tensor]:
        """The network's outputs, and then each saved layer's, as (faces, crops, height, width, channels) bytes.

        No shape or branch here may depend on a tensor's values, because a CUDA graph could not replay it.
        """
        saved = {}

        def save(layer: nn.Module, _inputs: object, output: Tensor) -> None:
            quantised = (output.float() * (255 / self._maxima[layer])).round().clamp(0, 255).byte()
            saved[layer] = quantised.permute(0, 2, 3, 1).contiguous().unflatten(0, (len(faces), -1))

        full_pixels, crops = network_inputs(faces, boxes, self._architecture)
        with (
            torch.autocast("cuda" if self._half else "cpu", torch.float16, enabled=self._half, cache_enabled=False),
            forward_hooks(self._maxima, save),
        ):
            outputs = self._network.outputs(self._network.full(full_pixels), crops, visible)
        return [*(output.float() for output in outputs), *(saved[layer] for layer in self._maxima)]

    def _activations(
        self, by_layer: dict[nn.Module, np.ndarray], face: int, visible: np.ndarray
    ) -> dict[int, Activations]:
        if not self._saved:
            return {}
        full, *trunks = self._saved
        activations = {FULL: tuple(by_layer[layer][face, 0] for layer in full)}
        for segment in range(len(SEGMENTS)):
            if trunks and visible[segment]:
                crop, trunk = divmod(segment, len(trunks))
                activations[FIRST_SEGMENT + segment] = tuple(by_layer[layer][face, crop] for layer in trunks[trunk])
        return activations

    def _replay(self, *inputs: Tensor) -> list[Tensor]:
        count = len(inputs[0])
        if count not in self._graphs:
            self._graphs[count] = self._capture(*inputs)
        graph, static_inputs, outputs = self._graphs[count]
        for static, given in zip(static_inputs, inputs, strict=True):
            static.copy_(given)
        graph.replay()
        return outputs

    def _capture(self, *inputs: Tensor) -> _CudaGraph:
        warm_up = torch.cuda.Stream()  # cuDNN must choose its kernels before the capture, on a side stream
        warm_up.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(warm_up):
            for _ in range(3):
                self._forward(*inputs)
        torch.cuda.current_stream().wait_stream(warm_up)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            outputs = self._forward(*inputs)
        return _CudaGraph(graph, list(inputs), outputs)
