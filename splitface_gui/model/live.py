"""The smaller, pretrained network that SplitFace ships."""

from torch import nn

from splitface_gui.model.layers import Conv, Sum, doubling
from splitface_gui.model.network import Network, SegmentLinear, fusion_head
from splitface_gui.model.resnet import Block, Stem


class Live(Network):
    """FULL is a ResNet-18. The segments share its first three stages, cut to one block each."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        last_stage = nn.Sequential(Block(4, 0), Block(4, 1), Conv(512, 256, 1, relu=False), doubling())
        lateral = Conv(256, 256, 1, relu=False)  # gives the activation map stage 3's finer grid
        blocks = [Block(stage, number) for stage in (1, 2, 3) for number in (0, 1)]
        self.full_trunk = nn.Sequential(Stem(), *blocks, Sum(last_stage, lateral))
        self.full_head = nn.Linear(256, attributes)

        shared = nn.Sequential(Stem(), Block(1, 0), Block(2, 0), Block(3, 0))
        self.segment_trunks = nn.ModuleList([shared])
        self.segment_neck = SegmentLinear(256, 128)
        self.segment_head = SegmentLinear(128, attributes)
        self.fusion_trunk = None
        self.fusion_head = fusion_head(256 + 128, attributes)
        self._early = [self.full_trunk[0], *blocks[:2], shared[0]]

    def early_layers(self) -> list[nn.Module]:
        return self._early
