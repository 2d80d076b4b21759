"""The public data that the line-up is fitted and measured on. The data folder needs these files:

    celeba/   img_align_celeba/, list_attr_celeba.txt, list_eval_partition.txt, identity_CelebA.txt
    lfw/      lfw/NAME/*.jpg, peopleDevTest.txt
    lfw-ms4/  lfw_ms4_dataset_subjects.csv, comparative-labels.zip

The fit uses LFW's test people and CelebA's validation people. From LFW-MS4, whose people are among LFW's training
people, it takes only how often the crowd agrees with each rating.
"""

import csv
import functools
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui import Analyzer, read_photo
from splitface_gui.datasets.splits import SPLITS
from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.automatic.features import extract_features
from splitface_gui.lineup.build import main_face, photo_scores
from splitface_gui.lineup.gallery import UNSCORED, PhotoScores


class Photos(NamedTuple):
    """What the default model reads in some photos. A photo with no face has no features, and NaN in the arrays."""

    features: tuple[dict[str, float], ...]
    logits: np.ndarray  # (photos, 40)
    clarity: np.ndarray  # (photos, 24)


@functools.cache
def _analyzer() -> Analyzer:
    return Analyzer(device="cpu")


@functools.cache
def _read(path: Path) -> tuple[dict[str, float], PhotoScores]:
    image = read_photo(path)
    if not (faces := _analyzer().read(image).faces):
        return {}, UNSCORED
    evidence = main_face(faces, image).evidence
    return extract_features(evidence), photo_scores(evidence)


def read_photos(paths: Iterable[Path]) -> Photos:
    features, scores = zip(*map(_read, paths), strict=True)
    return Photos(features, *map(np.array, zip(*scores, strict=True)))


def _lfw_photos(data: Path, names: Iterable[str]) -> list[list[Path]]:
    return [sorted((data / "lfw" / "lfw" / name).glob("*.jpg")) for name in names]


def lfw_test_people(data: Path) -> list[list[Path]]:
    """The photos of each of LFW's test people who has two or more."""
    names = (data / "lfw" / "peopleDevTest.txt").read_text("utf-8").split()[1::2]
    return [photos for photos in _lfw_photos(data, names) if len(photos) > 1]


def ms4_people(data: Path) -> list[list[Path]]:
    """The photos of each of LFW-MS4's 430 people. The crowd saw the first."""
    _, *rows = csv.reader((data / "lfw-ms4" / "lfw_ms4_dataset_subjects.csv").read_text("utf-8").splitlines())
    return _lfw_photos(data, (name.strip() for _, name in rows))


def ms4_labels(data: Path) -> np.ndarray:
    """(429, 24): -1 where the crowd said that a person has less than the next, 1 for more, and otherwise 0 or 5.

    Only neighbouring rows are used, because most other entries of the published matrices appear to be inferred.
    """
    with zipfile.ZipFile(data / "lfw-ms4" / "comparative-labels.zip") as archive:
        names = (f"comparative labels/relation_matrix_f_{number + 1}.csv" for number in range(NUM_ATTRIBUTES))
        return np.column_stack([np.loadtxt(archive.open(name), int, delimiter=",").diagonal(1) for name in names])


def crowd_agreement(ratings: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each attribute, return the fraction of "less" and "more" that the ratings agree with, and their count."""
    signs = np.sign(ratings[:-1] - ratings[1:])
    counts = ((np.abs(labels) == 1) & ~np.isnan(signs)).sum(axis=0)
    return (signs * labels == 1).sum(axis=0) / counts, counts


class CelebA:
    """CelebA by person. Its label file covers every photo, even if only some of the pictures are on disk."""

    def __init__(self, data: Path) -> None:
        def by_photo(name: str, header_lines: int = 0) -> dict[str, str]:
            lines = (data / "celeba" / name).read_text("utf-8").splitlines()[header_lines:]
            return dict(line.split(maxsplit=1) for line in lines)

        self._photos = sorted((data / "celeba" / "img_align_celeba").glob("*.jpg"))
        self._splits = by_photo("list_eval_partition.txt")
        self._labels = by_photo("list_attr_celeba.txt", header_lines=2)
        self._identities = by_photo("identity_CelebA.txt")
        self._albums = defaultdict(list)
        for name, person in self._identities.items():
            self._albums[person].append(name)

    def people(self, split: str) -> list[list[Path]]:
        """The photos of each person who has two or more on disk."""
        people = defaultdict(list)
        for photo in self._photos:
            if SPLITS[int(self._splits[photo.name])] == split:
                people[int(self._identities[photo.name])].append(photo)
        return [photos for _, photos in sorted(people.items()) if len(photos) > 1]

    def labels(self, photos: Iterable[Path]) -> np.ndarray:
        """(photos, 40), of 0 and 1."""
        return np.array([[cell == "1" for cell in self._labels[photo.name].split()] for photo in photos], float)

    def other_labels(self, photo: Path) -> np.ndarray:
        """The labels of the same person's other photos."""
        return self.labels(Path(name) for name in self._albums[self._identities[photo.name]] if name != photo.name)
