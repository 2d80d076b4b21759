"""Doubting the answers that the picture's light cannot support."""

import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.troubles import Trouble
from splitface_gui.model.reliability import Doubt

_POOR_LIGHT = frozenset({Trouble.DARK, Trouble.BRIGHT, Trouble.HAZY, Trouble.TINTED, Trouble.UNEVEN})
# Scores were calibrated in good light, and are bolder than they should be in any other.
_MIN_CHANCE_IN_POOR_LIGHT = 0.8
_MIN_CHANCE_WITHOUT_COLOUR = 0.75
_OF_SKIN_COLOUR = ("Pale_Skin", "Rosy_Cheeks")
_OF_COLOUR = (*_OF_SKIN_COLOUR, "Blond_Hair", "Brown_Hair")
# Lightness alone can rule these out, but cannot tell grey hair from blond, or dark lips from red.
_OF_COLOUR_IF_PRESENT = ("Gray_Hair", "Wearing_Lipstick")


def in_this_light(
    doubts: np.ndarray, scores: np.ndarray, attributes: tuple[str, ...], face: DetectedFace
) -> np.ndarray:
    """The doubts, with those that the light adds. An answer that is hidden keeps that reason."""
    probs = np.maximum(scores, 1 - scores)
    if Trouble.COLOURLESS in face.troubles:
        lost = np.isin(attributes, _OF_COLOUR) | (np.isin(attributes, _OF_COLOUR_IF_PRESENT) & (scores >= 0.5))
        doubts = np.where(lost & (doubts != Doubt.HIDDEN), Doubt.NO_COLOUR, doubts)
        doubts = np.where((probs < _MIN_CHANCE_WITHOUT_COLOUR) & (doubts == Doubt.NONE), Doubt.CLOSE_CALL, doubts)
    if not _POOR_LIGHT.isdisjoint(face.troubles):
        lost = (probs < _MIN_CHANCE_IN_POOR_LIGHT) | (np.isin(attributes, _OF_SKIN_COLOUR) & (scores >= 0.5))
        doubts = np.where(lost & (doubts == Doubt.NONE), Doubt.POOR_LIGHT, doubts)
    return doubts
