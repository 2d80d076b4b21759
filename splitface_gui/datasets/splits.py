"""Labelled photos in three splits, whatever layout they came in."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, eq=False)
class Split:
    photos: list[Path]
    labels: np.ndarray  # (photos, attributes), true where present

    def __len__(self) -> int:
        return len(self.photos)

    def sample(self, limit: int | None) -> "Split":
        """At most `limit` photos, spread evenly over the split."""
        if limit is None or limit >= len(self):
            return self
        chosen = np.linspace(0, len(self) - 1, limit).astype(int)
        return Split([self.photos[index] for index in chosen], self.labels[chosen])


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    attributes: tuple[str, ...]
    splits: dict[str, Split]
    missing: int  # listed in the labels, but not on disk
    centred: bool  # the labelled face is the one in the middle; otherwise it is the largest


def assemble(
    name: str, attributes: Sequence[str], photos: list[Path], labels: np.ndarray, splits: list[str], centred: bool
) -> Dataset:
    """Sort listed photos into their splits, and count those that are missing."""
    present = np.array([photo.is_file() for photo in photos], bool)
    parts = {}
    for split in SPLITS:
        chosen = np.flatnonzero(present & (np.array(splits) == split))
        parts[split] = Split([photos[index] for index in chosen], labels[chosen])
    return Dataset(name, tuple(attributes), parts, int((~present).sum()), centred)


def tenth(name: str) -> int:
    """A number from 0 to 9 that depends on the name alone, so that a split survives adding photos."""
    return zlib.crc32(name.encode()) % 10
