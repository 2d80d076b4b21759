"""Putting weights on the steps of the 8-bit runtime, so that their errors cancel (as GPTQ: Frantar and others, 2023).

Rounding each to its nearest step moves FULL's logits by about 0.4: an early layer's inputs are so alike that its errors
add up. The rounded weights are stored as any others, and `int8.py` finds the same steps again.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.int8 import MAX_WEIGHT

_DAMPING = 1e-3  # of an input's mean square, so that nothing relies on a likeness of inputs that few faces showed
_MAX_INPUTS = 750  # of an output; wider layers come later, and lose little to plain rounding
_PATCHES = 2000  # of each batch, for each layer


@contextmanager
def measuring_hessians(layers: Iterable[nn.Conv2d]) -> Iterator[dict[nn.Conv2d, Tensor]]:
    """Run batches inside this block; the dictionary sums the outer products of each layer's patches."""
    moments: dict[nn.Conv2d, Tensor] = {}

    def note(layer: nn.Conv2d, inputs: tuple[Tensor]) -> None:
        patches = functional.unfold(inputs[0], layer.kernel_size, padding=layer.padding, stride=layer.stride)  # type: ignore[arg-type]
        rows = patches.mT.flatten(0, 1)
        rows = rows[torch.linspace(0, len(rows) - 1, min(len(rows), _PATCHES)).long()]
        moments[layer] = moments.get(layer, 0) + rows.T @ rows

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(note))
        yield moments


@torch.no_grad()
def gptq(kernel: Tensor, moments: Tensor) -> Tensor:
    """One input's weights are rounded at a time, strongest first, and those of the rest make up for the error."""
    order = moments.diagonal().argsort(descending=True, stable=True)
    moments = moments.double()[order][:, order]
    moments += torch.eye(len(order)) * (_DAMPING * moments.diagonal().mean() + 1e-9)
    amends = torch.linalg.cholesky(moments.inverse(), upper=True)
    weights = kernel.flatten(1)[:, order].double()
    steps = weights.abs().amax(dim=1, keepdim=True).clamp(min=1e-30) / MAX_WEIGHT
    codes = (weights / steps).T.contiguous()
    largest = codes * (codes.abs() > MAX_WEIGHT - 1e-6)  # these stay, since they set the steps
    for row, (code, fixed) in enumerate(zip(codes, largest, strict=True)):
        near = torch.where(fixed != 0, fixed, code).round().clamp(-MAX_WEIGHT, MAX_WEIGHT)
        codes[row:].addr_(amends[row, row:] / amends[row, row], near - code)
    return (codes.T * steps)[:, order.argsort()].reshape(kernel.shape).to(kernel.dtype)


@contextmanager
def gptq_rounding(network: nn.Module) -> Iterator[None]:
    """Run batches through the network inside this block; afterwards its weights are rounded to suit them."""
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    with measuring_hessians(layer for layer in layers if layer.weight[0].numel() <= _MAX_INPUTS) as moments:
        yield
    for layer, summed in moments.items():
        layer.weight.detach().copy_(gptq(layer.weight, summed))
