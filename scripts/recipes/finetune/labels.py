"""The labels of each photo set: 1 for yes, 0 for no, and NaN where there is none.

CelebA's 40 and UTKFace's age and sex are the publishers'. FFHQ's are model-labelled, and so are the movements.
Sunglasses are told from clear glasses by the lenses' brightness.
"""

import functools
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from scripts.recipes.finetune.movements import MOVEMENTS, movement_labels, movement_scores, ternary, yaws
from scripts.recipes.finetune.photo_sets import SOURCES, PhotoSet, ffhq_features, kept, utkface_person
from scripts.recipes.spoiling import CELEBA
from splitface_gui.face.alignment import AlignedFace

ADDED = (*MOVEMENTS, "Wearing_Sunglasses")
ATTRIBUTES = (*CELEBA, *ADDED)
_BROWS = ("Brows_Raised", "Frowning")
_HIDES = {"Wearing_Sunglasses": ("Eyes_Closed", *_BROWS), "Bangs": _BROWS, "Wearing_Hat": _BROWS}
_SURE = (0.5, 0.5, 0.65, 0.6, 0)  # the teacher's scores, by movement. No doubtful jaw is taken to be at rest
Columns = dict[str, np.ndarray]  # ternary labels by attribute


def _lens_brightness(face: AlignedFace) -> float:
    """The red around the brighter eye, as a fraction of the cheeks'."""
    red = face.image[..., 0] + 4.0
    lenses = [np.percentile(red[108:121, x - 9 : x + 10], 65) for x in (69, 109)]
    return float(max(lenses) / np.percentile(red[128:146, 62:116], 60))


def sunglasses_labels(wearers: Iterable[AlignedFace]) -> np.ndarray:
    """Ternary labels for faces that wear glasses of some kind. The limits were chosen on contact sheets."""
    brightness = np.array([_lens_brightness(face) for face in wearers])
    return ternary(brightness < 0.6, brightness > 0.78)


def _by_age_and_sex(age: np.ndarray, male: np.ndarray) -> Columns:
    beard = np.where(male, np.nan, 0)
    beards = dict.fromkeys(("5_o_Clock_Shadow", "Goatee", "Mustache", "Sideburns"), beard) | {"No_Beard": 1 - beard}
    return beards | {"Male": male, "Young": ternary(age < 33, age >= 55)}


def _columns(photos: PhotoSet) -> Columns:
    """All labels but the movements. LFWA's labels are left out, because they are noisy."""
    if photos.source == "celeba":
        columns = dict(zip(CELEBA, photos.found.labels.T, strict=True))
        sunglasses, wearers = np.zeros(len(photos)), np.flatnonzero(columns["Eyeglasses"]).tolist()
        sunglasses[wearers] = sunglasses_labels(photos[row] for row in wearers)
        return columns | {"Wearing_Sunglasses": sunglasses}
    if photos.source == "utkface":
        age, male = np.array([person[:2] for person in map(utkface_person, photos.found.photos) if person]).T
        # Nothing says who wears glasses here, and dark eyes may be only shadow, so just the "no" is used.
        bright = sunglasses_labels(photos[row] for row in range(len(photos))) == 0
        return _by_age_and_sex(age, male) | {"Wearing_Sunglasses": np.where(bright, 0, np.nan)}
    if photos.source == "ffhq":
        keys = "age", "gender", "glasses"
        rows = [[features[key] for key in keys] for features in map(ffhq_features, photos.found.photos)]
        age, sex, glasses = map(np.array, zip(*rows, strict=True))
        sunglasses = ternary(glasses == "Sunglasses", np.isin(glasses, ("NoGlasses", "ReadingGlasses")))
        return _by_age_and_sex(age, sex == "male") | {"Wearing_Sunglasses": sunglasses}
    return {}


def _labels(photos: PhotoSet) -> np.ndarray:
    movements = movement_labels(photos.blendshapes, list(map(photos.person, photos.found.photos)))
    if photos.source in ("utkface", "ffhq"):
        # These are portraits, so eyes, brows and lips are at rest unless the teacher is sure that they are not.
        at_rest = np.isnan(movements) & (movement_scores(photos.blendshapes) < _SURE)
        movements[at_rest] = 0
    if photos.source == "lfw":  # its photos are so soft that narrow eyes look closed
        movements[movements[:, 0] == 1, 0] = np.nan
    columns = _columns(photos) | dict(zip(MOVEMENTS, movements.T, strict=True))
    labels = np.column_stack([columns.get(name, np.full(len(photos), np.nan)) for name in ATTRIBUTES])
    # The teacher guesses at what it cannot see, so such a "yes" is dropped.
    for cover, hidden in _HIDES.items():
        cells = np.outer(labels[:, ATTRIBUTES.index(cover)] == 1, np.isin(ATTRIBUTES, hidden))
        labels[cells & (labels == 1)] = np.nan
    return labels.astype(np.float32)


def labels_of(photos: PhotoSet) -> np.ndarray:
    """(faces, 46) ternary labels."""
    return kept(photos.data, f"{photos.name}-labels", lambda: _labels(photos))


class LabelledPhotos:
    """One split of all the photo sets, as one list of faces."""

    def __init__(self, data: Path, split: str) -> None:
        self.sets = [PhotoSet(data, source, split) for source in SOURCES]
        self._places = [(photos, row) for photos in self.sets for row in range(len(photos))]
        self.sources = np.array([photos.source for photos, _ in self._places])
        self.ternary_labels = np.concatenate([labels_of(photos) for photos in self.sets])
        self.labels, self.known = self.ternary_labels == 1, ~np.isnan(self.ternary_labels)

    @functools.cached_property
    def movement_scores(self) -> np.ndarray:
        return np.concatenate([movement_scores(photos.blendshapes) for photos in self.sets])

    @functools.cached_property
    def yaws(self) -> np.ndarray:
        return np.concatenate([yaws(photos.blendshapes) for photos in self.sets])

    @functools.cached_property
    def skin_tones(self) -> np.ndarray:
        return np.concatenate([photos.skin_tones for photos in self.sets])

    def photo(self, index: int) -> Path:
        photos, row = self._places[index]
        return photos.found.photos[row]

    def mesh(self, index: int, face: AlignedFace) -> np.ndarray:
        photos, row = self._places[index]
        return photos.mesh(row, face)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> AlignedFace:
        photos, row = self._places[index]
        return photos[row]
