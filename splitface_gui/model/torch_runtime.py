"""The GPU's runtime: crops made on the device, fixed shapes, and one copy back. It runs on CPU tensors too."""

import threading
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.model.architectures import Architecture
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.model.network import Network
from splitface_gui.model.runtime import CropCache, Prediction

_MAX_GRAPHED_FACES = 8  # each number of faces needs a CUDA graph, with memory of its own
# For the process, since nothing else may use the GPU while any runtime captures a graph.
_ON_DEVICE = threading.Lock()


def cut(faces: Tensor, boxes: Tensor, size: tuple[int, int]) -> Tensor:
    """Bilinear crops (N × B, 3, height, width) from (N, 3, H, W) faces and (N, B, 4) boxes, as cv2.resize makes."""

    def axis(index: int) -> Tensor:
        start, end = boxes[..., index, None], boxes[..., index + 2, None]
        centres = start + (end - start) * (torch.arange(size[index], device=faces.device) + 0.5) / size[index]
        return centres.clamp(start + 0.5, end - 0.5) * 2 / faces.shape[3 - index] - 1

    grid = torch.stack(torch.broadcast_tensors(axis(0)[:, :, None, :], axis(1)[:, :, :, None]), dim=-1)
    crops = functional.grid_sample(faces, grid.flatten(1, 2), align_corners=False)
    return crops.unflatten(2, (boxes.shape[1], size[1])).transpose(1, 2).flatten(0, 1)


@dataclass(frozen=True)
class _Captured:
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    output: Tensor


class TorchRuntime:
    def __init__(self, network: Network, architecture: Architecture, device: str) -> None:
        self._device, self._half = torch.device(device), device == "cuda"
        self.label = f"{device.upper()} {'fp16' if self._half else 'fp32'}"
        self._architecture = architecture
        with _ON_DEVICE:
            self._network = network.to(self._device).eval()
            self._full_box = torch.tensor(FULL_BOX, dtype=torch.float32, device=self._device)
        self._shapes: list[torch.Size] = []
        self._captured: dict[int, _Captured] = {}

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        inputs = [torch.from_numpy(faces), torch.from_numpy(boxes.astype(np.float32)), torch.from_numpy(visible)]
        with _ON_DEVICE, torch.inference_mode():
            if self._device.type == "cuda" and len(faces) <= _MAX_GRAPHED_FACES:
                packed = self._replay(inputs).cpu()
            else:
                packed = self._forward(*(part.to(self._device) for part in inputs)).cpu()
        parts = packed.split([shape.numel() for shape in self._shapes], dim=1)
        arrays = (part.unflatten(1, shape).numpy() for part, shape in zip(parts, self._shapes, strict=True))
        return list(map(Prediction if self._architecture.segment_side else Prediction.of_full, *arrays))

    def _forward(self, faces: Tensor, boxes: Tensor, visible: Tensor) -> Tensor:
        """One row for each face. No shape or branch depends on a value, which a CUDA graph could not replay."""
        planes, count = faces.permute(0, 3, 1, 2).float(), len(faces)
        whole = cut(planes, self._full_box.expand(count, 1, 4), self._architecture.full_size)
        with torch.autocast("cuda" if self._half else "cpu", torch.float16, enabled=self._half, cache_enabled=False):
            full = self._network.full(whole.permute(0, 2, 3, 1))
            parts: tuple[Tensor, ...] = full.logits, full.maps.float()
            if side := self._architecture.segment_side:
                crops = functional.avg_pool2d(cut(planes, boxes, (2 * side, 2 * side)), 2).permute(0, 2, 3, 1)
                features, maps, logits = (part.unflatten(0, (count, -1)) for part in self._network.segments(crops))
                fused = self._network.fuse(full.features, features, visible)
                logits = torch.cat([full.logits[:, None], fused[:, None], logits * visible[:, :, None]], dim=1)
                parts = logits, full.maps.float(), maps.float() * visible[:, :, None, None, None]
        self._shapes = [part.shape[1:] for part in parts]
        return torch.cat([part.flatten(1) for part in parts], dim=1)

    def _replay(self, inputs: list[Tensor]) -> Tensor:
        count = len(inputs[0])
        if count not in self._captured:
            self._captured[count] = self._capture([part.to(self._device) for part in inputs])
        captured = self._captured[count]
        for place, part in zip(captured.inputs, inputs, strict=True):
            place.copy_(part)
        captured.graph.replay()
        return captured.output

    def _capture(self, inputs: list[Tensor]) -> _Captured:
        aside = torch.cuda.Stream()  # cuDNN must choose its kernels first, and not on the default stream
        aside.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(aside):
            for _ in range(3):
                self._forward(*inputs)
        torch.cuda.current_stream().wait_stream(aside)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            output = self._forward(*inputs)
        return _Captured(graph, inputs, output)
