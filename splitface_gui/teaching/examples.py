"""The faces that an attribute is taught from, and how they are stored."""

import functools
import secrets
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace
from splitface_gui.face.points import Landmarks
from splitface_gui.face.segments import segment_boxes

MIN_EXAMPLES = 3  # on each side
MAX_EXAMPLES = 200
FULL_SIDE = f"Each side holds at most {MAX_EXAMPLES} faces. Remove some on the Teach tab to add more."
PREFIX = "examples."  # begins the names of their arrays in a file
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Example:
    image: np.ndarray  # the aligned face, with what covers it left in
    points: np.ndarray  # (21, 2), in the aligned frame
    outside: np.ndarray  # (218, 178)
    sensed: np.ndarray  # (218, 178)
    present: bool
    take: int  # the id of its recording or photo
    from_file: bool  # false if it was recorded or imported, so that the user has no other copy
    features: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # a cache, by the weights' SHA-256

    @classmethod
    def of(cls, detected: DetectedFace, present: bool, take: int, from_file: bool) -> "Example":
        face = detected.aligned
        return cls(face.image, face.points, face.outside, detected.sensed, present, take, from_file)

    @functools.cached_property
    def key(self) -> tuple[bool, int, int]:
        """What identifies it once it has been stored and read back."""
        return self.present, self.take, zlib.crc32(self.image.tobytes())

    @functools.cached_property
    def boxes(self) -> np.ndarray:
        return segment_boxes(self.points)

    def detected(self) -> DetectedFace:
        """The face as the classifier takes it, with the aligned picture for its frame."""
        box = np.r_[self.points.min(axis=0), self.points.max(axis=0)]
        aligned = AlignedFace(self.image, self.points, self.outside, np.eye(2, 3))
        landmarks = Landmarks(self.points, box, np.empty((0, 3)))
        return DetectedFace(0, landmarks, aligned, self.boxes, self.sensed, ALIGNED_SIZE)


def new_take() -> int:
    return secrets.randbits(62)


def side_of(examples: Sequence[Example], present: bool) -> list[Example]:
    return [example for example in examples if example.present == present]


def room_in(examples: Sequence[Example], present: bool) -> int:
    """How many more examples this side can take."""
    return max(MAX_EXAMPLES - len(side_of(examples, present)), 0)


def evenly_spaced(items: Sequence[Item], limit: int) -> list[Item]:
    """At most `limit` of the items, from the first to the last."""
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
