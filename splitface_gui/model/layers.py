"""The few layers that every trunk is made of. `int8.py` has an integer twin of each."""

from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.inputs import PIXEL_CENTRE, PIXEL_SPREAD


def normalised(pixels: Tensor) -> Tensor:
    """(N, H, W, 3) bytes as (N, 3, H, W) numbers, left channels-last in memory."""
    return (pixels.permute(0, 3, 1, 2).float() - PIXEL_CENTRE) / PIXEL_SPREAD


class Conv(nn.Module):
    """Convolution, batch normalisation and ReLU."""

    def __init__(self, inputs: int, outputs: int, kernel: int = 3, stride: int = 1, relu: bool = True) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.relu = relu

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(self.conv(x))
        return x.relu_() if self.relu else x


class Sum(nn.Module):
    """The ReLU of two branches added together."""

    def __init__(self, main: nn.Module, side: nn.Module) -> None:
        super().__init__()
        self.main, self.side = main, side

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.main(x) + self.side(x), inplace=True)


def doubling() -> nn.Upsample:
    return nn.Upsample(scale_factor=2, mode="nearest")
