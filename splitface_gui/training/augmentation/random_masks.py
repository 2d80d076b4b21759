"""Random masks over an aligned face: the paper's partial faces, and what people paint."""

import cmath

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.presets import EYE_BAR, PARTIAL_FACES, SURGICAL_MASK

_CENTRE = complex(89, 130)


def blank() -> np.ndarray:
    return np.zeros(ALIGNED_SIZE[::-1], np.uint8)


def shaken(random: np.random.Generator, angle: float, scale: float, shift: float) -> np.ndarray:
    """A random similarity about the middle of the face, with these standard deviations."""
    factor = cmath.rect(np.exp(random.normal(0, scale)), random.normal(0, angle))
    return affine.similarity(factor, _CENTRE, _CENTRE + complex(*random.normal(0, shift, 2)))


def polygon(points: np.ndarray) -> np.ndarray:
    return cv2.fillPoly(blank(), [(points - 0.5).round().astype(np.int32)], (1,)).view(bool)


def partial_face(random: np.random.Generator) -> np.ndarray:
    """One of SPLITFACE §4.1's six, with its edge a little off."""
    hidden = list(PARTIAL_FACES.values())[random.integers(len(PARTIAL_FACES))]
    return polygon(affine.apply(shaken(random, 0.03, 0, 2.5), hidden))


def _place(random: np.random.Generator) -> np.ndarray:
    return random.normal((89, 122), (30, 42))


def _strokes(random: np.random.Generator) -> np.ndarray:
    mask = blank()
    for _ in range(random.integers(1, 4)):
        path = _place(random) + random.normal(0, 20, (random.integers(2, 8), 2)).cumsum(axis=0)
        cv2.polylines(mask, [path.astype(np.int32)], False, (1,), int(random.integers(6, 34)))
    return mask.view(bool)


def _blob(random: np.random.Generator) -> np.ndarray:
    ellipse = tuple(_place(random)), tuple(random.uniform(25, 130, 2)), random.uniform(0, 180)
    return cv2.ellipse(blank(), ellipse, (1,), -1).view(bool)


def _bar(random: np.random.Generator) -> np.ndarray:
    angle = random.choice([0, 90, random.uniform(0, 180)])
    return polygon(cv2.boxPoints((tuple(_place(random)), (random.uniform(50, 260), random.uniform(15, 70)), angle)))


def half_plane(random: np.random.Generator) -> np.ndarray:
    angle = random.choice([random.integers(4) * np.pi / 2 + random.normal(0, 0.05), random.uniform(0, 2 * np.pi)])
    beyond = affine.corners((random.uniform(-35, 50), -300, 300, 300))
    return polygon(affine.apply(affine.similarity(cmath.rect(1, angle), 0, _CENTRE), beyond))


def _preset(random: np.random.Generator) -> np.ndarray:
    return polygon(affine.apply(shaken(random, 0.05, 0.08, 3), (SURGICAL_MASK, EYE_BAR)[random.integers(2)]))


def painted(random: np.random.Generator) -> np.ndarray:
    """Strokes, blobs, bars, edges and masks in any place: usually one, sometimes nearly everything."""
    kinds = (_strokes, _blob, _bar, half_plane, _preset)
    count = random.choice([1, 2, 3, 9], p=[0.66, 0.22, 0.08, 0.04])
    return np.logical_or.reduce([kinds[kind](random) for kind in random.integers(len(kinds), size=count)])
