"""The architecture that presets call `ordinary`: the baseline that SplitFace is compared with."""

from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.network import Branch, Network, Outputs
from splitface_gui.model.resnet import SLIM_WIDTHS, blocks_of, resnet_18

_DETAIL_BLOCKS = 4  # up to the layer that taught attributes read


class WholeFaceResNet(Network):
    """One ResNet-18 on the whole face. It has only FULL, so the other predictors' outputs are zero."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        self.full_trunk = resnet_18()
        self.full_head = nn.Linear(256, attributes)

    def outputs(self, full: Branch, crops: Tensor, visible: Tensor) -> Outputs:
        count, attributes = full.logits.shape
        logits = functional.pad(full.logits[:, None], (0, 0, 0, len(PREDICTORS) - 1))
        return Outputs(logits, full.maps, logits.new_zeros(count, len(SEGMENTS), attributes, 1, 1))

    def output_biases(self) -> list[Tensor]:
        return [self.full_head.bias]

    def early_layers(self) -> list[nn.Module]:
        return list(self.full_trunk.children())[:3]


class SlimWholeFaceResNet(WholeFaceResNet):
    """The same network with its last two stages as narrow as a slim FULL's. They hold nearly all the weights."""

    def __init__(self, attributes: int) -> None:
        super().__init__(attributes)
        for block, width in list(zip(blocks_of(self), SLIM_WIDTHS, strict=True))[_DETAIL_BLOCKS:]:
            block.resize(width)
