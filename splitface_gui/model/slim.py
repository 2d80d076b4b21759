"""The network that SplitFace ships: `live`, with fewer channels inside its blocks."""

from splitface_gui.model.live import Live
from splitface_gui.model.resnet import blocks_of

# The width between each block's two convolutions. FULL keeps its own up to the layer of its detail maps.
_FULL = (64, 64, 128, 128, 160, 128, 128, 96)
_SEGMENTS = (32, 96, 128)


class Slim(Live):
    def __init__(self, attributes: int) -> None:
        super().__init__(attributes)
        for block, width in zip(blocks_of(self), _FULL + _SEGMENTS, strict=True):
            block.resize(width)
