"""Translating a `Network` into the CPU runtime's ONNX graphs, with 8-bit trunks and float heads."""

import numpy as np
from torch import Tensor, nn

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.backward import Backward, saved_layers
from splitface_gui.model.int8 import Graph, Ranges
from splitface_gui.model.network import Network


def _average_pool(graph: Graph, features: str) -> str:
    return graph.node("ReduceMean", features, axes=[2, 3], keepdims=0)


def _pointwise_conv(graph: Graph, weight: str | Tensor, features: str) -> str:
    """A 1×1 convolution whose (outputs, inputs) weight may differ from one picture to the next."""
    product = graph.node("MatMul", weight, graph.node("Reshape", features, [0, 0, -1]))
    return graph.node("Reshape", product, graph.node("Concat", [0, 0], graph.node("Shape", features, start=2), axis=0))


def _branch(graph: Graph, features: str, weight: str | Tensor, bias: str | Tensor, saved: list[nn.Module]) -> bytes:
    maps = _pointwise_conv(graph, weight, features)
    return graph.serialised(
        features, maps, graph.node("Add", _average_pool(graph, maps), bias), *map(graph.output_of, saved)
    )


def _segments(graph: Graph, network: Network, trunk: nn.Module, architecture: Architecture) -> bytes:
    features = graph.trunk(trunk, (architecture.segment_side,) * 2)
    which = graph.input("which", np.int64, [None])
    if network.segment_neck is not None:
        weight, bias = network.segment_neck.weights()
        mixed = _pointwise_conv(graph, graph.node("Gather", weight, which), features)
        features = graph.node("Relu", graph.node("Add", mixed, graph.node("Gather", bias[..., None, None], which)))
    weights, biases = (graph.node("Gather", part, which) for part in network.segment_head.weights())
    return _branch(graph, features, weights, biases, saved_layers(trunk, architecture.detail_layers[1]))


def _fusion(graph: Graph, network: Network) -> bytes:
    """GP. Its input `segments` is zero for a hidden segment, and `count` is the number of visible ones."""
    full = graph.input("full", np.float32, [None] * 4)
    segments = graph.input("segments", np.float32, [None, len(SEGMENTS), None, None, None])
    count = graph.input("count", np.float32, [None, 1])
    if network.fusion_trunk is None:
        total = graph.node("ReduceSum", graph.node("ReduceMean", segments, axes=[3, 4], keepdims=0), [1], keepdims=0)
        local = graph.node("Div", total, graph.node("Max", count, np.float32(1)))
    else:
        shape = graph.node("Concat", [0, -1], graph.node("Shape", segments, start=3), axis=0)
        maximum = max(graph.maximum(list(trunk.children())[-1]) for trunk in network.segment_trunks)
        stacked = graph.quantised(graph.node("Reshape", segments, shape), maximum)
        local = _average_pool(graph, graph.dequantised(graph.layer(network.fusion_trunk, stacked)))
    first, last = network.fusion_head[0], network.fusion_head[-1]
    joined = graph.node("Concat", _average_pool(graph, full), local, axis=1)
    inner = graph.node("Relu", graph.node("Gemm", joined, first.weight, first.bias, transB=1))
    return graph.serialised(graph.node("Gemm", inner, last.weight, last.bias, transB=1))


def _full_backward(network: Network, ranges: Ranges, architecture: Architecture) -> bytes:
    graph = Backward(network, ranges, network.full_trunk, architecture.detail_layers[0], architecture.full_size)
    return graph.gradient_times_activation(
        graph.node("Gather", network.full_head.weight, graph.input("attribute", np.int64, []))
    )


def _segment_backward(network: Network, ranges: Ranges, trunk: nn.Module, architecture: Architecture) -> bytes:
    graph = Backward(network, ranges, trunk, architecture.detail_layers[1], (architecture.segment_side,) * 2)
    which = graph.input("which", np.int64, [])
    head = graph.node("Gather", network.segment_head.weights()[0], which)
    gradient = graph.node("Gather", head, graph.input("attribute", np.int64, []))
    if network.segment_neck is not None:
        weight, bias = (graph.node("Gather", part, which) for part in network.segment_neck.weights())
        passed = graph.node("Greater", graph.node("Gemm", graph.activations(-1), weight, bias, transB=1), np.float32(0))
        gradient = graph.node("MatMul", graph.node("Where", passed, gradient, np.float32(0)), weight)
    return graph.gradient_times_activation(gradient)


def predictor_graphs(network: Network, ranges: Ranges, architecture: Architecture) -> dict[str, bytes]:
    """The graphs by name: a forward and a backward one for FULL and for each segment trunk, and one for GP."""
    graph = Graph(network, ranges)
    features = graph.trunk(network.full_trunk, architecture.full_size)
    saved = saved_layers(network.full_trunk, architecture.detail_layers[0])
    graphs = {
        "full": _branch(graph, features, network.full_head.weight, network.full_head.bias, saved),
        "full_backward": _full_backward(network, ranges, architecture),
    }
    if architecture.segment_side:
        graphs["fusion"] = _fusion(Graph(network, ranges), network)
        for number, trunk in enumerate(network.segment_trunks):
            graphs[f"segments{number}"] = _segments(Graph(network, ranges), network, trunk, architecture)
            graphs[f"segments{number}_backward"] = _segment_backward(network, ranges, trunk, architecture)
    return graphs
