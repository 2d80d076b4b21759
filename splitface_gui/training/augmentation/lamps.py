"""What the light of a room does to a picture: shadows, colour, and too much or too little of it."""

import cmath

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.training.augmentation import random_masks
from splitface_gui.training.augmentation.occluders import Random, clouds

_COARSE = (45, 55)
_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255


def _shadow(random: Random) -> np.ndarray:
    """From 0 to 1: one side of the face, a brim's shadow, or dapples."""
    if random.random() < 0.3:
        shape = clouds(random, int(random.integers(3, 7)))[..., 0] > 0
    else:
        angle = random.integers(2) * np.pi + random.normal(0, 0.12) if random.random() < 0.6 else random.uniform(0, 7)
        beyond = affine.corners((random.normal(0, 13), -300, 300, 300))
        shape = random_masks.polygon(affine.apply(affine.similarity(cmath.rect(1, angle), 0, 89 + 130j), beyond))
    coarse = cv2.resize(shape.astype(np.float32), _COARSE)
    return cv2.resize(cv2.GaussianBlur(coarse, (0, 0), np.exp(random.uniform(-0.9, 1.8))), ALIGNED_SIZE)


def _shaded(image: np.ndarray, random: Random) -> np.ndarray:
    shadow = _shadow(random)
    lit = random.uniform(0.9, 1.35)
    shade = random.uniform(0.16, 0.7) * np.exp(random.normal(0, random.choice([0.02, 0.08, 0.3]), 3))
    gains = cv2.merge([shadow * float(level - lit) + lit for level in shade])
    return cv2.multiply(image, gains, dtype=cv2.CV_8U)


def random_light(image: np.ndarray, random: Random) -> np.ndarray:
    """About half of the pictures keep an ordinary light."""
    if random.random() < 0.22:
        image = _shaded(image, random)
    gains = np.exp(random.normal(0, 0.05, 3) + random.normal(0, 0.12))
    if random.random() < 0.16:
        gains *= np.exp(random.normal(0, 0.45) * np.array([1, 0.15, -1]) + random.normal(-0.1, 0.16, 3))
    exposure = random.choice(["even", "dark", "bright", "hazy"], p=[0.72, 0.1, 0.11, 0.07])
    haze = 0.0
    if exposure == "dark":
        gains *= np.exp(random.uniform(-2.5, -0.7))
    elif exposure == "bright":
        gains *= random.uniform(1.3, 2.5)
    elif exposure == "hazy":
        contrast = random.uniform(0.2, 0.7)
        gains *= contrast
        haze = random.uniform(0.3, 0.95) * (1 - contrast)
    table = 255 * (_LEVELS ** np.exp(random.normal(0, 0.14)) * gains + haze)
    image = cv2.LUT(image, table.clip(0, 255).astype(np.uint8)[None])
    if exposure == "dark":
        noise = random.standard_normal(image.shape, np.float32) * random.uniform(0, 4)
        image = cv2.add(image, noise, dtype=cv2.CV_8U)
    if random.random() < 0.14:
        colour = random.choice([0, 0, random.random()])
        image = cv2.transform(image, colour * np.eye(3) + (1 - colour) * np.array([0.3, 0.59, 0.11]))
    return image
