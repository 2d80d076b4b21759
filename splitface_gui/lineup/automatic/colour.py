"""Colours of the skin, brows and lips, which the networks' yes-or-no attributes say little about."""

import cv2
import numpy as np

from splitface_gui.face.affine import size_of
from splitface_gui.lineup.automatic.geometry import LANDMARKS

_SKIN = ("cheek", "inner_cheek")
_BROW = ("brow_head", "brow_top", "brow_bottom", "brow_inner")
# The landmarks that must be in view for each colour.
COLOURS = {
    "skin_lightness": _SKIN,
    "skin_redness": _SKIN,
    "skin_yellowness": _SKIN,
    "skin_against_eyes": (*_SKIN, "lid_top"),
    "brow_lightness": _BROW,
    "brow_contrast": _BROW,
    "brow_breadth": _BROW,
    "brow_tail": (*_BROW, "brow_outer"),
    "iris_lightness": ("lid_top", "lid_bottom"),
    "lip_redness": ("mouth_bottom", "lip_bottom"),
    "chin_contrast": ("chin_front",),
    "hairline_contrast": ("hairline", "forehead"),
} | {f"shade_{landmark}": (landmark, *_SKIN) for landmark in LANDMARKS}


def colours(image: np.ndarray, mesh: np.ndarray) -> dict[str, float]:
    """Measure CIELAB colours on an aligned face, given its (468, 2) mesh in the same coordinates."""
    lab = cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)

    def line(start: str, end: str, first: float = 0, last: float = 1) -> np.ndarray:
        """Sample the colours between two landmarks, as (2 sides, 16 steps, 3 channels)."""
        origin, target = mesh[list(LANDMARKS[start]), None], mesh[list(LANDMARKS[end]), None]
        points = origin + np.linspace(first, last, 16)[:, None] * (target - origin) - 0.5
        return cv2.remap(lab, points.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    skin = line(*_SKIN, -0.3, 1.3).mean(axis=(0, 1))
    lit = skin[0] + 10  # The offset keeps the ratios finite in a black photo.
    across_brow = np.concatenate([line(*ends, -1, 1.5) for ends in (_BROW[1:3], _BROW[::3])])[..., 0]
    darkest, lightest = across_brow.min(axis=1, keepdims=True), across_brow.max(axis=1, keepdims=True)
    values = {
        "skin_lightness": skin[0],
        "skin_redness": skin[1] / lit,
        "skin_yellowness": skin[2] / lit,
        "skin_against_eyes": (skin[0] - line("eye_inner", "eye_outer", 0.1, 0.9)[..., 0].max(axis=1).mean()) / lit,
        "brow_lightness": darkest.mean(),
        "brow_contrast": (lightest - darkest).mean() / lit,
        "brow_breadth": ((lightest - across_brow) / (lightest - darkest + 1)).mean(),
        "brow_tail": line("brow_top", "brow_outer")[..., 0].mean() / lit,
        "iris_lightness": line("lid_top", "lid_bottom", 0.3, 0.9)[..., 0].mean(),
        "lip_redness": line("mouth_bottom", "lip_bottom", 0.3, 0.7)[..., 1].mean() - skin[1],
        "chin_contrast": line("chin_front", "chin_side", 0, 0.6)[..., 0].mean() / lit,
        "hairline_contrast": line("hairline", "forehead")[..., 0].mean() / lit,
    }
    # Light and shade show relief, such as deep-set eyes or a cleft, that the mesh smooths away.
    x, y = mesh[np.array([*LANDMARKS.values()])].clip(0, np.subtract(size_of(image), 1)).astype(int).T
    shades = cv2.blur(lab[..., 0], (3, 3))[y, x].mean(axis=0) / lit
    values |= {f"shade_{landmark}": shade for landmark, shade in zip(LANDMARKS, shades, strict=True)}
    return {name: float(value) for name, value in values.items()}
