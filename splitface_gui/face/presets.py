"""Standard occlusions, as polygons in the aligned frame."""

import numpy as np

from splitface_gui.face.affine import corners

_LEFT, _TOP, _RIGHT, _BOTTOM = -20, -20, 198, 238  # a little beyond the frame

# SPLITFACE §4.1 names each partial face for the part that it keeps; these polygons hide the rest.
PARTIAL_FACES = {
    "U12": corners((_LEFT, 140, _RIGHT, _BOTTOM)),
    "U34": corners((_LEFT, 155, _RIGHT, _BOTTOM)),
    "L12": corners((89, _TOP, _RIGHT, _BOTTOM)),
    "L34": corners((114, _TOP, _RIGHT, _BOTTOM)),
    "R12": corners((_LEFT, _TOP, 88, _BOTTOM)),
    "R34": corners((_LEFT, _TOP, 64, _BOTTOM)),
}
_HALF_MASK = [(84, 123), (66, 129), (45, 131), (46, 150), (54, 171), (68, 185), (80, 190)]
SURGICAL_MASK = np.array(_HALF_MASK + [(178 - x, y) for x, y in reversed(_HALF_MASK)], float)
EYE_BAR = corners((42, 99, 136, 123))
