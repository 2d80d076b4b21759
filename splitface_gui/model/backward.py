"""The backward pass through a trunk's last layers as an ONNX graph, so that a detail map needs no torch.

The graph takes the activations that the forward pass saved. Its tensors are (cells, channels), with the cells of a
feature map in row-major order.
"""

import numpy as np
import torch
from torch import nn

from splitface_gui.model.int8 import MAX_WEIGHT, Graph, Ranges
from splitface_gui.model.layers import Conv, Residual, forward_hooks

Shape = tuple[int, int, int]  # channels, height, width


def saved_layers(trunk: nn.Module, first: int) -> list[nn.Module]:
    """The layers whose outputs the backward pass needs: layer `first`, and each later one that ends in a ReLU."""
    start, *rest = list(trunk.children())[first:]
    later = (layer for part in rest for layer in part.modules())
    return [start, *(layer for layer in later if isinstance(layer, Residual) or getattr(layer, "relu", False))]


def _windows(shape: Shape, kernel: int, stride: int, padding: int) -> np.ndarray:
    """The indices of im2col, as (output cells, kernel²): the input cell under each tap, or -1 in the padding."""
    cells = np.pad(np.arange(shape[1] * shape[2]).reshape(shape[1:]), padding, constant_values=-1)
    return np.lib.stride_tricks.sliding_window_view(cells, (kernel, kernel))[::stride, ::stride].reshape(-1, kernel**2)


class Backward(Graph):
    """Its inputs are named `saved0`, `saved1` and so on, one for each of the `saved_layers`."""

    def __init__(self, network: nn.Module, ranges: Ranges, trunk: nn.Module, first: int, size: tuple[int, int]) -> None:
        super().__init__(network, ranges)
        self._layers = list(trunk.children())[first:]
        self._input_shapes: dict[nn.Module, Shape] = {}
        self._output_shapes: dict[nn.Module, Shape] = {}

        def record_shapes(layer: nn.Module, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
            self._input_shapes[layer] = inputs[0].shape[1:]  # type: ignore[assignment]
            self._output_shapes[layer] = output.shape[1:]  # type: ignore[assignment]

        with torch.no_grad(), forward_hooks(trunk.modules(), record_shapes):
            trunk(torch.zeros(1, 3, size[1], size[0]))
        self._saved: dict[nn.Module, str] = {}
        for number, layer in enumerate(saved_layers(trunk, first)):
            channels, height, width = self._output_shapes[layer]
            name = self.input(f"saved{number}", np.uint8, [height, width, channels])
            self._saved[layer] = self.node("Cast", self.node("Reshape", name, [-1, channels]), to=1)  # to float

    def activations(self, index: int) -> str:
        """The output of one of the layers from `first` on, in floats."""
        layer = self._layers[index]
        return self.node("Mul", self._saved[layer], np.float32(self.maximum(layer) / 255))

    def gradient_times_activation(self, pooled_gradient: str) -> bytes:
        """The finished graph, for layer `first`. `pooled_gradient` is the logit's gradient after average pooling."""
        _, height, width = self._output_shapes[self._layers[-1]]
        gradient = self.node("Div", pooled_gradient, np.float32(height * width))
        for before, layer in reversed(list(zip(self._layers, self._layers[1:], strict=False))):
            if isinstance(layer, nn.MaxPool2d):
                gradient = self._max_pool_backward(layer, self._saved[before], gradient)
            else:
                gradient = self._backward(layer, gradient)
        channels, height, width = self._output_shapes[self._layers[0]]
        product = self.node("Mul", gradient, self.activations(0))
        return self.serialised(self.node("Reshape", product, [height, width, channels]))

    def _backward(self, layer: nn.Module, gradient: str) -> str:
        """From the gradient at a layer's output to the gradient at its input."""
        if layer in self._saved:  # for whole numbers, min(output, 1) is the ReLU's derivative
            gradient = self.node("Mul", gradient, self.node("Min", self._saved[layer], np.float32(1)))
        channels, height, width = shape = self._input_shapes[layer]
        match layer:
            case nn.Sequential():
                for inner in reversed(layer):
                    gradient = self._backward(inner, gradient)
                return gradient
            case Residual():
                return self.node("Add", self._backward(layer.main, gradient), self._backward(layer.side, gradient))
            case nn.Upsample():
                blocks = self.node("Reshape", gradient, [height, 2, width, 2, channels])
                return self.node("Reshape", self.node("ReduceSum", blocks, [1, 3], keepdims=0), [-1, channels])
            case Conv():
                conv = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
                taps = self._matmul(gradient, conv.weight.detach().permute(0, 2, 3, 1).flatten(1).numpy())
                kernel = conv.kernel_size[0]
                return self._col2im(taps, shape, _windows(shape, kernel, conv.stride[0], kernel // 2))
        raise TypeError(f"no backward pass of {type(layer).__name__}")

    def _matmul(self, gradient: str, weight: np.ndarray) -> str:
        """An 8-bit product. The gradient is quantised dynamically, because its range varies widely between faces."""
        scales = (np.abs(weight).max(axis=0) / MAX_WEIGHT).clip(1e-12)
        quantised = (weight / scales).round().astype(np.int8)
        return self.node("DynamicQuantizeMatMul", gradient, quantised, scales, domain="com.microsoft")

    def _max_pool_backward(self, layer: nn.MaxPool2d, pooled_input: str, gradient: str) -> str:
        """Each window's gradient goes to its largest cell."""
        shape = self._input_shapes[layer]
        windows = _windows(shape, layer.kernel_size, layer.stride, layer.padding)  # type: ignore[arg-type]
        argmax = self.node("ArgMax", self.node("Gather", pooled_input, windows), axis=1)
        largest = self.node("Equal", argmax, np.arange(windows.shape[1])[:, None])
        taps = self.node("Where", largest, self.node("Unsqueeze", gradient, [1]), np.float32(0))
        return self._col2im(taps, shape, windows)

    def _col2im(self, taps: str, shape: Shape, windows: np.ndarray) -> str:
        """For each input cell, sum the gradients of the taps that lay on it."""
        channels, height, width = shape
        sources = [np.flatnonzero(windows == cell) for cell in range(height * width)]
        # Cells with fewer taps are padded with the index of a row of zeros, which is appended below.
        table = np.full((max(map(len, sources)), len(sources)), windows.size)
        for column, rows in zip(table.T, sources, strict=True):
            column[: len(rows)] = rows
        zeros = np.zeros((1, channels), np.float32)
        padded = self.node("Concat", self.node("Reshape", taps, [-1, channels]), zeros, axis=0)
        return self.node("Sum", *(self.node("Gather", padded, row) for row in table))
