"""The network that SplitFace is compared with: one ResNet-18 on the whole face."""

from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.network import Network
from splitface_gui.model.resnet import resnet_18


class Ordinary(Network):
    """`live`'s FULL, with no segments and no GP."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        self.full_trunk = resnet_18()
        self.full_head = nn.Linear(256, attributes)

    def forward(self, full_pixels: Tensor, crops: Tensor, visible: Tensor) -> Tensor:
        return functional.pad(self.full(full_pixels).logits[:, None], (0, 0, 0, len(PREDICTORS) - 1))

    def output_biases(self) -> list[Tensor]:
        return [self.full_head.bias]

    def early_layers(self) -> list[nn.Module]:
        return list(self.full_trunk.children())[:3]
