"""Evidence as colour. Orange is yes and blue is no, which people with any common colour vision tell apart."""

import json

import cv2
import numpy as np

from splitface_gui.places import RESOURCES

THEMES: dict[str, dict[str, str]] = json.loads((RESOURCES / "themes.json").read_bytes())  # colours by their roles
PAINT = (84, 90, 118)  # the networks see paint as flat grey, which would not show on a grey picture

_STEPS = np.linspace(-1, 1, 255)
_STOPS = {
    -1: (120, 205, 255),
    -0.45: (20, 130, 255),
    -0.001: (20, 100, 235),
    0.001: (240, 85, 0),
    0.45: (255, 130, 0),
    1: (255, 215, 70),
}
_CHANNELS = [np.interp(_STEPS, list(_STOPS), channel) for channel in zip(*_STOPS.values(), strict=True)]
_ALPHA = np.interp(np.abs(_STEPS), (0, 0.03, 0.2, 0.5, 1), (0, 0, 0.45, 0.85, 1))
RAMP = np.column_stack([*_CHANNELS, 255 * _ALPHA]).astype(np.uint8)
SENSED = (190, 120, 255)


def coloured(heat: np.ndarray) -> np.ndarray:
    """RGBA, for a map from -1 to 1. It is clear where there is no evidence."""
    return RAMP.take((heat.clip(-1, 1) * 127 + 127.5).astype(np.uint8), axis=0)


def greyed(image: np.ndarray) -> np.ndarray:
    """The picture in grey, for heat to lie on: skin would otherwise pass for orange."""
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def blended(image: np.ndarray, rgba: np.ndarray, opacity: float = 1) -> np.ndarray:
    alpha = rgba[..., 3] * np.float32(opacity / 255)
    return cv2.blendLinear(np.ascontiguousarray(rgba[..., :3]), image, alpha, 1 - alpha)


def with_heat(image: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """An RGB picture in grey, with a map of the same size over it."""
    return blended(greyed(image), coloured(heat), 0.75)
