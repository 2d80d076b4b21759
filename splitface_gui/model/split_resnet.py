"""SPLITFACE's predictors on pretrained ResNet-18 layers: the architectures that presets call `live` and `slim`."""

from torch import nn

from splitface_gui.model.network import Network, SegmentLinear, fusion_head
from splitface_gui.model.resnet import SLIM_WIDTHS, Block, Stem, blocks_of, resnet_18, stems_of

_SLIM_STEM_KERNEL = 6  # after space-to-depth (see int8.py) this is a 3×3 convolution, where ResNet's 7 needs 4×4
_SLIM_SEGMENT_WIDTHS = (32, 96, 128)


class SplitResNet(Network):
    """FULL is a ResNet-18. The segments share one trunk: a stem, and one block of each of the first three stages."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        self.full_trunk = resnet_18()
        self.full_head = nn.Linear(256, attributes)

        shared = nn.Sequential(Stem(), Block(1, 0), Block(2, 0), Block(3, 0))
        self.segment_trunks = nn.ModuleList([shared])
        self.segment_neck = SegmentLinear(256, 128)
        self.segment_head = SegmentLinear(128, attributes)
        self.fusion_trunk = None
        self.fusion_head = fusion_head(256 + 128, attributes)
        self._early = [*list(self.full_trunk.children())[:3], shared[0]]

    def early_layers(self) -> list[nn.Module]:
        return self._early


class SlimSplitResNet(SplitResNet):
    """The same network with smaller stems and narrower blocks, to be distilled from a trained `SplitResNet`."""

    def __init__(self, attributes: int) -> None:
        super().__init__(attributes)
        for stem in stems_of(self):
            stem.resize(_SLIM_STEM_KERNEL)
        for block, width in zip(blocks_of(self), SLIM_WIDTHS + _SLIM_SEGMENT_WIDTHS, strict=True):
            block.resize(width)
