"""A small U-Net that segments the covered pixels of an aligned face."""

from torch import Tensor, nn

from splitface_gui.model.layers import Conv, Residual, normalised, upsample
from splitface_gui.model.resnet import Block, Stem


def _level(deeper: list[nn.Module], deep_width: int, width: int, outputs: int) -> Residual:
    """One level of the U: the `deeper` layers halve the size, and their output is upsampled and added to a skip."""
    return Residual(
        nn.Sequential(*deeper, Conv(deep_width, outputs, 1, relu=False), upsample()),
        Conv(width, outputs, 1, relu=False),
    )


class SensorNetwork(nn.Module):
    stride = 4  # pixels of its input for each cell of its output

    def __init__(self) -> None:
        super().__init__()
        stem = Stem()
        middle = _level([Block(3, 0), Block(3, 1)], 256, 128, 64)
        self.encoder: list[nn.Module] = [stem, Block(2, 0), middle, Conv(64, 48)]  # the layers that both sensors share
        self.trunk = self._with_decoder(stem, self.encoder[1:])

    @staticmethod
    def _with_decoder(stem: Stem, deeper: list[nn.Module]) -> nn.Sequential:
        return nn.Sequential(stem, _level(deeper, 48, 64, 16), Conv(16, 1, relu=False))

    def forward(self, pixels: Tensor) -> Tensor:
        """(N, 1, height / stride, width / stride) logits."""
        return self.trunk(normalised(pixels))


class FineSensorNetwork(SensorNetwork):
    """A deeper decoder with twice the resolution, which can tell fingers from the gaps between them."""

    stride = 2

    @staticmethod
    def _with_decoder(stem: Stem, deeper: list[nn.Module]) -> nn.Sequential:
        edges = nn.Sequential(Conv(64, 32), Conv(32, 32, 1, relu=False))
        joined = Residual(nn.Sequential(*deeper, Conv(48, 32, 1, relu=False), upsample()), edges)
        finest = _level([stem[1], joined, Conv(32, 32), Conv(32, 32)], 32, 64, 16)
        return nn.Sequential(stem.first, finest, Conv(16, 1, relu=False))
