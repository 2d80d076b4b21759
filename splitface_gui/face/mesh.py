"""MediaPipe's face mesh, the default landmark back end."""

import cmath

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.detector import Detection
from splitface_gui.face.litert import SIDE, LiteRtModel
from splitface_gui.face.points import Landmarks, averaging, tilt
from splitface_gui.zoo.landmark_files import MESH

# fmt: off
_TO_21 = averaging((
    (70,), (105,), (107,), (336,), (334,), (300,),
    (33,), (33, 160, 158, 133, 153, 144), (133,), (362,), (362, 385, 387, 263, 373, 380), (263,),
    (132,), (98,), (4,), (327,), (361,), (61,), (13, 14), (291,), (152,),
), 468)
# fmt: on
_MARGIN = 1.5


def from_mesh(mesh: np.ndarray) -> Landmarks:
    return Landmarks(_TO_21 @ mesh[:, :2], affine.bounds(mesh[:, :2]), mesh)


class Mesh:
    def __init__(self) -> None:
        self._network = LiteRtModel(MESH, black=0)

    def locate(self, image: np.ndarray, near: Detection | Landmarks, border: int) -> tuple[Landmarks, float]:
        """The face at a detection or at earlier landmarks, and the logit of there being one."""
        box = near.box.tolist()
        side = _MARGIN * max(box[2] - box[0], box[3] - box[1])
        factor = cmath.rect(SIDE / side, -tilt(near.eyes))
        matrix = affine.similarity(factor, affine.middle(box), complex(SIDE, SIDE) / 2)
        raw, presence = self._network(affine.warp(image, matrix, (SIDE, SIDE), border))
        (a, b, x), (c, d, y) = affine.invert(matrix).tolist()
        mesh = raw.reshape(-1, 3) @ np.array([[a, c, 0], [b, d, 0], [0, 0, side / SIDE]]) + (x, y, 0)
        return from_mesh(mesh), float(presence.item())
