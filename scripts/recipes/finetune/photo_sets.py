"""The public photo sets that fine-tuning learns from, split as the recipes use them, and their aligned faces.

The data folder holds `celeba/` with `identity_CelebA.txt`, `lfw/`, `utkface/` (the cropped photos), `ffhq/` with
`faces/` and `json/`, and `teachers/face_landmarker.task`, which is MediaPipe's Face Landmarker bundle.
What is worked out from them is kept in `model-labels/`. Delete that folder if the photos change.
"""

import functools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from scripts.measure.skin import cheeks, skin_tone
from scripts.recipes.finetune.blendshapes import BlendshapeTeacher
from splitface_gui import read_photo
from splitface_gui.datasets.face_cache import FaceCache, cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split, tenth
from splitface_gui.face import affine
from splitface_gui.face.alignment import AlignedFace, align
from splitface_gui.face.mesh import from_mesh

SOURCES = ("utkface", "ffhq", "lfw", "celeba")
ADULT = 18
# Their publishers put every face in the same square. The teacher's mesh is then enough to align the many training
# photos, in a third of the time that finding their faces would take.
_FACE_SQUARES = {"celeba": (np.array([89, 131]), 156.0), "lfw": (np.array([125, 128]), 192.0)}
_CHEEK_SIDE = 11  # in the aligned frame
_UTKFACE_NAME = re.compile(r"(\d+)_([01])_([0-4])_\d+(\d)\.")


class UtkfacePerson(NamedTuple):
    age: int
    male: bool
    race: int  # an index into White, Black, Asian, Indian and other
    split: str


def utkface_person(photo: Path) -> UtkfacePerson | None:
    """The labels in a photo's name. The last digit of its time stamp decides the split."""
    if not (match := _UTKFACE_NAME.match(photo.name)) or int(match[1]) < ADULT:
        return None
    split = "test" if match[4] in "012" else "validation" if match[4] == "3" else "train"
    return UtkfacePerson(int(match[1]), match[2] == "0", int(match[3]), split)


def kept(data: Path, name: str, work_out: Callable[[], np.ndarray]) -> np.ndarray:
    """An array that is worked out once, and then read from the data folder."""
    path = data / "model-labels" / f"{name}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        np.save(path, work_out())
    return np.load(path)


def ffhq_features(photo: Path) -> dict[str, Any]:
    """What the FFHQ features data set says of a photo. It is model-labelled, and empty where its model saw no face."""
    faces = json.loads((photo.parents[1] / "json" / f"{photo.stem}.json").read_text("utf-8"))
    return faces[0]["faceAttributes"] if faces else {}


@dataclass(frozen=True, eq=False)
class PhotoSet:
    data: Path
    source: str
    split: str

    @property
    def name(self) -> str:
        return f"{self.source}-{self.split}"

    @functools.cached_property
    def _celeba_people(self) -> dict[str, str]:
        lines = (self.data / "celeba" / "identity_CelebA.txt").read_text("utf-8").splitlines()
        return dict(line.split() for line in lines)

    def person(self, photo: Path) -> str:
        """A name that all photos of one person share. UTKFace and FFHQ have one photo of each."""
        if self.source == "celeba":
            return self._celeba_people[photo.name]
        return photo.parent.name if self.source == "lfw" else photo.name

    @functools.cached_property
    def _listed(self) -> Split:
        folder = self.data / self.source
        if self.source == "utkface":
            people = {photo: utkface_person(photo) for photo in sorted(folder.glob("*.jpg"))}
            photos = [photo for photo, person in people.items() if person and person.split == self.split]
        elif self.source == "ffhq":
            adults = [each for each in sorted(folder.glob("faces/*.jpg")) if ffhq_features(each).get("age", 0) >= ADULT]
            splits = {0: "validation", 1: "test"}
            photos = [photo for photo in adults if splits.get(tenth(photo.name), "train") == self.split]
        else:
            return load_dataset(folder).splits[self.split]
        return Split(photos, np.zeros((len(photos), 0), bool))

    @property
    def _square(self) -> tuple[np.ndarray, float] | None:
        return _FACE_SQUARES.get(self.source) if self.split == "train" else None

    @functools.cached_property
    def _cache(self) -> FaceCache:
        """In place of labels, each face has its photo's place in the list."""
        photos = self._listed.photos
        return cached_faces(Split(photos, np.arange(len(photos))[:, None]), centred=True)

    @functools.cached_property
    def found(self) -> Split:
        """The photo of each face, with the publishers' 40 labels if it has them."""
        return self._listed if self._square else self._listed.take(self._cache.labels[:, 0])

    def _blendshapes(self) -> np.ndarray:
        teacher = BlendshapeTeacher(self.data)
        if square := self._square:
            photos = tqdm(self.found.photos, self.name)
            return np.stack([teacher.in_square(read_photo(photo), *square) for photo in photos])
        return np.stack([teacher(self[index]) for index in range(len(self))])

    @functools.cached_property
    def blendshapes(self) -> np.ndarray:
        """The teacher's record of each face."""
        return kept(self.data, f"{self.name}-blendshapes", self._blendshapes)

    def _skin_tones(self) -> np.ndarray:
        faces = (self[index] for index in range(len(self)))
        return np.array([skin_tone(face.image, cheeks(face.points), _CHEEK_SIDE) for face in faces])

    @functools.cached_property
    def skin_tones(self) -> np.ndarray:
        """The name of each face's skin tone."""
        return kept(self.data, f"{self.name}-tones", self._skin_tones)

    def mesh(self, index: int, face: AlignedFace) -> np.ndarray:
        """The teacher's mesh of a face, as x and y in its aligned frame."""
        mesh = self.blendshapes[index]["mesh"][:, :2].astype(float)
        return affine.apply(face.matrix, mesh) if self._square else mesh

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, index: int) -> AlignedFace:
        if not self._square:
            return self._cache[index]
        points = from_mesh(self.blendshapes[index]["mesh"][:468].astype(float)).points
        return align(read_photo(self.found.photos[index]), points)
