"""The occlusion sensor together with its loss."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.layers import Conv
from splitface_gui.model.sensor_network import SensorNetwork


class SensorLearner(nn.Module):
    def __init__(self, network: SensorNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, _share: float, pixels: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.network(pixels).float(), targets, weights)

    @torch.no_grad()
    def start_from_priors(self) -> None:
        """The last layer normalises its output, so it needs a wide scale and a low centre to be sure of anything."""
        last = cast(Conv, self.network.trunk[-1]).norm
        last.weight.fill_(4)
        last.bias.fill_(-3.5)
