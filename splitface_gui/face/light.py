"""Measuring the light of an aligned face, and correcting it as far as it is plainly wrong.

Each correction begins beyond the light of about 99 in 100 CelebA photos. Any other picture is returned as it is, so
that in ordinary light a segment's pixels do not depend on anything outside its box.
"""

import dataclasses
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face.alignment import AlignedFace, filled

# The light is measured on thumbnails, whose cells are 4×4 pixels of the aligned frame.
_WHOLE = np.s_[1:-1, 1:-1]  # in pixels: 44×54 cells
_FACE = np.s_[20:43, 14:30]  # in cells of _WHOLE
_ABOUT_THE_EYES = np.s_[22:33, 15:29]  # likewise
_FEATURES = np.s_[101:165, 57:121]  # in pixels: 16×16 cells, from the brows to the mouth
_CHEEKS = np.s_[:, :5], np.s_[:, -5:]  # in cells of _FEATURES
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
    """The mean of each 4×4 block."""
    return cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def _clear_cells(hidden: np.ndarray) -> np.ndarray:
    """The cells of a thumbnail that hold no hidden pixel."""
    return _thumbnail(hidden.view(np.uint8) * np.uint8(255)) == 0


def glare_of(image: np.ndarray, hidden: np.ndarray) -> float:
    """How much of the face is burnt out, as a multiple of the limit. A white mask is hidden, so it is no glare."""
    reds = _thumbnail(image[_FEATURES])[_clear_cells(hidden[_FEATURES]), 0]
    return np.count_nonzero(reds >= 248) / len(reds) / _MAX_BURNT if len(reds) >= _MIN_PLACE_CELLS else 0


def shadow_of(image: np.ndarray, hidden: np.ndarray) -> float:
    """The contrast between the cheeks, as a multiple of the limit."""
    small, clear = _thumbnail(image[_FEATURES]), _clear_cells(hidden[_FEATURES])
    cheeks = [small[cheek][clear[cheek]] for cheek in _CHEEKS]
    if min(map(len, cheeks)) < _MIN_PLACE_CELLS:
        return 0
    darker, lighter = sorted(cheek.mean() + 4 for cheek in cheeks)
    return lighter / darker / _MAX_CONTRAST


def _ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, rising linearly to 1 at `end`."""
    return float(min(max((value - start) / (end - start), 0), 1))


def _cast(highlights: np.ndarray, skin: np.ndarray) -> float:
    """The strength of a colour cast, from the highlights' colour and the skin's cells.

    It must tint both, since a wall may tint the highlights and a blush the skin.
    """
    strength, log_highlights = 0.0, np.log(highlights + 2)
    for direction, of_highlights, of_skin in _CASTS:
        if in_highlights := _ramp(log_highlights @ direction, *of_highlights):
            in_skin = _ramp(np.log(np.median(skin, axis=0) + 2) @ direction, *of_skin)
            strength = max(strength, min(in_highlights, in_skin))
    return strength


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
    small = _thumbnail(face.image[_WHOLE])
    clear = _clear_cells((face.outside if paint is None else face.outside | paint)[_WHOLE])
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
    tinted = 0 if colourless or len(skin) < _MIN_PLACE_CELLS else _cast(highlights, skin)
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
