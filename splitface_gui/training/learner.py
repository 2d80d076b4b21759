"""A network together with its loss, which is what the training loop takes."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.datasets.splits import attribute_key
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.committees import active
from splitface_gui.model.inputs import GP, PREDICTORS
from splitface_gui.model.network import Network
from splitface_gui.training.freezing import PartlyFrozen
from splitface_gui.training.loss import loss
from splitface_gui.training.recipe import Recipe

_SMALL = 0.75  # FULL's relative size early in a run
_OUTPUT_LAYERS = ("full_head.", "segment_head.", "fusion_head.3.")


def attribute_axis(name: str, value: Tensor) -> int | None:
    """The axis along which a tensor of a network's state has one entry for each attribute, if it has one."""
    return value.dim() - (2 if name.endswith("weight") else 1) if name.startswith(_OUTPUT_LAYERS) else None


class Learner(PartlyFrozen):
    priors: Tensor
    kept: Tensor  # (16, attributes): the outputs that pruning has left
    information: Tensor  # of every output, just before pruning

    def __init__(self, network: Network, priors: np.ndarray, recipe: Recipe) -> None:
        super().__init__()
        self.network, self._recipe = network, recipe
        self.register_buffer("priors", torch.tensor(priors, dtype=torch.float32))
        self.register_buffer("kept", torch.ones(len(PREDICTORS), len(priors), dtype=torch.bool))
        self.kept[GP:] = bool(ARCHITECTURES[recipe.architecture].segment_side)
        self.register_buffer("information", torch.zeros(self.kept.shape))
        if recipe.freeze_early_layers:
            self.freeze(network.early_layers())

    @torch.no_grad()
    def start_from_priors(self) -> None:
        """Set the output biases to the priors' logits, so that the first steps need not learn them."""
        if not self._recipe.prior_weighted:
            for bias in self.network.output_biases():
                bias.copy_(self.priors.logit())

    def start_from(self, source: Network, theirs: tuple[str, ...], ours: tuple[str, ...]) -> None:
        """Take another model's weights. Attributes that it does not know begin as guesses."""
        self.start_from_priors()
        theirs = tuple(map(attribute_key, theirs))
        ours = tuple(map(attribute_key, ours))
        common = [name for name in ours if name in theirs]
        our_rows, their_rows = (
            torch.tensor([names.index(name) for name in common], dtype=torch.long) for names in (ours, theirs)
        )
        state = self.network.state_dict()
        for name, value in source.state_dict().items():
            if (axis := attribute_axis(name, value)) is not None:
                state[name].index_copy_(axis, our_rows, value.index_select(axis, their_rows))
            else:
                state[name].copy_(value)

    def full_scale(self, fraction: float) -> float:
        """Progressive resizing: early in a run FULL's picture is smaller, which is faster and teaches as much."""
        return _SMALL if fraction < self._recipe.small_until else 1

    def forward(
        self, fraction: float, full: Tensor, crops: Tensor, visible: Tensor, labels: Tensor, known: Tensor
    ) -> Tensor:
        if (scale := self.full_scale(fraction)) < 1:
            small = functional.interpolate(full.permute(0, 3, 1, 2).float(), scale_factor=scale, mode="bilinear")
            full = small.permute(0, 2, 3, 1)
        counted = active(visible.bool())[:, :, None] & self.kept & known[:, None]
        return loss(self.network(full, crops, visible), labels, counted, self.priors, self._recipe)
