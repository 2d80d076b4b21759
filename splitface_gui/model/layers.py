"""The few layers that every trunk is made of. `int8.py` and `backward.py` can translate each of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.inputs import PIXEL_MEAN, PIXEL_STD


def normalised(pixels: Tensor) -> Tensor:
    """(N, H, W, 3) bytes as standardised (N, 3, H, W) floats, which stay channels-last in memory."""
    return (pixels.permute(0, 3, 1, 2).float() - PIXEL_MEAN) / PIXEL_STD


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


class Residual(nn.Module):
    """relu(main(x) + side(x))"""

    def __init__(self, main: nn.Module, side: nn.Module) -> None:
        super().__init__()
        self.main, self.side = main, side

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.main(x) + self.side(x), inplace=True)


def upsample() -> nn.Upsample:
    return nn.Upsample(scale_factor=2, mode="nearest")


@contextmanager
def forward_hooks(layers: Iterable[nn.Module], hook: Callable[..., None]) -> Iterator[None]:
    """Inside this block, `hook(layer, inputs, output)` is called after each of the layers has run."""
    with ExitStack() as handles:
        for layer in layers:
            handles.enter_context(layer.register_forward_hook(hook))
        yield
