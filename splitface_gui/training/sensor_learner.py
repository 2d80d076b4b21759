"""The occlusion sensor together with its loss."""

from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.model.layers import Conv
from splitface_gui.model.sensor_network import SensorNetwork
from splitface_gui.training.freezing import PartlyFrozen

_DICE_WEIGHT = 0.15
_DICE_SMOOTHING = 0.02


class SensorLearner(PartlyFrozen):
    def __init__(self, network: SensorNetwork, freeze_stem: bool = False) -> None:
        super().__init__()
        self.network = network
        if freeze_stem:
            self.freeze(network.encoder[:1])

    def forward(self, _fraction: float, pixels: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        """Cross-entropy plus a Dice loss for each picture, which makes a finger count as much as a scarf."""
        logits = self.network(pixels).float()
        probs = logits.sigmoid()
        both, either = ((weights * part).mean(dim=(1, 2, 3)) for part in (2 * probs * targets, probs + targets))
        dice = (both + _DICE_SMOOTHING) / (either + _DICE_SMOOTHING)
        return functional.binary_cross_entropy_with_logits(logits, targets, weights) + _DICE_WEIGHT * (1 - dice).mean()

    def start_from(self, source: SensorNetwork) -> None:
        """Take another sensor's weights, or only its encoder's if its architecture differs."""
        if type(source) is type(self.network):
            self.network.load_state_dict(source.state_dict())
            return
        for ours, theirs in zip(self.network.encoder, source.encoder, strict=True):
            ours.load_state_dict(theirs.state_dict())
        self.start_from_priors()

    @torch.no_grad()
    def start_from_priors(self) -> None:
        """The last layer is a batch norm, whose default scale and bias could never give a confident logit."""
        last = cast(Conv, self.network.trunk[-1]).norm
        last.weight.fill_(4)
        last.bias.fill_(-3.5)
