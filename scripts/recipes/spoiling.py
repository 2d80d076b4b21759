"""Spoiling CelebA's photos and reading them, to fit and to measure the rule for "can't tell"."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui import read_photo
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.face.affine import size_of
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

CELEBA = open_model(DEFAULT_MODEL).attributes[:40]
Spoiler = Callable[[np.ndarray, np.random.Generator], np.ndarray]
_EYE_DISTANCE = 40  # pixels, in CelebA's photos
_HALF_SHADOW = (0.3 + 0.7 / (1 + np.exp((89 - np.arange(178)) / 4)))[:, None]


def blur(sigma: float) -> Spoiler:
    """A Gaussian blur. `sigma` is a fraction of the distance between the eyes."""
    return lambda image, _: cv2.GaussianBlur(image, (0, 0), sigma * _EYE_DISTANCE)


def smear(length: float) -> Spoiler:
    """Motion blur in a random direction. `length` is a fraction of the distance between the eyes."""

    def spoil(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
        reach = length * _EYE_DISTANCE / 2
        path = np.linspace(-reach, reach, 200) * np.exp(1j * random.uniform(0, np.pi))
        edges = np.arange(-np.ceil(reach) - 0.5, np.ceil(reach) + 1)
        kernel = np.histogram2d(path.imag, path.real, (edges, edges))[0]
        return cv2.filter2D(image, -1, kernel / kernel.sum())

    return spoil


def jpeg(quality: int) -> Spoiler:
    def spoil(image: np.ndarray, _: np.random.Generator) -> np.ndarray:
        encoded = cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))

    return spoil


LIGHTS: dict[str, Spoiler] = {
    "half in shadow": lambda image, random: image * _HALF_SHADOW[:: random.choice([-1, 1])],
    "blue": lambda image, _: image * [0.45, 0.65, 1.25],
    "orange": lambda image, _: image * [1.15, 0.8, 0.4],
    "bright": lambda image, _: image * 2.0,
    "dark": lambda image, random: image * 0.12 + random.normal(0, 3, image.shape),
    "washed out": lambda image, _: image * 0.3 + 120,
    "grey": lambda image, _: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB),
}


class Answers(NamedTuple):
    """A model's answers about CelebA's attributes, with a row for each photo. It is all zeros if no face was found."""

    found: np.ndarray
    odds: np.ndarray
    reliable: np.ndarray
    seen: np.ndarray
    visible: np.ndarray
    severities: np.ndarray

    @property
    def yes(self) -> np.ndarray:
        return self.reliable & (self.odds >= 0)

    @property
    def no(self) -> np.ndarray:
        return self.reliable & (self.odds < 0)


def _evidence(
    photos: Sequence[Path], spoiler: Spoiler | None, paint: np.ndarray | None, model: str
) -> Iterator[Evidence | None]:
    pipeline, classifier = FacePipeline(), AttributeClassifier(model, "cpu")
    for seed, image in enumerate(map(read_photo, photos)):
        if spoiler:
            image = spoiler(image, np.random.default_rng(seed)).round().clip(0, 255).astype(np.uint8)
        if not (faces := pipeline.finder.find(image)):
            yield None
            continue
        face = pipeline.prepare(image, 0, labelled_face(faces, size_of(image), centred=True), sense=True)[0]
        mask = None if paint is None else PictureMask(paint, size_of(image)).render(face.aligned.matrix, ALIGNED_SIZE)
        yield classifier.answer([masked_face(face, mask)]).faces[0].evidence


def read_answers(
    photos: Sequence[Path], spoiler: Spoiler | None = None, paint: np.ndarray | None = None, model: str = DEFAULT_MODEL
) -> Answers:
    """Read the face in the middle of each photo. A `spoiler` changes the photo first, and `paint` is a mask over it."""
    rows = [
        (True, *(each[: len(CELEBA)] for each in (face.odds, face.reliable, face.seen)), face.visible, face.severities)
        if face
        else ()
        for face in _evidence(photos, spoiler, paint, model)
    ]
    blank = tuple(map(np.zeros_like, next(filter(None, rows))))
    return Answers(*map(np.array, zip(*(row or blank for row in rows), strict=True)))
