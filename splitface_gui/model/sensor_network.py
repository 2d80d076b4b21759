"""A small U-shaped network that marks the hidden pixels of an aligned face."""

from torch import Tensor, nn

from splitface_gui.model.layers import Conv, Sum, doubling, normalised
from splitface_gui.model.resnet import Block, Stem


def _level(deeper: list[nn.Module], deep_width: int, width: int, outputs: int) -> Sum:
    """Go deeper at half the size, and add what comes back to what was here."""
    return Sum(
        nn.Sequential(*deeper, Conv(deep_width, outputs, 1, relu=False), doubling()),
        Conv(width, outputs, 1, relu=False),
    )


class SensorNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        middle = _level([Block(3, 0), Block(3, 1)], 256, 128, 64)
        top = _level([Block(2, 0), middle, Conv(64, 48)], 48, 64, 16)
        self.trunk = nn.Sequential(Stem(), top, Conv(16, 1, relu=False))

    def forward(self, pixels: Tensor) -> Tensor:
        """(N, 1, height / 4, width / 4) logits."""
        return self.trunk(normalised(pixels))
