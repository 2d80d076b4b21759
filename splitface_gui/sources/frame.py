"""One picture from any source."""

from dataclasses import dataclass, field
from time import perf_counter

import numpy as np


@dataclass(frozen=True, eq=False)
class Frame:
    image: np.ndarray  # upright 8-bit RGB
    index: int = 0
    time: float | None = None  # in seconds, by the source's own clock; None for a photo
    arrived: float = field(default_factory=perf_counter)
