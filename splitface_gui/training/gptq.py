"""GPTQ (Frantar and others, 2023): rounding weights to the 8-bit runtime's grid so that their errors cancel.

Rounding each weight to the nearest level moves FULL's logits by about 0.4, because an early layer's inputs are highly
correlated and its errors add up. The rounded weights are stored as floats, from which `int8.py` recovers the grid.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.int8 import MAX_WEIGHT
from splitface_gui.model.layers import forward_hooks

_DAMPING = 1e-3  # added to the Hessian's diagonal, as a fraction of that diagonal's mean
_MAX_INPUTS = 750  # a layer with a larger fan-in is deep in the network, and loses little to plain rounding
_PATCHES = 2000  # how many are sampled from each batch, for each layer


@contextmanager
def measuring_hessians(layers: Iterable[nn.Conv2d]) -> Iterator[dict[nn.Conv2d, Tensor]]:
    """Run batches inside this block. The dictionary then holds each layer's Hessian XᵀX, over its input patches X."""
    hessians: dict[nn.Conv2d, Tensor] = {}

    def record(layer: nn.Conv2d, inputs: tuple[Tensor], _output: Tensor) -> None:
        patches = functional.unfold(inputs[0], layer.kernel_size, padding=layer.padding, stride=layer.stride)  # type: ignore[arg-type]
        rows = patches.mT.flatten(0, 1)
        rows = rows[torch.linspace(0, len(rows) - 1, min(len(rows), _PATCHES)).long()]
        hessians[layer] = hessians.get(layer, 0) + rows.T @ rows

    with forward_hooks(layers, record):
        yield hessians


@torch.no_grad()
def gptq(kernel: Tensor, hessian: Tensor) -> Tensor:
    """Round one input's weights at a time, strongest input first, and update the remaining ones to cancel the error."""
    order = hessian.diagonal().argsort(descending=True, stable=True)
    hessian = hessian.double()[order][:, order]
    hessian += torch.eye(len(order)) * (_DAMPING * hessian.diagonal().mean() + 1e-9)
    cholesky = torch.linalg.cholesky(hessian.inverse(), upper=True)
    weights = kernel.flatten(1)[:, order].double()
    steps = weights.abs().amax(dim=1, keepdim=True).clamp(min=1e-30) / MAX_WEIGHT
    codes = (weights / steps).T.contiguous()
    largest = codes * (codes.abs() > MAX_WEIGHT - 1e-6)  # each channel's largest is kept, since it sets the scale
    for row, (code, fixed) in enumerate(zip(codes, largest, strict=True)):
        near = torch.where(fixed != 0, fixed, code).round().clamp(-MAX_WEIGHT, MAX_WEIGHT)
        codes[row:].addr_(cholesky[row, row:] / cholesky[row, row], near - code)
    return (codes.T * steps)[:, order.argsort()].reshape(kernel.shape).to(kernel.dtype)


@contextmanager
def gptq_rounding(network: nn.Module) -> Iterator[None]:
    """Run batches through the network inside this block; afterwards its weights are rounded to suit them."""
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    with measuring_hessians(layer for layer in layers if layer.weight[0].numel() <= _MAX_INPUTS) as hessians:
        yield
    for layer, hessian in hessians.items():
        layer.weight.detach().copy_(gptq(layer.weight, hessian))
