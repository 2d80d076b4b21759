"""Evidence as colour, on a scale that never adapts: a weak map must look weak."""

import numpy as np

ACTIVATION_SCALE = 20.0  # the logits at which an activation map's colour is full
SENSITIVITY_SCALE = 3.0  # the same, for the change in the committee's logit when a patch is hidden

_STEPS = np.linspace(-1, 1, 255)
_STOPS = {
    -1: (90, 220, 255),
    -0.5: (20, 120, 255),
    -0.001: (20, 90, 230),
    0.001: (230, 50, 20),
    0.5: (255, 90, 10),
    1: (255, 215, 60),
}
_CHANNELS = [np.interp(_STEPS, list(_STOPS), channel) for channel in zip(*_STOPS.values(), strict=True)]
RAMP = np.column_stack([*_CHANNELS, 255 * np.minimum(1.5 * np.abs(_STEPS), 1)]).astype(np.uint8)


def coloured(heat: np.ndarray, scale: float = ACTIVATION_SCALE) -> np.ndarray:
    """RGBA: warm for the attribute, cool against it, and clear where there is little of either."""
    return RAMP.take(((heat / scale).clip(-1, 1) * 127 + 127.5).astype(np.uint8), axis=0)


def tinted(image: np.ndarray, heat: np.ndarray, opacity: float = 0.7) -> np.ndarray:
    """An RGB picture with a map of the same size over it."""
    colours = coloured(heat).astype(np.float32)
    return (image + (colours[..., :3] - image) * colours[..., 3:] * (opacity / 255)).astype(np.uint8)
