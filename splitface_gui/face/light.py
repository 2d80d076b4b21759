"""Correcting the light of an aligned face, as far as it is plainly wrong.

Every ramp here begins beyond what about 99 in 100 CelebA photos show. A picture short of them all is returned
as it is, so that in ordinary light no pixel has a say in another's value.
"""

import dataclasses
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face.alignment import AlignedFace

# Places in a thumbnail.
_FACE = np.s_[20:43, 14:30]
_ABOUT_THE_EYES = np.s_[22:33, 15:29]
_MIN_CELLS = 100
_WHITE = 225  # where a corrected picture's highlights go
_MIN_COLOUR = 0.035  # the spread of colours across their main axis, as a share of the spread along it
_MIN_COLOUR_LEVELS = 3.5  # and in levels, since a sheet of white paper stretches that axis
_SKIN_TINT = np.outer([1.2, 0.94, 0.8], [0.3, 0.59, 0.11])
# A cast: its direction in log RGB, and the ramps along it for the highlights and for the skin.
_CASTS = (
    ((-1, 0, 1), (0.12, 0.3), (-0.12, 0.05)),  # blue
    ((1, 0, -1), (0.65, 0.9), (1.0, 1.25)),  # orange
    ((-0.5, 1, -0.5), (0.12, 0.25), (0.05, 0.15)),  # green
    ((0.5, -1, 0.5), (0.3, 0.45), (0.3, 0.45)),  # purple
)


class Light(NamedTuple):
    """How wrong the light was, each from 0 to 1."""

    dark: float = 0
    hazy: float = 0
    tinted: float = 0
    colourless: bool = False


def thumbnail(pixels: np.ndarray) -> np.ndarray:
    """Of an aligned picture or mask: the mean of each 4×4 block."""
    return cv2.resize(pixels[1:-1, 1:-1].view(np.uint8), (44, 54), interpolation=cv2.INTER_AREA)


def _ramp(value: float, start: float, end: float) -> float:
    return float(min(max((value - start) / (end - start), 0), 1))


def _cast(highlights: np.ndarray, skin: np.ndarray) -> float:
    """A blue wall tints the highlights alone, and a ruddy face the skin alone. Coloured light tints both."""
    logs = np.log([highlights + 2, skin + 2])
    return max(
        min(_ramp(logs[0] @ direction, *of_highlights), _ramp(logs[1] @ direction, *of_skin))
        for direction, of_highlights, of_skin in _CASTS
    )


def _is_colourless(cells: np.ndarray) -> bool:
    """Grey, sepia and night-vision green all lie along one line in RGB."""
    scatter, _ = cv2.calcCovarMatrix(cells, np.empty(0), cv2.COVAR_NORMAL | cv2.COVAR_ROWS)
    along, across, _ = cv2.eigen(scatter)[1].ravel() / (len(cells) - 1)
    return bool(across < min(_MIN_COLOUR**2 * along, _MIN_COLOUR_LEVELS**2))


def relit(face: AlignedFace) -> tuple[AlignedFace, Light]:
    """The face in an ordinary light, and the light that it was in.

    Exposure is judged by the picture's extremes and never by the level of the skin, which may be dark or pale.
    """
    small = thumbnail(face.image)
    cells = small.reshape(-1, 3).compress(thumbnail(face.outside).ravel() == 0, axis=0)
    if len(cells) < _MIN_CELLS:
        return face, Light()
    ordered = np.sort(cells, axis=0, kind="stable")
    darkest = float(ordered[len(cells) // 500].min())
    highlights = ordered[-1 - len(cells) // 200].astype(float)
    # Against a window the picture has its white, but not even the eyes and the shine of the face come near it.
    brightest = min(highlights.max(), 2.2 * float(small[_FACE].max()))

    hazy = _ramp(darkest, 58, 85)
    black = hazy * (darkest - 8)
    span = max(brightest - black, 8)
    dark = _ramp(brightest, 140, 95)
    gain = 1 + max(dark, hazy) * max(_WHITE / span - 1, 0)
    colourless = _is_colourless(cells)
    skin = np.median(small[_ABOUT_THE_EYES].reshape(-1, 3), axis=0)
    tinted = 0 if colourless else _cast(highlights, skin)
    light = Light(dark, hazy, tinted, colourless)
    if not any(light):
        return face, light

    whites = (highlights - black).clip(8)
    gains = gain * (whites.max() / whites).clip(1, 4) ** tinted
    table = (np.arange(256)[:, None] - black) * gains + 0.5
    image = cv2.LUT(face.image, table.clip(0, 255).astype(np.uint8)[None])
    if dark and gain > 3:  # the noise has grown as much
        image = cv2.GaussianBlur(image, (5, 5), min(gain / 6, 1.2))
    if colourless:  # the networks take a grey face for a pale one, and misjudge even its shape
        image = cv2.transform(image, _SKIN_TINT)
    return dataclasses.replace(face, image=image), light
