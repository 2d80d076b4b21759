"""Building 8-bit ONNX graphs of trunks, from their weights and the stored range of each layer's output.

The alternative is `torch.onnx.export` with onnxruntime's `quantize_static` (per channel, 7-bit weights, calibrated on
32 faces). On 50 CelebA validation faces and one AVX-512 VNNI core, with a `slim` network, that took 3.75 ms a face
against 3.37 ms here, and its probabilities were off the float network's by 0.010 on average against 0.004. It also
took 2 s to build against 0.2 s, and it needs calibration photos, which a user's machine does not have. This builder
keeps the grid that training rounded the weights to, and the scale of the bytes that stored taught heads read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from torch import nn

from splitface_gui.model.inputs import PIXEL_MEAN, PIXEL_STD
from splitface_gui.model.layers import Conv, Residual, forward_hooks

Ranges = dict[str, list[float]]  # the lowest and highest output of each layer, by its name
# Without VNNI, x86 adds two 8-bit products in 16 bits. Seven-bit weights keep that sum from overflowing.
MAX_WEIGHT = 63


@contextmanager
def measuring_ranges(network: nn.Module) -> Iterator[Ranges]:
    """Calibrate: run batches through the network inside this block, and the dictionary then holds the ranges."""
    extremes: dict[str, list[list[float]]] = {}
    names: dict[nn.Module, str] = {
        layer: name for name, layer in network.named_modules() if isinstance(layer, Conv | Residual)
    }

    def record(layer: nn.Module, _inputs: object, output: torch.Tensor) -> None:
        extremes.setdefault(names[layer], []).append([min(0, output.min().item()), max(1e-3, output.max().item())])

    ranges: Ranges = {}
    with torch.inference_mode(), forward_hooks(names, record):
        yield ranges
    # Averaging over the batches keeps one outlier from making every quantisation step larger.
    ranges |= {name: np.mean(seen, axis=0).round(4).tolist() for name, seen in extremes.items()}


class Quantised(NamedTuple):
    """A uint8 tensor of the graph, whose real values are (byte - zero) * scale."""

    name: str
    scale: float
    zero: int


class Graph:
    """An ONNX graph under construction, from layers of one network."""

    def __init__(self, network: nn.Module, ranges: Ranges) -> None:
        self._ranges = {layer: ranges[name] for name, layer in network.named_modules() if name in ranges}
        self._outputs: dict[nn.Module, Quantised] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type, shape: list[int | None]) -> str:
        element = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(onnx.helper.make_tensor_value_info(name, element, shape))
        return name

    def node(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Inputs are the names of earlier results, or arrays and tensors, which become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self._constants.append(onnx.numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def serialised(self, *outputs: str) -> bytes:
        results = [onnx.helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = onnx.helper.make_graph(self._nodes, "splitface", self._inputs, results, self._constants)
        opsets = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
        return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()

    def trunk(self, trunk: nn.Module, size: tuple[int, int]) -> str:
        """The trunk's features, as floats, for an input named `pixels` of this width and height."""
        self._size = size
        pixels = self.input("pixels", np.uint8, [None, size[1], size[0], 3])
        nchw = Quantised(self.node("Transpose", pixels, perm=[0, 3, 1, 2]), 1 / PIXEL_STD, PIXEL_MEAN)
        return self.dequantised(self.layer(trunk, nchw))

    def dequantised(self, x: Quantised) -> str:
        return self.node("DequantizeLinear", *_operands(x))

    def quantised(self, floats: str, maximum: float) -> Quantised:
        """Quantise values that range from 0 to `maximum`."""
        return Quantised(self.node("QuantizeLinear", floats, np.float32(maximum / 255), np.uint8(0)), maximum / 255, 0)

    def maximum(self, layer: nn.Module) -> float:
        return self._ranges[layer][1]

    def output_of(self, layer: nn.Module) -> str:
        """A layer's uint8 output, channels last. ONNX Runtime holds it that way, so the transposition is free."""
        return self.node("Transpose", self._outputs[layer].name, perm=[0, 2, 3, 1])

    def layer(self, layer: nn.Module, x: Quantised) -> Quantised:
        self._outputs[layer] = self._quantised_layer(layer, x)
        return self._outputs[layer]

    def _quantised_layer(self, layer: nn.Module, x: Quantised) -> Quantised:
        match layer:
            case nn.Sequential():
                for inner in layer:
                    x = self.layer(inner, x)
                return x
            case nn.MaxPool2d(kernel_size=kernel, stride=stride, padding=padding):
                pooled = self.node(
                    "MaxPool", x.name, kernel_shape=[kernel] * 2, strides=[stride] * 2, pads=[padding] * 4
                )
                return x._replace(name=pooled)
            case nn.Upsample():
                return x._replace(name=self.node("Resize", x.name, "", np.array([1, 1, 2, 2], np.float32)))
            case Residual():
                y = self._output_quantisation(layer)
                terms = *_operands(self.layer(layer.main, x)), *_operands(self.layer(layer.side, x))
                return y._replace(name=self.node("QLinearAdd", *terms, *_operands(y)[1:], domain="com.microsoft"))
            case Conv():
                return self._conv(layer, x)
        raise TypeError(f"no 8-bit form of {type(layer).__name__}")

    def _output_quantisation(self, layer: nn.Module) -> Quantised:
        """A range that starts at zero clips negative values, so a ReLU needs no node of its own."""
        low, high = self._ranges[layer]
        scale = (high - low) / 255
        return Quantised("", scale, round(-low / scale))

    def _conv(self, layer: Conv, x: Quantised) -> Quantised:
        conv, y = nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm), self._output_quantisation(layer)
        assert conv.bias is not None
        weight, bias = conv.weight.detach().numpy(), conv.bias.detach().numpy()
        # The second term keeps the quantised bias within int32 in a channel whose weights are all near zero.
        scales = np.maximum(np.abs(weight).max(axis=(1, 2, 3)) / MAX_WEIGHT, np.abs(bias) / x.scale / 2**24 + 1e-9)
        integers = (weight / scales[:, None, None, None]).round().astype(np.int8)
        strides = list(conv.stride)
        pads = list(conv.padding) * 2
        if conv.in_channels == 3 and strides == [2, 2]:
            # Three channels leave the vector units mostly idle. After space-to-depth there are twelve, and a kernel
            # of half the side with stride 1 gives the same sums.
            x = x._replace(name=self._space_to_depth(x.name))
            side, odd = (integers.shape[2] + 1) // 2, integers.shape[2] % 2
            blocks = np.pad(integers, ((0, 0), (0, 0), (odd, 0), (odd, 0))).reshape(-1, 3, side, 2, side, 2)
            integers = blocks.transpose(0, 3, 5, 1, 2, 4).reshape(-1, 12, side, side)
            strides = [1, 1]
            pads = [side // 2] * 2 + [(side - 1) // 2] * 2
        name = self.node(
            "QLinearConv",
            *_operands(x),
            integers,
            scales.astype(np.float32),
            np.zeros(len(scales), np.int8),
            *_operands(y)[1:],
            (bias / (scales * x.scale)).round().astype(np.int32),
            strides=strides,
            pads=pads,
        )
        return y._replace(name=name)

    def _space_to_depth(self, nchw: str) -> str:
        """Done channels last, so that ONNX Runtime drops the outer transpositions."""
        width, height = self._size
        nhwc = self.node("Transpose", nchw, perm=[0, 2, 3, 1])
        pairs = self.node("Reshape", nhwc, [0, height // 2, 2, width // 2, 6])
        # Joining the even and the odd rows is several times as fast as a transposition with so short an inner axis.
        blocks = self.node("Concat", *(self.node("Gather", pairs, np.array(row), axis=2) for row in (0, 1)), axis=3)
        return self.node("Transpose", blocks, perm=[0, 3, 1, 2])


def _operands(x: Quantised) -> tuple[str, np.float32, np.uint8]:
    return x.name, np.float32(x.scale), np.uint8(x.zero)
