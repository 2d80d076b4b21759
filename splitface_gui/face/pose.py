"""How far a head is turned to the side, and which segments that takes out of view."""

import math

import numpy as np

from splitface_gui.face.segments import SEGMENTS

# The mesh understates a large turn. On CelebA's validation faces, three-quarter views read 25 to 38 degrees, and the
# far eye disappears at about 40.
TURNED_AWAY = 40
# Pairs of mesh points that mirror each other: the corners of the eyes and mouth, the temples, cheeks and jaw.
_LEFT = [33, 133, 61, 127, 234, 132, 172]
_RIGHT = [263, 362, 291, 356, 454, 361, 397]


def yaw_of(mesh: np.ndarray) -> float:
    """The turn in degrees, above zero when the face looks to the picture's right. It is zero for an empty mesh."""
    if not len(mesh):
        return 0
    x, y, depth = (mesh[_RIGHT] - mesh[_LEFT]).sum(axis=0).tolist()
    return math.degrees(math.atan2(depth, math.hypot(x, y)))


def far_segments(yaw: float) -> np.ndarray:
    """Flags for the 14 segments: true for those on the far side of a head that is turned away."""
    side = "R" if yaw > 0 else "L"
    return np.array([abs(yaw) >= TURNED_AWAY and side in name for name in SEGMENTS])
