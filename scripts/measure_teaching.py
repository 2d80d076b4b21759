"""The figures of docs/teaching.md: marks drawn on CelebA photos, taught, and then read on other people."""

import argparse
import contextlib
import io
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from splitface_gui import Analyzer, read_photo
from splitface_gui.cli.main import main as splitface
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.places import cache_folder
from splitface_gui.teaching.examples import evenly_spaced

_EXAMPLES = 20
_WANDER = 2  # pixels, either way
_NEAR = 3  # pixels beyond a mark's edge, within which a peak is on it
_PAINT = 6  # pixels beyond its edge that the paint covers


class Mark(NamedTuple):
    shape: str
    colour: tuple[int, int, int]
    radius: int
    place: tuple[int, int]  # in CelebA's 178×218 photos

    def drawn(self, photo: Path, random: np.random.Generator) -> tuple[np.ndarray, tuple[int, int]]:
        image = read_photo(photo).copy()
        x, y = (self.place + random.integers(-_WANDER, _WANDER + 1, 2)).tolist()
        if self.shape == "dot":
            cv2.circle(image, (x, y), self.radius, self.colour, -1, cv2.LINE_AA)
        elif self.shape == "cross":
            cv2.drawMarker(image, (x, y), self.colour, cv2.MARKER_TILTED_CROSS, 2 * self.radius, 2)
        else:
            height = self.radius if self.shape == "square" else 1
            cv2.rectangle(image, (x - self.radius, y - height), (x + self.radius, y + height), self.colour, -1)
        return image, (x, y)


MARKS = {
    "green dot on the cheek": Mark("dot", (0, 200, 0), 5, (64, 136)),
    "red dot on the forehead": Mark("dot", (200, 20, 30), 3, (89, 88)),
    "black dot on the chin": Mark("dot", (20, 15, 15), 4, (89, 174)),
    "blue cross on the cheek": Mark("cross", (30, 60, 220), 5, (115, 138)),
    "white strip on the nose": Mark("strip", (245, 245, 245), 7, (89, 124)),
    "purple square by the eye": Mark("square", (150, 40, 190), 4, (122, 100)),
    "yellow patch on the jaw": Mark("square", (240, 220, 40), 11, (68, 160)),
    "brown mole on the cheek": Mark("dot", (70, 45, 35), 2, (110, 134)),
}


def _teach(name: str, photos: list[Path], folder: Path, random: np.random.Generator) -> str:
    sides = folder / name / "with", folder / name / "without"
    for side in sides:
        side.mkdir(parents=True)
    for number, photo in enumerate(photos):
        image = read_photo(photo) if number % 2 else MARKS[name].drawn(photo, random)[0]
        Image.fromarray(image).save(sides[number % 2] / photo.name, quality=90)
    with contextlib.redirect_stdout(io.StringIO()) as report:
        splitface(["teach", name, *map(str, sides)])
    return " ".join(report.getvalue().splitlines()[1:-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("--split", default="test", help="to test on; the examples are training photos")
    parser.add_argument("--people", type=int, default=200, help="half of them get the mark")
    arguments = parser.parse_args()
    splits = load_celeba(arguments.celeba).splits
    tested = evenly_spaced(splits[arguments.split].photos, arguments.people)
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPLITFACE_CACHE"] = str(cache_folder())
        os.environ["SPLITFACE_HOME"] = folder
        for name in MARKS:
            photos = [
                splits["train"].photos[index] for index in random.permutation(len(splits["train"]))[: 2 * _EXAMPLES]
            ]
            print(f"{name}: {_teach(name, photos, Path(folder), random)}", flush=True)
        analyzer = Analyzer(taught=list(MARKS))

    plain = [faces[0] for photo in tested[::2] if (faces := analyzer.read(photo).faces)]
    print("| mark | right | peak on it | painted: not both seen and reliable |")
    for name, mark in MARKS.items():
        right = sum(not face.attributes[name].present for face in plain)  # a face that is not found counts as wrong
        peaks = []
        painted = []
        for photo in tested[1::2]:
            image, place = mark.drawn(photo, random)
            for face in analyzer.read(image).faces[:1]:
                right += face.attributes[name].present
                peaks.append(
                    np.abs(np.subtract(cv2.minMaxLoc(face.heatmap(name))[3], place)).max() <= mark.radius + _NEAR
                )
                reach = mark.radius + _PAINT
                paint = cv2.rectangle(
                    np.zeros(image.shape[:2], np.uint8),
                    (place[0] - reach, place[1] - reach, 2 * reach, 2 * reach),
                    (1,),
                    -1,
                )
                answer = analyzer.read(image, paint).faces[0].attributes[name]
                painted.append(not (answer.seen and answer.reliable))
        print(f"| {name} | {right / len(tested):.1%} | {np.mean(peaks):.0%} | {np.mean(painted):.0%} |", flush=True)


if __name__ == "__main__":
    main()
