"""ResNet-18's parts, and their ImageNet weights."""

from typing import cast

import torch
from safetensors.torch import load_file
from torch import nn

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.inputs import PIXEL_MEAN, PIXEL_STD
from splitface_gui.model.layers import Conv, Residual, upsample

IMAGENET = "timm/resnet18.a1_in1k"
# In a slim ResNet-18, the number of channels between each block's two convolutions.
SLIM_WIDTHS = (32, 48, 80, 80, 160, 128, 128, 96)
_MEAN, _STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)


class Stem(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(Conv(3, 64, kernel=7, stride=2), nn.MaxPool2d(3, 2, 1))

    @property
    def first(self) -> Conv:
        return cast(Conv, self[0])

    def resize(self, kernel: int) -> None:
        """Replace the convolution with an untrained one of this kernel size."""
        self[0] = Conv(3, 64, kernel, stride=2)


class Block(Residual):
    """ResNet's basic block, number 0 or 1 of a stage from 1 to 4."""

    def __init__(self, stage: int, number: int) -> None:
        width = 32 << stage
        stride = 2 if stage > 1 and number == 0 else 1
        first, second = Conv(width // stride, width, stride=stride), Conv(width, width, relu=False)
        side = Conv(width // 2, width, 1, stride, relu=False) if stride == 2 else nn.Sequential()
        super().__init__(nn.Sequential(first, second), side)
        layer = f"layer{stage}.{number}"
        self.imagenet_names = {first: (f"{layer}.conv1", f"{layer}.bn1"), second: (f"{layer}.conv2", f"{layer}.bn2")}
        if isinstance(side, Conv):
            self.imagenet_names[side] = f"{layer}.downsample.0", f"{layer}.downsample.1"

    @property
    def convolutions(self) -> tuple[Conv, Conv]:
        first, second = self.main.children()
        return cast(Conv, first), cast(Conv, second)

    @property
    def width(self) -> int:
        """The number of channels between its two convolutions."""
        return self.convolutions[0].conv.out_channels

    def resize(self, width: int) -> None:
        """Replace both convolutions with untrained ones of this width. No ImageNet weights fit them."""
        first, second = (layer.conv for layer in self.convolutions)
        self.main = nn.Sequential(
            Conv(first.in_channels, width, stride=first.stride[0]), Conv(width, second.out_channels, relu=False)
        )
        self.imagenet_names = {}


def stems_of(network: nn.Module) -> list[Stem]:
    return [module for module in network.modules() if isinstance(module, Stem)]


def blocks_of(network: nn.Module) -> list[Block]:
    return [module for module in network.modules() if isinstance(module, Block)]


def resnet_18() -> nn.Sequential:
    """ResNet-18 with one top-down step of a feature pyramid, which gives 256 features on the third stage's grid."""
    last_stage = nn.Sequential(Block(4, 0), Block(4, 1), Conv(512, 256, 1, relu=False), upsample())
    lateral = Conv(256, 256, 1, relu=False)
    blocks = [Block(stage, number) for stage in (1, 2, 3) for number in (0, 1)]
    return nn.Sequential(Stem(), *blocks, Residual(last_stage, lateral))


def _imagenet_weights() -> dict[str, torch.Tensor]:
    from huggingface_hub import hf_hub_download

    try:
        weights = load_file(hf_hub_download(IMAGENET, "model.safetensors"))
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        raise SplitFaceError(f"could not download the ImageNet weights {IMAGENET} ({describe(error)})") from error
    # The weights expect ImageNet's normalisation, so fold the difference from ours into the first layer.
    kernel = weights["conv1.weight"] / torch.tensor(_STD).view(1, 3, 1, 1)
    weights["bn1.running_mean"] -= kernel.sum(dim=(2, 3)) @ (PIXEL_MEAN - torch.tensor(_MEAN))
    weights["conv1.weight"] = kernel * PIXEL_STD
    return weights


def load_imagenet(network: nn.Module) -> None:
    """Load ImageNet weights into every stem and block of the network."""
    names: dict[Conv, tuple[str, str]] = {}
    for module in network.modules():
        if isinstance(module, Stem):
            names[module.first] = "conv1", "bn1"
        elif isinstance(module, Block):
            names |= module.imagenet_names
    weights = _imagenet_weights() if names else {}
    for layer, (conv, norm) in names.items():
        layer.conv.load_state_dict({"weight": weights[f"{conv}.weight"]})
        layer.norm.load_state_dict({key: weights[f"{norm}.{key}"] for key in layer.norm.state_dict()})
