"""Measure attributes that are taught from CelebA's training photos, and then read on other people's test photos."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from scripts.rebuild import markdown_table
from splitface_gui import Analyzer, Answer, read_photo
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.teaching.examples import Example, evenly_spaced
from splitface_gui.teaching.gathering import largest_face
from splitface_gui.teaching.teach import teach
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

_EXAMPLES = 20  # on each side
_TESTED = 100  # on each side
_LABELLED = {"glasses": "Eyeglasses", "a hat": "Wearing_Hat", "a smile": "Smiling"}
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


def _teach(name: str, with_it: Sequence[np.ndarray], without: Sequence[np.ndarray]) -> str:
    """Teach an attribute, and return the figure that Teach reports for it."""
    pipeline = FacePipeline()
    faces = (largest_face(pipeline, image) for image in (*with_it, *without))
    examples = [Example.of(face, take < len(with_it), take, True) for take, face in enumerate(faces) if face]
    record = teach(name, examples, open_model(DEFAULT_MODEL)).record
    return f"{record.right / record.tested:.0%}"


def _outcomes(with_it: Sequence[Answer], without: Sequence[Answer]) -> list[str]:
    """The fractions of reliable answers that are right and wrong. A face that was not found gave no answer."""
    right = [answer.present for answer in with_it if answer.reliable]
    right += [not answer.present for answer in without if answer.reliable]
    return [f"{right.count(each) / (2 * _TESTED):.1%}" for each in (True, False)]


def _marks(train: Sequence[Path], test: Sequence[Path]) -> str:
    random = np.random.default_rng(0)
    reported = {}
    for name, mark in MARKS.items():
        photos = [train[index] for index in random.permutation(len(train))[: 2 * _EXAMPLES]]
        with_it = [mark.drawn(photo, random)[0] for photo in photos[::2]]
        reported[name] = _teach(name, with_it, [read_photo(photo) for photo in photos[1::2]])
    analyzer = Analyzer(taught=list(MARKS))
    test = evenly_spaced(test, 2 * _TESTED)
    plain = [dict(face.attributes) for photo in test[::2] for face in analyzer.read(photo).faces[:1]]
    rows = []
    for name, mark in MARKS.items():
        answers, peaks, painted = [], [], []
        for photo in test[1::2]:
            image, (x, y) = mark.drawn(photo, random)
            for face in analyzer.read(image).faces[:1]:
                answers.append(face.attributes[name])
                peak = cv2.minMaxLoc(face.heatmap(name))[3]
                peaks.append(np.abs(np.subtract(peak, (x, y))).max() <= mark.radius + _NEAR)
                reach = mark.radius + _PAINT
                paint = np.zeros(image.shape[:2], np.uint8)
                paint[y - reach : y + reach, x - reach : x + reach] = 1
                painted.append(not analyzer.read(image, paint).faces[0].attributes[name].reliable)
        outcomes = _outcomes(answers, [each[name] for each in plain])
        rates = (f"{np.mean(each):.0%}" for each in (peaks, painted))
        rows.append([f"{name}, {2 * mark.radius + 1} pixels", reported[name], *outcomes, *rates])
    return markdown_table(["mark", "reported", "right", "wrong", "peak on it", "“can't tell” when painted"], rows)


def rebuild(data: Path) -> dict[str, str]:
    celeba = load_celeba(data / "celeba")
    train, test = celeba.splits["train"], celeba.splits["test"]
    rows = []
    for name, label in _LABELLED.items():
        column = celeba.attributes.index(label)
        examples, tested = (
            [
                evenly_spaced([split.photos[index] for index in np.flatnonzero(split.labels[:, column] == side)], count)
                for side in (True, False)
            ]
            for split, count in ((train, _EXAMPLES), (test, _TESTED))
        )
        reported = _teach(name, *([read_photo(photo) for photo in side] for side in examples))
        analyzer = Analyzer(taught=name)
        answers = (
            [face.attributes[name] for photo in side for face in analyzer.read(photo).faces[:1]] for side in tested
        )
        rows.append([name, reported, *_outcomes(*answers)])
    labelled = markdown_table(["attribute", "reported", "right", "wrong"], rows)
    return {"marks": _marks(train.photos, test.photos), "labelled": labelled}
