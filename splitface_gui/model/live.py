"""The smaller, pretrained network that SplitFace ships."""

from torch import nn

from splitface_gui.model.network import Network, SegmentLinear, fusion_head
from splitface_gui.model.resnet import Block, Stem, resnet_18


class Live(Network):
    """FULL is a ResNet-18. The segments share its first three stages, cut to one block each."""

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
