"""One record for each architecture. Nothing here imports torch until a network is built."""

import importlib
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.zoo.models import OCCLUSION, ModelFolder


class Thresholds(NamedTuple):
    """Hysteresis thresholds on an occlusion sensor's probabilities.

    A connected patch of `possible` pixels is covered if enough of it is `likely`. The low threshold takes in the
    occluder's rim.
    """

    possible: float = 0.4
    likely: float = 0.5
    likely_in_glare: float = 0.7  # higher, because overexposed skin looks like paper
    faint: float = 1  # replaces both for a patch that lies over much of the mouth; 1 turns this rule off


@dataclass(frozen=True)
class Architecture:
    network_class: str  # its module in this package, and its name
    full_size: tuple[int, int]  # the width and height of the whole face's picture
    segment_side: int = 0  # the side of a segment's square crop, or zero if there are no segments
    # How far up and left of a map cell's centre its receptive field is centred, in cells, for FULL and for a segment.
    # A ResNet's padded strides centre each cell on its first pixel, and FULL's coarser last stage adds to the shift.
    map_offsets: tuple[float, float] = (0, 0)
    # The index of the layer that detail maps and taught heads read, in FULL's trunk and in a segment's.
    detail_layers: tuple[int, int] = (0, 0)
    detail_offset: float = 0  # like `map_offsets`, for those layers
    learner: Literal["attributes", "sensor"] = "attributes"
    thresholds: Thresholds = field(default_factory=Thresholds)
    # The architecture that this one is distilled from, or initialised from.
    made_from: str = ""

    def network(self, *arguments: int) -> Any:
        """An untrained network. One that reads attributes takes their number as its argument."""
        module, name = self.network_class.split(".")
        return getattr(importlib.import_module(f"{__package__}.{module}"), name)(*arguments)


# The keys are stored in model files and presets. They do not name models: the shipped model `live` is a "slim".
ARCHITECTURES = {
    "live": Architecture("split_resnet.SplitResNet", (128, 160), 64, (0.75, 0.5), (4, 2), 7 / 16),
    "slim": Architecture("split_resnet.SlimSplitResNet", (128, 160), 48, (0.75, 0.5), (4, 2), 7 / 16, made_from="live"),
    "ordinary": Architecture("whole_face_resnet.WholeFaceResNet", (128, 160), 0, (0.75, 0), (4, 0), 7 / 16),
    "ordinary-slim": Architecture(
        "whole_face_resnet.SlimWholeFaceResNet", (128, 160), 0, (0.75, 0), (4, 0), 7 / 16, made_from="ordinary"
    ),
    "paper": Architecture("paper_network.PaperNetwork", (196, 196), 64, (0, 0), (6, 3)),
    OCCLUSION: Architecture("sensor_network.SensorNetwork", (96, 112), learner="sensor"),
    f"{OCCLUSION}-fine": Architecture(
        "sensor_network.FineSensorNetwork",
        (96, 112),
        learner="sensor",
        thresholds=Thresholds(0.47, 0.72, 0.82, 0.2),
        made_from=OCCLUSION,
    ),
}
BLACK_BOX = Architecture("", ALIGNED_SIZE)  # all that is known of an imported model: it has no segments


def family_of(name: str) -> str:
    """The architecture that a preset must name in order to train further a model of this architecture."""
    return (name in ARCHITECTURES and ARCHITECTURES[name].made_from) or name


def architecture_of(folder: ModelFolder, learner: str = "attributes") -> Architecture:
    """The architecture of one of SplitFace's own networks. All that needs a network's layers asks here first."""
    if folder.imported:
        raise SplitFaceError(f"{folder.name} is an imported model, and this needs one that SplitFace trained")
    found = ARCHITECTURES.get(folder.architecture)
    if found is None or found.learner != learner:
        lack = "reads no attributes" if learner == "attributes" else "is no occlusion sensor"
        raise SplitFaceError(f"{folder.path}: the architecture {folder.architecture!r} {lack}")
    return found
