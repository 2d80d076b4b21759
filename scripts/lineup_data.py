"""The public data sets that scripts/lineup_measure.py reads."""

import csv
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from splitface_gui import Analyzer, read_photo
from splitface_gui.atomic import write_text
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.lineup.attributes import COUNT, NAMES, TRAITS
from splitface_gui.lineup.automatic.cues import read_cues
from splitface_gui.lineup.build import read_look, subject
from splitface_gui.lineup.gallery import UNREAD, Look
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

# The attributes that CelebA's labels cover: the label, and whether it means more or less.
LABELS = {
    "eyebrow_shape": ("Arched_Eyebrows", 1),
    "eyebrow_thickness": ("Bushy_Eyebrows", 1),
    "eye_size": ("Narrow_Eyes", -1),
    "facial_hair": ("No_Beard", -1),
    "forehead_hair": ("Bangs", 1),
    "lip_thickness": ("Big_Lips", 1),
    "nose_width": ("Big_Nose", 1),
    "spectacles": ("Eyeglasses", 1),
    "age": ("Young", -1),
    "figure": ("Chubby", 1),
    "gender": ("Male", 1),
    "skin_colour": ("Pale_Skin", -1),
}


class PhotoReader:
    """Reads each photo once for each set of weights. Empty the cache after a change to what is read."""

    def __init__(self, cache: Path) -> None:
        self._path = cache / f"photos-{open_model(DEFAULT_MODEL).sha256[:12]}.json"
        self._known = json.loads(self._path.read_bytes()) if self._path.exists() else {}

    def _read(self, photos: Sequence[Path]) -> list[dict[str, Any]]:
        if missing := [photo for photo in photos if photo.name not in self._known]:
            analyzer = Analyzer(device="cpu")
            for photo in tqdm(missing, unit=" photos", disable=None):
                faces = analyzer.read(image := read_photo(photo)).faces
                evidence = subject(faces, image).evidence if faces else None
                self._known[photo.name] = {
                    "cues": read_cues(evidence) if evidence else {},
                    "look": [part.tolist() for part in (read_look(evidence) if evidence else UNREAD)],
                }
            write_text(self._path, json.dumps(self._known))
        return [self._known[photo.name] for photo in photos]

    def cues(self, photos: Sequence[Path]) -> list[dict[str, float]]:
        """A photo in which no face is found has none."""
        return [photo["cues"] for photo in self._read(photos)]

    def looks(self, photos: Sequence[Path]) -> Look:
        """With a row for each photo."""
        return Look(*map(np.array, zip(*(photo["look"] for photo in self._read(photos)), strict=True)))


def lfw_people(folder: Path, listing: str) -> dict[str, list[Path]]:
    names = (folder / listing).read_text(encoding="utf-8").split()[1::2]
    return {name: sorted((folder / "lfw" / name).glob("*.jpg")) for name in names}


def ms4_names(folder: Path) -> list[str]:
    with (folder / "lfw_ms4_dataset_subjects.csv").open(encoding="utf-8") as file:
        return [name.strip() for _, name in list(csv.reader(file))[1:]]


def ms4_labels(folder: Path) -> np.ndarray:
    """(24, 430, 430): -1 where the row's person has less than the column's, 1 more, and otherwise 0 or 5."""
    with zipfile.ZipFile(folder / "comparative-labels.zip") as archive:
        files = (archive.read(f"comparative labels/relation_matrix_f_{number + 1}.csv") for number in range(COUNT))
        return np.stack([np.loadtxt(io.BytesIO(file), np.int8, delimiter=",") for file in files])


class CelebA:
    def __init__(self, folder: Path) -> None:
        self._dataset = load_celeba(folder)
        lines = (folder / "identity_CelebA.txt").read_text(encoding="utf-8").splitlines()
        self._identities = dict(map(str.split, lines))
        # The label file lists every photo of a person, even those whose picture is not here.
        _, header, *lines = (folder / "list_attr_celeba.txt").read_text(encoding="utf-8").splitlines()
        assert tuple(header.split()) == TRAITS
        self._labels = dict(line.split(maxsplit=1) for line in lines)
        self._albums = defaultdict(list)
        for name, person in self._identities.items():
            self._albums[person].append(name)

    def people(self, split: str) -> list[list[Path]]:
        """The photos of each person who has two or more."""
        people = defaultdict(list)
        for photo in self._dataset.splits[split].photos:
            people[int(self._identities[photo.name])].append(photo)
        return [photos for _, photos in sorted(people.items()) if len(photos) > 1]

    def labels(self, names: Iterable[str]) -> np.ndarray:
        """(photos, 40), of 0 and 1."""
        return np.array([[cell == "1" for cell in self._labels[name].split()] for name in names], float)

    def other_labels(self, photo: Path) -> np.ndarray:
        """Of the same person's other photos."""
        return self.labels(name for name in self._albums[self._identities[photo.name]] if name != photo.name)

    def levels(self, photos: Sequence[Path]) -> np.ndarray:
        """(photos, 24): the labels as ratings a whole step apart, and NaN for the attributes that have none."""
        labels = self.labels(photo.name for photo in photos)
        levels = np.full((len(photos), COUNT), np.nan)
        for name, (label, sign) in LABELS.items():
            levels[:, NAMES.index(name)] = sign * labels[:, TRAITS.index(label)]
        return levels
