"""The occlusion sensor together with its loss."""

from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.model.layers import Conv
from splitface_gui.model.sensor_network import SensorNetwork
from splitface_gui.training.freezing import PartlyFrozen

_OVERLAP = 0.15  # the weight of each picture's overlap, beside the cells' cross-entropy
_SMALLEST = 0.02  # of a picture; the overlap of less than this counts for little


class SensorLearner(PartlyFrozen):
    def __init__(self, network: SensorNetwork, freeze_stem: bool = False) -> None:
        super().__init__()
        self.network = network
        if freeze_stem:
            self.freeze(network.encoder[:1])

    def forward(self, _share: float, pixels: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        """Cross-entropy alone lets a finger count for nothing beside a scarf, so Dice's overlap is added."""
        logits = self.network(pixels).float()
        probs = logits.sigmoid()
        both, either = ((weights * part).mean(dim=(1, 2, 3)) for part in (2 * probs * targets, probs + targets))
        overlap = (both + _SMALLEST) / (either + _SMALLEST)
        return functional.binary_cross_entropy_with_logits(logits, targets, weights) + _OVERLAP * (1 - overlap).mean()

    def start_from(self, source: SensorNetwork) -> None:
        """Of a sensor of the other architecture, only the encoder fits."""
        if type(source) is type(self.network):
            self.network.load_state_dict(source.state_dict())
            return
        for ours, theirs in zip(self.network.encoder, source.encoder, strict=True):
            ours.load_state_dict(theirs.state_dict())
        self.start_from_priors()

    @torch.no_grad()
    def start_from_priors(self) -> None:
        """The last layer normalises its output, so it needs a wide scale and a low centre to be sure of anything."""
        last = cast(Conv, self.network.trunk[-1]).norm
        last.weight.fill_(4)
        last.bias.fill_(-3.5)
