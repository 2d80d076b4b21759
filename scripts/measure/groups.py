"""`Male` and `Young` on UTKFace's adults, by age, sex and skin tone, for the model card.

The data folder needs UTKFace's cropped photos in `utkface/`.
"""

import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from scripts.rebuild import markdown_table
from splitface_gui import Analyzer, FaceReading, read_photo

_EACH = 30  # photos for each age, sex and race
_NAME = re.compile(r"(\d+)_([01])_([0-4])_")  # age, sex and race
_AGES = {"18 to 29": 30, "30 to 44": 45, "45 to 59": 60, "60 and over": 200}
_SEXES = ("men", "women")
_RACES = ("White", "Black", "Asian", "Indian", "other")
_TONES = {"darker skin": 45, "medium skin": 62, "lighter skin": 101}  # by the cheeks' CIELAB lightness
_CHEEKS = [[2 / 3, 0, 1 / 3, 0], [0, 2 / 3, 0, 1 / 3]]  # between each eye and its corner of the mouth


def _band(value: float, bands: dict[str, int]) -> str:
    return next(name for name, limit in bands.items() if value < limit)


def _tone(photo: np.ndarray, face: FaceReading) -> str:
    lightness = cv2.cvtColor(photo.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[..., 0].copy()
    cheeks = [cv2.getRectSubPix(lightness, (21, 21), tuple(cheek)) for cheek in _CHEEKS @ face.points[[7, 10, 17, 19]]]
    return _band(float(np.median(cheeks)), _TONES)


def _sample(folder: Path) -> list[tuple[Path, str, str, str]]:
    """Equally many photos of each age, sex and race, where there are enough."""
    cells = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if (match := _NAME.match(path.name)) and int(match[1]) >= 18:
            cells[_band(int(match[1]), _AGES), _SEXES[int(match[2])], _RACES[int(match[3])]].append(path)
    random = np.random.default_rng(0)
    return [(paths[index], *cell) for cell, paths in cells.items() for index in random.permutation(len(paths))[:_EACH]]


def rebuild(data: Path) -> dict[str, str]:
    analyzer = Analyzer(device="cpu")
    answers = defaultdict(list)
    for path, age, sex, race in _sample(data / "utkface"):
        photo = read_photo(path)
        for face in analyzer.read(photo).faces[:1]:
            for group in ("all", age, _tone(photo, face), race):
                answers[group, sex].append([face.attributes[name].present for name in ("Male", "Young")])

    def cells(group: str, sex: str) -> list[str]:
        return [str(len(answers[group, sex])), *(f"{mean:.0%}" for mean in np.mean(answers[group, sex], axis=0))]

    header = ["", *(title for sex in _SEXES for title in (sex, "called `Male`", "called `Young`"))]
    rows = ([group, *cells(group, "men"), *cells(group, "women")] for group in ("all", *_AGES, *_TONES, *_RACES))
    return {"utkface": markdown_table(header, rows)}
