"""The network that SplitFace ships: `live`, with smaller stems and fewer channels inside its blocks."""

from splitface_gui.model.live import Live
from splitface_gui.model.resnet import blocks_of, stems_of

_STEM = 6  # three blocks of 2×2 pixels across, where ResNet's 7 takes four
# The width between each block's two convolutions.
_FULL = (32, 48, 80, 80, 160, 128, 128, 96)
_SEGMENTS = (32, 96, 128)


class Slim(Live):
    def __init__(self, attributes: int) -> None:
        super().__init__(attributes)
        for stem in stems_of(self):
            stem.resize(_STEM)
        for block, width in zip(blocks_of(self), _FULL + _SEGMENTS, strict=True):
            block.resize(width)
