"""The architecture that presets call `paper`."""

from torch import nn

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.layers import Conv
from splitface_gui.model.network import Network, SegmentLinear, fusion_head


def _plain_trunk(*widths: int | None) -> nn.Sequential:
    """A 3×3 convolution for each width, and max pooling for each None."""
    layers: list[nn.Module] = []
    channels = 3
    for width in widths:
        layers.append(nn.MaxPool2d(3, 2) if width is None else Conv(channels, width))
        channels = width or channels
    return nn.Sequential(*layers)


class PaperNetwork(Network):
    """SPLITFACE Table I: a plain convolutional trunk for FULL, and another for each segment."""

    def __init__(self, attributes: int) -> None:
        super().__init__()
        self.full_trunk = _plain_trunk(32, None, 64, None, 64, None, 128, None, 128, 256, None, 256)
        self.full_head = nn.Linear(256, attributes)
        self.segment_trunks = nn.ModuleList(_plain_trunk(32, None, 64, 64, None, 128, None, 128, 256) for _ in SEGMENTS)
        self.segment_neck = None
        self.segment_head = SegmentLinear(256, attributes, shared=False)
        self.fusion_trunk = Conv(256 * len(SEGMENTS), 512)
        self.fusion_head = fusion_head(256 + 512, attributes)
