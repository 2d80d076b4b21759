"""Where a taught attribute is looked for, shown on one of its examples."""

import numpy as np

from splitface_gui.analysis.cam import upsampling_matrix
from splitface_gui.drawing.colours import with_heat
from splitface_gui.model.inputs import FULL_BOX


def place_picture(face: np.ndarray, place: np.ndarray) -> np.ndarray:
    """RGB, from an aligned face and a head's `place`."""
    left, top, right, bottom = FULL_BOX
    heat = (
        upsampling_matrix(place.shape[0], bottom - top, 0.5)
        @ place
        @ upsampling_matrix(place.shape[1], right - left, 0.5).T
    )
    return with_heat(np.ascontiguousarray(face[top:bottom, left:right]), heat.clip(0) / heat.max())
