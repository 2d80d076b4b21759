"""What is wrong with the picture of a face, in words that say what to change."""

from collections.abc import Collection
from enum import StrEnum

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.light import Light, thumbnail


class Trouble(StrEnum):
    DARK = "too dark"
    BRIGHT = "too bright"
    HAZY = "washed out"
    TINTED = "coloured light"
    UNEVEN = "half in shadow"
    COLOURLESS = "no colour"
    SMALL = "too small"
    CLOSE = "too close"


_CHEEKS = np.s_[25:41, 14:19], np.s_[25:41, 25:30]  # in a thumbnail
_FEATURES = np.s_[25:41, 14:30]
_MIN_CELLS = 30
_MAX_BURNT = 0.55  # of the face, with its red at the top of the range
_MAX_CONTRAST = 2.5  # between the cheeks
_MAX_ENLARGEMENT = 2.8  # which leaves 14 pixels between the eyes
_HEAD_HEIGHT = 150  # in the aligned frame, from the crown to the chin
_STILL = 0.85  # on video, a trouble stays down to this share of its limit, or it would flicker


def _glare_and_shadow(face: AlignedFace, sensed: np.ndarray) -> tuple[float, float]:
    """Each as a share of its limit. A white mask is no glare, and a dark glove no shadow."""
    small = thumbnail(face.image)
    clear = thumbnail(face.outside | sensed) == 0
    reds = small[..., 0][_FEATURES][clear[_FEATURES]]
    glare = (reds >= 248).mean() / _MAX_BURNT if len(reds) >= _MIN_CELLS else 0
    cheeks = [small[cheek][clear[cheek]] for cheek in _CHEEKS]
    if min(map(len, cheeks)) < _MIN_CELLS:
        return glare, 0
    darker, lighter = sorted(cheek.mean() + 4 for cheek in cheeks)
    return glare, lighter / darker / _MAX_CONTRAST


def troubles_of(
    face: AlignedFace, light: Light, sensed: np.ndarray, frame_size: affine.Size, before: Collection[str] = ()
) -> tuple[Trouble, ...]:
    """`face` is as the camera gave it, and `before` holds the troubles of a video's last frame."""
    glare, shadow = _glare_and_shadow(face, sensed)
    enlargement = affine.scale_of(face.matrix)
    # Each is a trouble from 1. A slight correction of the light is not worth a word.
    severities = {
        Trouble.DARK: 0.5 + 0.55 * light.dark,
        Trouble.BRIGHT: glare,
        Trouble.HAZY: 0 if glare >= 1 else 0.5 + 0.55 * light.hazy,
        Trouble.TINTED: 0.7 + 0.6 * light.tinted,
        Trouble.UNEVEN: shadow,
        Trouble.COLOURLESS: float(light.colourless),
        Trouble.SMALL: enlargement / _MAX_ENLARGEMENT,
        # A small crop is not a person who sits too near.
        Trouble.CLOSE: _HEAD_HEIGHT / enlargement / max(min(frame_size), 240),
    }
    return tuple(
        trouble for trouble, severity in severities.items() if severity >= (_STILL if trouble in before else 1)
    )
