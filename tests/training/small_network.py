"""`live` in miniature, for the tests that are about the trainer. Run as a module, it is `splitface` with it."""

import sys

from torch import nn

from splitface_gui.cli.main import main
from splitface_gui.model.architectures import ARCHITECTURES, Architecture
from splitface_gui.model.layers import Conv
from splitface_gui.model.network import Network, SegmentLinear, fusion_head


class Small(Architecture):
    def network(self, attributes):
        def trunk():
            return nn.Sequential(Conv(3, 8, stride=2), Conv(8, 16, stride=2))

        network = Network()
        network.full_trunk = trunk()
        network.full_head = nn.Linear(16, attributes)
        network.segment_trunks = nn.ModuleList([trunk()])
        network.segment_neck = SegmentLinear(16, 16)
        network.segment_head = SegmentLinear(16, attributes)
        network.fusion_trunk = None
        network.fusion_head = fusion_head(32, attributes)
        return network


SMALL = Small("", (32, 40), 16)

if __name__ == "__main__":
    ARCHITECTURES["small"] = SMALL
    sys.exit(main())
