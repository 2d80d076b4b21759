"""Measuring the light of an aligned face, and correcting it as far as it is plainly wrong.

Each correction begins beyond the light of about 99 in 100 CelebA photos. Any other picture is returned as it is, so
that in ordinary light a segment's pixels do not depend on anything outside its box.
"""

import dataclasses
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face.alignment import AlignedFace, filled

# Regions of the thumbnail that `_thumbnail` makes.
_FACE = np.s_[20:43, 14:30]
_ABOUT_THE_EYES = np.s_[22:33, 15:29]
_CHEEKS = np.s_[25:41, 14:19], np.s_[25:41, 25:30]
_FEATURES = np.s_[25:41, 14:30]
_MIN_CELLS = 100  # with fewer cells in view, the light is not judged
_MIN_PLACE_CELLS = 30  # with fewer in view, a region is not used
_MAX_BURNT = 0.55  # the fraction of the face whose red may be at the top of the range
_MAX_CONTRAST = 2.5  # the ratio of one cheek's brightness to the other's
# Paint may hide a picture's only blacks or highlights. Each extreme is therefore moved outwards by this many levels,
# times the painted fraction of the picture.
_PAINT_ALLOWANCE = 60
_WHITE = 225  # where a corrected picture's highlights go
_MIN_COLOUR = 0.035  # the spread of colours across their main axis, as a fraction of the spread along it
_MIN_COLOUR_LEVELS = 3.5  # the same spread in levels, since white paper in view lengthens the main axis
_SKIN_TINT = np.outer([1.2, 0.94, 0.8], [0.3, 0.59, 0.11])
# Each colour cast has a direction in log RGB, and the range along it over which the highlights, and then
# the skin, go from untinted to fully tinted.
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


GOOD_LIGHT = Light()


def _thumbnail(pixels: np.ndarray) -> np.ndarray:
    """The mean of each 4×4 block of an aligned picture."""
    return cv2.resize(pixels[1:-1, 1:-1], (44, 54), interpolation=cv2.INTER_AREA)


def _clear_cells(hidden: np.ndarray) -> np.ndarray:
    """The cells of a thumbnail that hold no hidden pixel."""
    return _thumbnail(hidden.view(np.uint8) * np.uint8(255)) == 0


def glare_of(image: np.ndarray, hidden: np.ndarray) -> float:
    """How much of the face is burnt out, as a multiple of the limit. A white mask is hidden, so it is no glare."""
    reds = _thumbnail(image)[_FEATURES][_clear_cells(hidden)[_FEATURES], 0]
    return np.count_nonzero(reds >= 248) / len(reds) / _MAX_BURNT if len(reds) >= _MIN_PLACE_CELLS else 0


def shadow_of(image: np.ndarray, hidden: np.ndarray) -> float:
    """The contrast between the cheeks, as a multiple of the limit."""
    small, clear = _thumbnail(image), _clear_cells(hidden)
    cheeks = [small[cheek][clear[cheek]] for cheek in _CHEEKS]
    if min(map(len, cheeks)) < _MIN_PLACE_CELLS:
        return 0
    darker, lighter = sorted(cheek.mean() + 4 for cheek in cheeks)
    return lighter / darker / _MAX_CONTRAST


def _ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, rising linearly to 1 at `end`."""
    return float(min(max((value - start) / (end - start), 0), 1))


def _cast(highlights: np.ndarray, skin: np.ndarray) -> float:
    """The strength of a colour cast. It must tint both, since a wall may tint the highlights and a blush the skin."""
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


def relit(face: AlignedFace, paint: np.ndarray | None = None) -> tuple[AlignedFace, Light]:
    """The face in an ordinary light, and the light that it was in. Pixels under `paint` play no part.

    Exposure is judged by the picture's extremes and never by the level of the skin, which may be dark or pale.
    """
    allowance = 0.0
    if paint is not None:
        face = dataclasses.replace(face, image=filled(face.image, paint))
        allowance = _PAINT_ALLOWANCE * np.count_nonzero(paint) / paint.size
    small = _thumbnail(face.image)
    clear = _clear_cells(face.outside if paint is None else face.outside | paint)
    cells = small.reshape(-1, 3).compress(clear.ravel(), axis=0)
    if len(cells) < _MIN_CELLS:
        return face, GOOD_LIGHT
    ordered = np.sort(cells, axis=0, kind="stable")
    darkest = float(ordered[len(cells) // 500].min())
    highlights = ordered[-1 - len(cells) // 200].astype(float)
    brightest = highlights.max()
    if len(on_face := small[_FACE][clear[_FACE]]) >= _MIN_PLACE_CELLS:
        # A backlit face is dark although the picture has highlights, so the face's brightest cell caps them.
        brightest = min(brightest, 2.2 * float(on_face.max()))

    hazy = _ramp(darkest - allowance, 58, 85)
    black = hazy * (darkest - 8)
    span = max(brightest - black, 8)
    dark = _ramp(brightest + allowance, 140, 95)
    gain = 1 + max(dark, hazy) * max(_WHITE / span - 1, 0)
    colourless = _is_colourless(cells)
    skin = small[_ABOUT_THE_EYES][clear[_ABOUT_THE_EYES]]
    skin = skin if len(skin) >= _MIN_PLACE_CELLS else on_face
    tinted = 0 if colourless or len(skin) < _MIN_PLACE_CELLS else _cast(highlights, np.median(skin, axis=0))
    light = Light(dark, hazy, tinted, colourless)
    if not any(light):
        return face, light

    whites = (highlights - black).clip(8)
    gains = gain * (whites.max() / whites).clip(1, 4) ** tinted
    table = (np.arange(256)[:, None] - black) * gains + 0.5
    image = cv2.LUT(face.image, table.clip(0, 255).astype(np.uint8)[None])
    if dark and gain > 3:  # the gain has raised the noise too
        image = cv2.GaussianBlur(image, (5, 5), min(gain / 6, 1.2))
    if colourless:  # the networks take a grey face for a pale one, and misjudge even its shape
        image = cv2.transform(image, _SKIN_TINT)
    return dataclasses.replace(face, image=image), light
