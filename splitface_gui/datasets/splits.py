"""Labelled photos in three splits, whatever layout they came in."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SPLITS = ("train", "validation", "test")
SPLIT_NAMES = {name: name for name in SPLITS} | {"val": "validation", "valid": "validation"}
ALL = "all"


@dataclass(frozen=True, eq=False)
class Split:
    photos: list[Path]
    labels: np.ndarray  # (photos, attributes), true where present
    blank: np.ndarray | None = None  # of that shape, true where nobody gave a label

    def __len__(self) -> int:
        return len(self.photos)

    @property
    def known(self) -> np.ndarray:
        return np.ones(self.labels.shape, bool) if self.blank is None else ~self.blank

    def take(self, rows: np.ndarray) -> "Split":
        return Split([self.photos[row] for row in rows], self.labels[rows], ~self.known[rows])

    def sample(self, limit: int | None) -> "Split":
        """At most `limit` photos, spread evenly over the split."""
        if limit is None or limit >= len(self):
            return self
        return self.take(np.linspace(0, len(self) - 1, limit).astype(int))


def joined(splits: Sequence[Split]) -> Split:
    photos = [photo for split in splits for photo in split.photos]
    labels = np.concatenate([split.labels for split in splits])
    return Split(photos, labels, ~np.concatenate([split.known for split in splits]))


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    attributes: tuple[str, ...]
    splits: dict[str, Split]
    missing: int  # listed in the labels, but not on disk
    centred: bool  # the labelled face is the one in the middle; otherwise it is the largest

    @property
    def published(self) -> bool:
        """CelebA and LFWA, whose splits are the same on every machine."""
        return self.centred

    def split(self, name: str) -> Split:
        """One of the three, or ALL of them in the order of the photos' paths."""
        if name != ALL:
            return self.splits[name]
        whole = joined(list(self.splits.values()))
        return whole.take(np.argsort([str(photo) for photo in whole.photos]))


def assemble(
    name: str,
    attributes: Sequence[str],
    photos: list[Path],
    labels: np.ndarray,
    splits: list[str],
    centred: bool,
    blank: np.ndarray | None = None,
) -> Dataset:
    """Sort listed photos into their splits, and count those that are missing."""
    present = np.array([photo.is_file() for photo in photos], bool)
    listed = Split(photos, labels, blank)
    parts = {split: listed.take(np.flatnonzero(present & (np.array(splits) == split))) for split in SPLITS}
    return Dataset(name, tuple(attributes), parts, int((~present).sum()), centred)


def tenth(name: str) -> int:
    """A number from 0 to 9 that depends on the name alone, so that a split survives adding photos."""
    return zlib.crc32(name.encode(errors="surrogateescape")) % 10


def split_by_name(photo: str) -> str:
    return {0: "validation", 1: "test"}.get(tenth(photo), "train")


def attribute_key(name: str) -> str:
    """A data set's "big nose" is a model's "Big_Nose"."""
    return name.casefold().replace(" ", "_")
