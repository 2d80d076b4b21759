"""An average face, for a box in which the mesh sees none."""

import math

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.points import Landmarks

# Medians over aligned CelebA photos, made symmetric.
MESH_BOX = np.array([46, 79, 132, 182], float)
# fmt: off
_POINTS = np.array([
    (54, 103), (64, 99), (80, 101), (98, 101), (114, 99), (124, 103),
    (61, 112), (69.25, 112.15), (78, 113), (100, 113), (108.75, 112.15), (117, 112),
    (48, 141), (78, 140), (89, 134.2), (100, 140), (130, 141), (72.15, 152.55), (89, 155), (105.85, 152.55), (89, 182),
])
# fmt: on


def mean_face(box: np.ndarray, quarters: int = 0) -> Landmarks:
    """The mean face, centred in a box, scaled to its area and rotated by `quarters` × 90°. Its mesh is empty."""
    scale = math.sqrt(np.prod(box[2:] - box[:2]) / np.prod(MESH_BOX[2:] - MESH_BOX[:2]))
    matrix = affine.similarity(scale * 1j**quarters, affine.middle(MESH_BOX), affine.middle(box))
    placed = affine.bounds(affine.apply(matrix, affine.corners(MESH_BOX)))
    return Landmarks(affine.apply(matrix, _POINTS), placed, np.empty((0, 3)))
