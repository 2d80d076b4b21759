"""Ways to spoil a CelebA photo, for fitting and measuring the rule for "can't tell"."""

from collections.abc import Callable

import cv2
import numpy as np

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


def spoiled(image: np.ndarray, spoiler: Spoiler, seed: int) -> np.ndarray:
    return spoiler(image, np.random.default_rng(seed)).round().clip(0, 255).astype(np.uint8)
