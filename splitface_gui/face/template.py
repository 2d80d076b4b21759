"""Template matching, which follows a face's pixels from frame to frame while another face is beside it."""

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.points import Landmarks

_SIDE = 48  # pixels across the template
_REACH = 12  # how far from the expected place it is searched for, in the same pixels
_EXTENT = 0.75  # the template's side, in face lengths. It leaves out the background
_MIN_CORRELATION = 0.9  # tuned on crossings of CelebA's validation photos


class Template:
    """The middle of a face as it looked in one frame. It is never compared with another track's."""

    def __init__(self, image: np.ndarray, face: Landmarks) -> None:
        self._face = face
        self._scale = _SIDE / (_EXTENT * face.length)
        self._pixels = self._crop(image, affine.middle(face.box), _SIDE)

    def _crop(self, image: np.ndarray, centre: complex, side: int) -> np.ndarray:
        matrix = affine.similarity(self._scale, centre, complex(side, side) / 2)
        return cv2.cvtColor(affine.warp(image, matrix, (side, side)), cv2.COLOR_RGB2GRAY)

    def find(self, image: np.ndarray, expected: Landmarks) -> Landmarks | None:
        """The face, moved to where its pixels are now. It is None if they have changed, as when they are hidden."""
        centre = affine.middle(expected.box)
        window = self._crop(image, centre, _SIDE + 2 * _REACH)
        _, correlation, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, self._pixels, cv2.TM_CCOEFF_NORMED))
        step = centre + complex(x - _REACH, y - _REACH) / self._scale - affine.middle(self._face.box)
        return self._face.moved(step.real, step.imag) if correlation >= _MIN_CORRELATION else None
