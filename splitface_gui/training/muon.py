"""Muon (Jordan and others, 2024) for convolutions that batch normalisation follows."""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.9
_FLOOR = 1e-5  # added to each squared singular value, so that directions that are mostly noise stay weak


def orthogonalize(step: Tensor) -> Tensor:
    """For `step` = U S Vᵀ, return U Vᵀ scaled to a Frobenius norm of 1. Zero stays zero."""
    if step.shape[0] > step.shape[1]:
        return orthogonalize(step.T).T
    step = step / step.norm().clamp(min=1e-30)
    gram = step @ step.T
    energies, axes = torch.linalg.eigh(gram.cpu() if gram.is_mps else gram)  # Apple's GPU has no eigh
    whitened = ((axes * (energies.clamp(min=0) + _FLOOR).rsqrt()) @ axes.T).to(step.device) @ step
    return whitened.div_(whitened.norm().clamp(min=1e-30))


class Muon(torch.optim.Optimizer):
    """Each step turns a layer's weights by `lr` radians at most, and keeps their norm.

    Normalisation makes that norm meaningless, so an angle suits any starting weights. A plain learning rate does not:
    the ImageNet weights are about ten times as large as new ones, and would hardly move.
    """

    def __init__(self, kernels: Iterable[Tensor], lr: float) -> None:
        super().__init__(kernels, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for kernel in group["params"]:
            if kernel.grad is None:
                continue
            if not self.state[kernel]:
                self.state[kernel]["momentum"] = torch.zeros_like(kernel)
            momentum = self.state[kernel]["momentum"].lerp_(kernel.grad, 1 - _MOMENTUM)
            nesterov = kernel.grad.lerp(momentum, _MOMENTUM).permute(0, 2, 3, 1)  # channels last, as it is in memory
            norm = kernel.norm()
            kernel.sub_(
                orthogonalize(nesterov.flatten(1)).reshape(nesterov.shape).permute(0, 3, 1, 2).mul_(group["lr"] * norm)
            )
            kernel.mul_(norm / kernel.norm())
