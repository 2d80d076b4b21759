"""What is wrong with the picture of a face, and how much more an answer must show because of it."""

import functools
import json
from enum import StrEnum

import numpy as np

from splitface_gui.analysis.attributes import record_of
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face import affine
from splitface_gui.face.light import Light, glare_of, shadow_of
from splitface_gui.face.pose import TURNED_AWAY
from splitface_gui.face.sharpness import blockiness_of, blur_of
from splitface_gui.places import RESOURCES


class Trouble(StrEnum):
    TURNED = "turned away"
    BLURRED = "blurred"
    COMPRESSED = "heavily compressed"
    DARK = "too dark"
    BRIGHT = "too bright"
    HAZY = "washed out"
    TINTED = "coloured light"
    UNEVEN = "half in shadow"
    COLOURLESS = "no colour"
    SMALL = "too small"
    CLOSE = "too close"


# The troubles that can put an answer in doubt. A small face is in doubt for being blurred, and a close one for the
# parts that the frame cuts off.
TROUBLE_REASONS = {
    Trouble.TURNED: "The head is turned too far away to be sure of it.",
    Trouble.BLURRED: "The picture is too blurred to be sure of it.",
    Trouble.COMPRESSED: "The picture is too heavily compressed to be sure of it.",
    Trouble.DARK: "The picture is too dark to be sure of it.",
    Trouble.BRIGHT: "The picture is too bright to be sure of it.",
    Trouble.HAZY: "The picture is too washed out to be sure of it.",
    Trouble.TINTED: "The light is too coloured to be sure of it.",
    Trouble.UNEVEN: "Too much of the face is in shadow to be sure of it.",
    Trouble.COLOURLESS: "The picture has no colour, so this cannot be told for sure.",
}
_RAISES_DOUBT = np.array([trouble in TROUBLE_REASONS for trouble in Trouble])
MARGINS_FILE = RESOURCES / "trouble_margins.json"
ANY_OTHER = "*"  # in that file, the margins of an attribute that has none of its own
_OF_SKIN_COLOUR = ("Pale_Skin", "Rosy_Cheeks")
_OF_COLOUR = (*_OF_SKIN_COLOUR, "Blond_Hair", "Brown_Hair")
_WRONG_LIGHTS = (Trouble.DARK, Trouble.BRIGHT, Trouble.HAZY, Trouble.TINTED, Trouble.UNEVEN)
_NEVER = 100  # a margin that no score reaches

# The limits were set on CelebA's validation faces, so that each names at most about 1 in 100 of them.
_MAX_BLUR = 0.45
_MAX_BLOCKINESS = 0.2  # of blockiness - 1, weighted by the size of a block on the face
_MAX_ENLARGEMENT = 2.8  # this leaves 14 pixels between the eyes
_HEAD_HEIGHT = 150  # in the aligned frame, from the crown to the chin
_MAX_SEVERITY = 2.5
_MIN_MARGIN = 0.7  # scores were calibrated on good pictures, so each trouble asks at least this much more log odds


def severities_of(face: DetectedFace, light: Light, masked: np.ndarray) -> np.ndarray:
    """For each Trouble, its measure as a multiple of its limit. The picture has that trouble from 1."""
    image, hidden = (face.uncorrected or face.aligned).image, masked | face.sensed
    # The sensor may take a very blurred face for a cover. If it leaves too little to measure, it is ignored here.
    blur = blur_of(image, hidden) or blur_of(image, masked) or 0
    enlargement = affine.scale_of(face.aligned.matrix)
    glare = glare_of(image, hidden)
    blocks = blockiness_of(face.source, hidden) - 1 if face.source else 0
    severities = {
        Trouble.TURNED: abs(face.yaw) / TURNED_AWAY,
        Trouble.BLURRED: blur / _MAX_BLUR,
        Trouble.COMPRESSED: blocks * min(enlargement, 1) / _MAX_BLOCKINESS,
        # A slight correction of the light is not worth a word.
        Trouble.DARK: 0.5 + 0.55 * light.dark,
        Trouble.BRIGHT: glare,
        Trouble.HAZY: 0 if glare >= 1 else 0.5 + 0.55 * light.hazy,
        Trouble.TINTED: 0.7 + 0.6 * light.tinted,
        Trouble.UNEVEN: shadow_of(image, hidden),
        Trouble.COLOURLESS: float(light.colourless),
        Trouble.SMALL: enlargement / _MAX_ENLARGEMENT,
        # The floor of 240 pixels keeps a small crop from being taken for a person who sits too near.
        Trouble.CLOSE: _HEAD_HEIGHT / enlargement / max(min(face.frame_size), 240),
    }
    return np.array([severities[trouble] for trouble in Trouble]).clip(0, _MAX_SEVERITY)


def strengths_of(severities: np.ndarray) -> np.ndarray:
    """What each trouble's margins are multiplied by: 0 short of its limit, 1 at it, and at most 2."""
    return np.where(severities >= 1, np.minimum(2 * severities - 1, 2), 0)


@functools.cache
def _unit_margins(names: tuple[str, ...]) -> np.ndarray:
    """(troubles, attributes, 2): the margins for a "no" and for a "yes", at a strength of 1."""
    fitted = json.loads(MARGINS_FILE.read_bytes())["margins"]
    margins = {trouble: np.zeros((len(names), 2)) for trouble in Trouble}
    for trouble, by_name in fitted.items():
        margins[trouble][:] = [by_name.get(name, by_name[ANY_OTHER]) for name in names]
    # A colour cannot be told without colour, and pale or rosy skin may be only the light.
    margins[Trouble.COLOURLESS][np.isin(names, _OF_COLOUR)] = _NEVER
    for trouble in _WRONG_LIGHTS:
        margins[trouble][np.isin(names, _OF_SKIN_COLOUR), 1] = _NEVER
    # A profile shows half of the mouth edge-on, and a network that finds no smile there denies it with confidence.
    margins[Trouble.TURNED][[record_of(name).part == "mouth" for name in names], 0] = _NEVER
    return np.array(list(margins.values()))


def trouble_margins(names: tuple[str, ...], odds: np.ndarray, severities: np.ndarray) -> np.ndarray:
    """(troubles, attributes): the further log odds that each trouble asks of each of these answers."""
    if severities.max() < 1:
        return np.zeros((len(Trouble), len(names)))
    sides = (odds >= 0).astype(int)
    fitted = strengths_of(severities)[:, None] * _unit_margins(names)[:, np.arange(len(names)), sides]
    return np.maximum(fitted, _MIN_MARGIN * (_RAISES_DOUBT & (severities >= 1))[:, None])
