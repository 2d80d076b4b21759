"""A network's predictors as ONNX graphs: 8-bit trunks, and the heads of `network.py` in floats."""

import numpy as np
from torch import Tensor

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.int8 import Graph, Ranges
from splitface_gui.model.network import Network


def _pooled(graph: Graph, features: str) -> str:
    return graph.node("ReduceMean", features, axes=[2, 3], keepdims=0)


def _mixed(graph: Graph, weight: str | Tensor, features: str) -> str:
    """A 1×1 convolution whose (outputs, inputs) weight may differ from one picture to the next."""
    product = graph.node("MatMul", weight, graph.node("Reshape", features, [0, 0, -1]))
    return graph.node("Reshape", product, graph.node("Concat", [0, 0], graph.node("Shape", features, start=2), axis=0))


def _branch(graph: Graph, features: str, weight: str | Tensor, bias: str | Tensor) -> bytes:
    maps = _mixed(graph, weight, features)
    return graph.serialised(features, maps, graph.node("Add", _pooled(graph, maps), bias))


def _segments(graph: Graph, network: Network, index: int, side: int) -> bytes:
    features = graph.trunk(network.segment_trunks[index], (side, side))
    which = graph.input("which", np.int64, [None])
    if network.segment_neck is not None:
        weight, bias = network.segment_neck.weights()
        mixed = _mixed(graph, graph.node("Gather", weight, which), features)
        features = graph.node("Relu", graph.node("Add", mixed, graph.node("Gather", bias[..., None, None], which)))
    return _branch(graph, features, *(graph.node("Gather", part, which) for part in network.segment_head.weights()))


def _fusion(graph: Graph, network: Network) -> bytes:
    """`segments` is zero where a segment is hidden, and `count` says how many are not."""
    full = graph.input("full", np.float32, [None] * 4)
    segments = graph.input("segments", np.float32, [None, len(SEGMENTS), None, None, None])
    count = graph.input("count", np.float32, [None, 1])
    if network.fusion_trunk is None:
        total = graph.node("ReduceSum", graph.node("ReduceMean", segments, axes=[3, 4], keepdims=0), [1], keepdims=0)
        local = graph.node("Div", total, graph.node("Max", count, np.float32(1)))
    else:
        shape = graph.node("Concat", [0, -1], graph.node("Shape", segments, start=3), axis=0)
        top = max(graph.top(list(trunk.children())[-1]) for trunk in network.segment_trunks)
        stacked = graph.quantised(graph.node("Reshape", segments, shape), top)
        local = _pooled(graph, graph.floats(graph.layer(network.fusion_trunk, stacked)))
    first, last = network.fusion_head[0], network.fusion_head[-1]
    joined = graph.node("Concat", _pooled(graph, full), local, axis=1)
    inner = graph.node("Relu", graph.node("Gemm", joined, first.weight, first.bias, transB=1))
    return graph.serialised(graph.node("Gemm", inner, last.weight, last.bias, transB=1))


def predictor_graphs(network: Network, ranges: Ranges, architecture: Architecture) -> list[bytes]:
    """FULL's, GP's, and one for each segment trunk."""
    graph = Graph(network, ranges)
    features = graph.trunk(network.full_trunk, architecture.full_size)
    full = _branch(graph, features, network.full_head.weight, network.full_head.bias)
    if not architecture.segment_side:
        return [full]
    trunks = range(len(network.segment_trunks))
    return [
        full,
        _fusion(Graph(network, ranges), network),
        *(_segments(Graph(network, ranges), network, i, architecture.segment_side) for i in trunks),
    ]
