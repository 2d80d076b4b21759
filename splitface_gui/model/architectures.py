"""One record for each architecture. Nothing here imports torch until a network is built."""

import importlib
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.models import OCCLUSION, ModelFolder


class Thresholds(NamedTuple):
    """A sensor's chances. A likely patch grows over what is possible around it, which takes in the occluder's rim."""

    possible: float = 0.4
    likely: float = 0.5
    likely_in_glare: float = 0.7  # skin that is burnt out looks like paper
    faint: float = 1  # enough for a patch that lies over much of the mouth


@dataclass(frozen=True)
class Architecture:
    network_class: str  # its module in this package, and its name
    full_size: tuple[int, int]  # the width and height of the whole face's picture
    segment_side: int = 0  # of a segment's square crop; zero if it has no segments
    # How many cells up and left of its place in the grid a map's cell really looks, for FULL and for a segment.
    # A ResNet's padded strides centre each cell on its first pixel, and FULL's coarser branch adds to that.
    map_offsets: tuple[float, float] = (0, 0)
    # Detail maps are taken at the output of this layer of FULL's trunk, and of a segment's.
    detail_layers: tuple[int, int] = (0, 0)
    detail_offset: float = 0  # as `map_offsets`, on those layers' grids
    learner: Literal["attributes", "sensor"] = "attributes"
    thresholds: Thresholds = field(default_factory=Thresholds)
    # The architecture whose trained models this one's are made from. FULL's detail layer imitates theirs.
    made_from: str = ""

    def network(self, *arguments: int) -> Any:
        """An untrained one. Those that read attributes take their number."""
        module, name = self.network_class.split(".")
        return getattr(importlib.import_module(f"{__package__}.{module}"), name)(*arguments)


ARCHITECTURES = {
    "live": Architecture("live.Live", (128, 160), 64, (0.75, 0.5), (4, 2), 7 / 16),
    "slim": Architecture("slim.Slim", (128, 160), 48, (0.75, 0.5), (4, 2), 7 / 16, made_from="live"),
    "ordinary": Architecture("ordinary.Ordinary", (128, 160), 0, (0.75, 0), (4, 0), 7 / 16),
    "paper": Architecture("paper.Paper", (196, 196), 64, (0, 0), (6, 3)),
    OCCLUSION: Architecture("sensor_network.SensorNetwork", (96, 112), learner="sensor"),
    f"{OCCLUSION}-fine": Architecture(
        "sensor_network.FineSensorNetwork",
        (96, 112),
        learner="sensor",
        thresholds=Thresholds(0.47, 0.72, 0.82, 0.2),
        made_from=OCCLUSION,
    ),
}


def family_of(name: str) -> str:
    """The architecture that a preset names, to train models of this one."""
    return (name in ARCHITECTURES and ARCHITECTURES[name].made_from) or name


def architecture_of(folder: ModelFolder, learner: str = "attributes") -> Architecture:
    found = ARCHITECTURES.get(folder.architecture)
    if found is None or found.learner != learner:
        lack = "reads no attributes" if learner == "attributes" else "is no occlusion sensor"
        raise SplitFaceError(f"{folder.path}: the architecture {folder.architecture!r} {lack}")
    return found
