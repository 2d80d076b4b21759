"""The backward pass of a trunk's last layers as an ONNX graph, so that a detail map needs no torch.

Tensors here are (cells, channels). The graph takes the activations that the forward pass kept, and runs on 8-bit
products with a range found at each step, since a gradient's size differs too much between faces to fix one.
"""

import numpy as np
import torch
from torch import nn

from splitface_gui.model.int8 import MAX_WEIGHT, Graph, Ranges
from splitface_gui.model.layers import Conv, Sum

Shape = tuple[int, int, int]  # channels, height, width


def kept_layers(trunk: nn.Module, first: int) -> list[nn.Module]:
    """Layer `first` of a trunk, and each later one whose output decides where a gradient passes."""
    start, *rest = list(trunk.children())[first:]
    gates = (layer for part in rest for layer in part.modules())
    return [
        start,
        *(layer for layer in gates if isinstance(layer, Sum | nn.MaxPool2d) or getattr(layer, "relu", False)),
    ]


def _shapes(trunk: nn.Module, size: tuple[int, int]) -> dict[nn.Module, tuple[Shape, Shape]]:
    """Each layer's input and output."""
    shapes = {}

    def note(layer: nn.Module, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
        shapes[layer] = inputs[0].shape[1:], output.shape[1:]

    hooks = [layer.register_forward_hook(note) for layer in trunk.modules()]
    with torch.no_grad():
        trunk(torch.zeros(1, 3, size[1], size[0]))
    for hook in hooks:
        hook.remove()
    return shapes  # type: ignore[return-value]


def _windows(shape: Shape, kernel: int, stride: int, padding: int) -> np.ndarray:
    """(output cells, taps): the input cell under each tap, or -1 in the padding."""
    cells = np.pad(np.arange(shape[1] * shape[2]).reshape(shape[1:]), padding, constant_values=-1)
    return np.lib.stride_tricks.sliding_window_view(cells, (kernel, kernel))[::stride, ::stride].reshape(-1, kernel**2)


class Backward(Graph):
    """Its inputs are `kept0`, `kept1` and so on, for the `kept_layers`."""

    def __init__(self, network: nn.Module, ranges: Ranges, trunk: nn.Module, first: int, size: tuple[int, int]) -> None:
        super().__init__(network, ranges)
        self._layers = list(trunk.children())[first:]
        self._shapes = _shapes(trunk, size)
        self._kept: dict[nn.Module, str] = {}
        for number, layer in enumerate(kept_layers(trunk, first)):
            channels, height, width = self._shapes[layer][1]
            name = self.input(f"kept{number}", np.uint8, [height, width, channels])
            self._kept[layer] = self.node("Cast", self.node("Reshape", name, [-1, channels]), to=1)

    def features(self, place: int = -1) -> str:
        """The last layer's output, or with `place` 0 the first's."""
        layer = self._layers[place]
        return self.node("Mul", self._kept[layer], np.float32(self.top(layer) / 255))

    def products(self, mean_gradient: str) -> bytes:
        """From the gradient of a mean over the last layer's cells, the graph of the first's activation × gradient."""
        _, height, width = self._shapes[self._layers[-1]][1]
        gradient = self.node("Div", mean_gradient, np.float32(height * width))
        for before, layer in reversed(list(zip(self._layers, self._layers[1:], strict=False))):
            gradient = (
                self._unpooled(layer, before, gradient)
                if isinstance(layer, nn.MaxPool2d)
                else self._back(layer, gradient)
            )
        channels, height, width = self._shapes[self._layers[0]][1]
        return self.serialised(
            self.node("Reshape", self.node("Mul", gradient, self.features(0)), [height, width, channels])
        )

    def _back(self, layer: nn.Module, gradient: str) -> str:
        """From the gradient at a layer's output to that at its input."""
        if layer in self._kept:  # a ReLU passes it only where it let the activation through
            gradient = self.node("Mul", gradient, self.node("Min", self._kept[layer], np.float32(1)))
        (channels, height, width), _ = self._shapes[layer]
        match layer:
            case nn.Sequential():
                for inner in reversed(layer):
                    gradient = self._back(inner, gradient)
                return gradient
            case Sum():
                return self.node("Add", self._back(layer.main, gradient), self._back(layer.side, gradient))
            case nn.Upsample():
                blocks = self.node("Reshape", gradient, [height, 2, width, 2, channels])
                return self.node("Reshape", self.node("ReduceSum", blocks, [1, 3], keepdims=0), [-1, channels])
            case Conv():
                conv = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
                weight = conv.weight.detach().permute(0, 2, 3, 1).flatten(1).numpy()
                scales = (np.abs(weight).max(axis=0) / MAX_WEIGHT).clip(1e-12)
                codes = (weight / scales).round().astype(np.int8)
                taps = self.node("DynamicQuantizeMatMul", gradient, codes, scales, domain="com.microsoft")
                kernel = conv.kernel_size[0]
                return self._scattered(
                    taps, layer, _windows(self._shapes[layer][0], kernel, conv.stride[0], kernel // 2)
                )
        raise TypeError(f"no backward pass of {type(layer).__name__}")

    def _unpooled(self, layer: nn.MaxPool2d, before: nn.Module, gradient: str) -> str:
        """Each window's gradient goes to its largest cell."""
        windows = _windows(self._shapes[layer][0], layer.kernel_size, layer.stride, layer.padding)  # type: ignore[arg-type]
        largest = self.node(
            "Equal", self.node("Gather", self._kept[before], windows), self.node("Unsqueeze", self._kept[layer], [1])
        )
        return self._scattered(
            self.node("Where", largest, self.node("Unsqueeze", gradient, [1]), np.float32(0)), layer, windows
        )

    def _scattered(self, taps: str, layer: nn.Module, windows: np.ndarray) -> str:
        """Add up what each input cell gets from the taps that lay on it."""
        channels, height, width = self._shapes[layer][0]
        sources = [np.flatnonzero(windows == cell) for cell in range(height * width)]
        table = np.full((max(map(len, sources)), len(sources)), windows.size)  # that row is the zeros added below
        for column, rows in zip(table.T, sources, strict=True):
            column[: len(rows)] = rows
        padded = self.node(
            "Concat", self.node("Reshape", taps, [-1, channels]), np.zeros((1, channels), np.float32), axis=0
        )
        return self.node("Sum", *(self.node("Gather", padded, row) for row in table))
