"""Freezing layers during training."""

from collections.abc import Iterable
from typing import Self

from torch import nn


class PartlyFrozen(nn.Module):
    """A frozen layer keeps its weights, and its normalisation's statistics too."""

    def __init__(self) -> None:
        super().__init__()
        self.frozen: list[nn.Module] = []

    def freeze(self, layers: Iterable[nn.Module]) -> None:
        self.frozen += [layer.requires_grad_(False) for layer in layers]

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for layer in self.frozen:
            layer.eval()
        return self
