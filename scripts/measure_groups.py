"""`Male` and `Young` on UTKFace's adults, by age, sex and skin tone. The model card's figures come from here."""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from splitface_gui import Analyzer, FaceReading, read_photo

_NAME = re.compile(r"(\d+)_([01])_([0-4])_")  # age, sex and race
_AGES = {"18 to 29": 30, "30 to 44": 45, "45 to 59": 60, "60 and over": 200}
_SEXES = ("men", "women")
_RACES = ("White", "Black", "Asian", "Indian", "other")
_TONES = {"darker": 45, "medium": 62, "lighter": 101}  # by the cheeks' CIELAB lightness
_CHEEKS = [[2 / 3, 0, 1 / 3, 0], [0, 2 / 3, 0, 1 / 3]]  # between each eye and its corner of the mouth


def _band(value: float, bands: dict[str, int]) -> str:
    return next(name for name, limit in bands.items() if value < limit)


def _tone(photo: np.ndarray, face: FaceReading) -> str:
    lightness = cv2.cvtColor(photo.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[..., 0].copy()
    cheeks = [cv2.getRectSubPix(lightness, (21, 21), tuple(cheek)) for cheek in _CHEEKS @ face.points[[7, 10, 17, 19]]]
    return _band(float(np.median(cheeks)), _TONES)


def sample(folder: Path, each: int) -> list[tuple[Path, str, str, str]]:
    """Equally many of each age, sex and race, as far as there are."""
    cells = defaultdict(list)
    for path in sorted(folder.glob("*.jpg")):
        if (match := _NAME.match(path.name)) and int(match[1]) >= 18:
            cells[_band(int(match[1]), _AGES), _SEXES[int(match[2])], _RACES[int(match[3])]].append(path)
    random = np.random.default_rng(0)
    return [(paths[index], *cell) for cell, paths in cells.items() for index in random.permutation(len(paths))[:each]]


def main(folder: Path, each: int) -> None:
    analyzer = Analyzer()
    photos = sample(folder, each)
    answers = defaultdict(list)
    for path, age, sex, race in photos:
        photo = read_photo(path)
        for face in analyzer.read(photo).faces[:1]:
            for group in ("all", age, _tone(photo, face), race):
                answers[group, sex].append([face.attributes[name].present for name in ("Male", "Young")])
    print(f"{len(photos)} photos. For men, then women: faces, percent called Male, percent called Young.")
    for group in ("all", *_AGES, *_TONES, *_RACES):
        columns = [np.array(answers[group, sex]) for sex in _SEXES]
        cells = [f"{len(rows)} | {100 * rows[:, 0].mean():.0f} | {100 * rows[:, 1].mean():.0f}" for rows in columns]
        print(f"| {group} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("utkface", type=Path, help="the folder of cropped photos")
    parser.add_argument("--each", type=int, default=30, help="photos for each age, sex and race")
    arguments = parser.parse_args()
    main(arguments.utkface, arguments.each)
