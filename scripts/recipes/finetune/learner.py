"""Training only the layers after the detail layers, on features that the frozen ones have already computed."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import FIRST_SEGMENT, GP, PREDICTORS
from splitface_gui.model.network import Network
from splitface_gui.training.learner import Learner
from splitface_gui.training.recipe import Recipe

# Weights in the loss. What is new must be learnt in a short run, and the rest only has to be kept.
_EMPHASIS = dict.fromkeys(ADDED, 4) | {"Male": 3}
_SEGMENT_WEIGHT = 0.5  # of each one, where FULL and GP have 1


class LateLearner(Learner):
    def __init__(self, network: Network, priors: np.ndarray, recipe: Recipe) -> None:
        super().__init__(network, priors, recipe)
        architecture = ARCHITECTURES[recipe.architecture]
        trunks = [network.full_trunk, *(network.segment_trunks if architecture.segment_side else ())]
        self.late_layers = []
        for trunk, detail in zip(trunks, architecture.detail_layers, strict=False):
            layers = list(trunk.children())
            self.freeze(layers[: detail + 1])
            self.late_layers.append(nn.Sequential(*layers[detail + 1 :]))
        self._weights = torch.tensor([_EMPHASIS.get(name, 1.0) for name in ATTRIBUTES]).repeat(len(self.kept), 1)
        self._weights[FIRST_SEGMENT:] *= _SEGMENT_WEIGHT

    def forward(self, _fraction: float, *batch: Tensor) -> Tensor:
        full, crops, visible, targets, known = batch
        network, weights = self.network, self._weights * known[:, None]
        whole = network.full_branch(self.late_layers[0](full.permute(0, 3, 1, 2)))
        logits = whole.logits[:, None].repeat(1, len(PREDICTORS), 1)
        if len(crops):
            segments = network.segment_branch(self.late_layers[1](crops.permute(0, 3, 1, 2)), visible.nonzero()[:, 1])
            features = segments.features.new_zeros(*visible.shape, *segments.features.shape[1:])
            features[visible] = segments.features
            logits[:, GP] = network.fuse(whole.features, features, visible)
            logits[:, FIRST_SEGMENT:][visible] = segments.logits
        weights = weights * (active(visible)[:, :, None] & self.kept)
        return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / known.numel()
