"""Doubting the answers that the picture's light cannot support."""

import numpy as np

from splitface_gui.analysis.sighting import Sighting
from splitface_gui.model.reliability import Doubt

_OF_COLOUR = ("Blond_Hair", "Brown_Hair", "Gray_Hair", "Pale_Skin", "Rosy_Cheeks", "Wearing_Lipstick")


def in_this_light(doubts: np.ndarray, scores: np.ndarray, attributes: tuple[str, ...], face: Sighting) -> np.ndarray:
    """The doubts, with those that the light adds."""
    if np.ptp(face.aligned.image[::8, ::8], axis=2).max() > 8:
        return doubts
    return np.where([name in _OF_COLOUR for name in attributes], Doubt.NO_COLOUR, doubts)
