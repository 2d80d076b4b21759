"""The loss over all 16 predictors."""

import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.model.inputs import FIRST_SEGMENT, FULL
from splitface_gui.training.recipe import Recipe


def prior_weights(labels: Tensor, priors: Tensor) -> Tensor:
    """SPLITFACE eq. 6: the rarer value of an attribute weighs more."""
    return torch.where(labels, 1 - priors, priors)


def loss(logits: Tensor, labels: Tensor, counted: Tensor, priors: Tensor, recipe: Recipe) -> Tensor:
    """SPLITFACE eq. 5, for each face and attribute. `counted` marks the logits that take part."""
    targets = labels[:, None].float().repeat(1, logits.shape[1], 1)
    # FULL has seen all that a segment has, so its score is a steadier target than a noisy label alone.
    targets[:, FIRST_SEGMENT:].lerp_(logits[:, FULL, None].detach().sigmoid(), recipe.distillation)
    weights = counted.float()
    if recipe.prior_weighted:
        weights = weights * prior_weights(labels, priors)[:, None]
    return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / labels.numel()
