"""The faces that an attribute is taught from, and how they are stored."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face.alignment import ALIGNED_SIZE

MAX_EXAMPLES = 200  # on each side
PREFIX = "examples."  # of their arrays' names
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Example:
    image: np.ndarray  # the aligned face, with what covers it left in
    points: np.ndarray  # (21, 2), in the aligned frame
    outside: np.ndarray  # (218, 178)
    sensed: np.ndarray  # (218, 178)
    present: bool
    take: int  # the frames of one recording share it, and a photo has its own
    from_file: bool  # so it can be had again, which a camera's frame cannot
    features: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # by weights, once computed

    @classmethod
    def of(cls, detected: DetectedFace, present: bool, take: int, from_file: bool) -> "Example":
        face = detected.aligned
        return cls(face.image, face.points, face.outside, detected.sensed, present, take, from_file)


def new_take() -> int:
    return secrets.randbits(62)


def spread(items: Sequence[Item], limit: int) -> list[Item]:
    """At most `limit` of them, evenly spaced."""
    return [items[index] for index in np.linspace(0, len(items) - 1, min(limit, len(items))).round().astype(int)]


def as_arrays(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    columns = {
        "images": np.array([example.image for example in examples]),
        "points": np.array([example.points for example in examples], np.float32),
        "outside": np.array([np.packbits(example.outside) for example in examples]),
        "sensed": np.array([np.packbits(example.sensed) for example in examples]),
        "present": np.array([example.present for example in examples]),
        "takes": np.array([example.take for example in examples], np.int64),
        "from_file": np.array([example.from_file for example in examples]),
    }
    return {PREFIX + name: column for name, column in columns.items()}


def _unpacked(bits: np.ndarray) -> np.ndarray:
    return np.unpackbits(bits, count=ALIGNED_SIZE[0] * ALIGNED_SIZE[1]).view(bool).reshape(ALIGNED_SIZE[::-1])


def from_arrays(arrays: Mapping[str, np.ndarray]) -> list[Example]:
    names = "images", "points", "outside", "sensed", "present", "takes", "from_file"
    columns = (arrays[PREFIX + name] for name in names)
    return [
        Example(
            image.astype(np.uint8, copy=False).reshape(*ALIGNED_SIZE[::-1], 3),
            points.reshape(21, 2),
            _unpacked(outside),
            _unpacked(sensed),
            bool(present),
            int(take),
            bool(from_file),
        )
        for image, points, outside, sensed, present, take, from_file in zip(*columns, strict=True)
    ]
