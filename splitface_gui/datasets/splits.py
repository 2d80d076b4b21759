"""Labelled photos in three splits, whatever layout they came in."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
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
        """Take at most `limit` photos, spread evenly over the split."""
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
    people: dict[Path, str] = field(default_factory=dict)  # who is in each photo, where the labels say

    @property
    def published(self) -> bool:
        """True for CelebA and LFWA, whose splits are the same on every machine."""
        return self.centred

    def split(self, name: str) -> Split:
        """Return one of the three splits, or ALL of their photos in the order of the photos' paths."""
        if name != ALL:
            return self.splits[name]
        whole = joined(list(self.splits.values()))
        return whole.take(np.argsort([str(photo) for photo in whole.photos]))

    def shared_people(self, photos: Iterable[Path]) -> int:
        """Count the photos whose person is also in the training or validation split."""
        learnt = {self.people.get(photo) for name in ("train", "validation") for photo in self.splits[name].photos}
        return sum(photo in self.people and self.people[photo] in learnt for photo in photos)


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
    """Hash a name to a number from 0 to 9. A split made from it stays the same when photos are added."""
    return zlib.crc32(name.encode(errors="surrogateescape")) % 10


def split_by_name(name: str) -> str:
    return {0: "validation", 1: "test"}.get(tenth(name), "train")


def split_groups(names: Iterable[str]) -> dict[str, str]:
    """Give each of three or more groups a split. If hashing leaves a split empty, the largest split gives it one."""
    members: dict[str, list[str]] = {split: [] for split in SPLITS}
    for name in sorted(names):
        members[split_by_name(name)].append(name)
    for group in members.values():
        if not group:
            group.append(max(members.values(), key=len).pop(0))
    return {name: split for split, group in members.items() for name in group}


def attribute_key(name: str) -> str:
    """Normalise a name, so that a data set's "big nose" matches a model's "Big_Nose"."""
    return name.casefold().replace(" ", "_")
