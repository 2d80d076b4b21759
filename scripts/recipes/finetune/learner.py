"""Training only the layers after the detail layers, towards targets that are probabilities."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import FIRST_SEGMENT
from splitface_gui.model.network import Network
from splitface_gui.training.learner import Learner
from splitface_gui.training.recipe import Recipe

# Weights in the loss. The added attributes are rare, and a wrong `Male` matters more than other mistakes.
_EMPHASIS = torch.tensor([3.0 if name in (*ADDED, "Male") else 1 for name in ATTRIBUTES])
_SEGMENT_WEIGHT = 0.5  # of each one, where FULL and GP have 1


class LateLearner(Learner):
    def __init__(self, network: Network, priors: np.ndarray, recipe: Recipe) -> None:
        super().__init__(network, priors, recipe)
        architecture = ARCHITECTURES[recipe.architecture]
        trunks = [network.full_trunk, *(network.segment_trunks if architecture.segment_side else ())]
        self.late_layers: list[nn.Module] = []
        for trunk, detail in zip(trunks, architecture.detail_layers, strict=False):
            layers = list(trunk.children())
            self.freeze(layers[: detail + 1])
            self.late_layers += layers[detail + 1 :]

    def forward(
        self, fraction: float, full: Tensor, crops: Tensor, visible: Tensor, targets: Tensor, known: Tensor
    ) -> Tensor:
        logits = self.network(full, crops, visible)
        weights = (active(visible)[:, :, None] & self.kept & known[:, None]) * _EMPHASIS.to(logits.device)
        weights[:, FIRST_SEGMENT:] *= _SEGMENT_WEIGHT
        targets = targets[:, None].expand_as(logits)
        return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / known.numel()
