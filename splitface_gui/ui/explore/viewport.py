"""Which part of the frame the canvas shows."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.model.inputs import FULL_BOX

_MAX_ZOOM = 40


class Viewport:
    def __init__(self) -> None:
        self.frame_size: affine.Size = (1, 1)
        self.room: affine.Size = (1, 1)
        self.mirrored = False
        self.fit()

    def fit(self) -> None:
        self._zoom = 1.0
        self._centre = np.array([0.5, 0.5])  # as shares of the frame's sides
        self._head: np.ndarray | None = None  # a box that stays framed while the room changes

    def matrix(self) -> np.ndarray:
        """From the frame to the canvas."""
        size = np.array(self.frame_size)
        room = np.array(self.room)
        whole = (room / size).min()
        if self._head is not None:
            self._zoom = float(np.clip(0.95 * (room / (self._head[2:] - self._head[:2])).min() / whole, 1, _MAX_ZOOM))
            self._centre = (self._head[:2] + self._head[2:]) / 2 / size
        scale = whole * self._zoom
        margin = np.minimum(room / scale / size / 2, 0.5)
        self._centre = self._centre.clip(margin, 1 - margin)
        scales = np.array([-scale if self.mirrored else scale, scale])
        return affine.scaling(*scales, *(room / 2 - scales * self._centre * size))

    def in_frame(self, place: tuple[float, float]) -> np.ndarray:
        return affine.apply(affine.invert(self.matrix()), np.array(place))

    def frame_face(self, face: Evidence) -> None:
        self._head = affine.bounds(affine.apply(affine.invert(face.detected.aligned.matrix), affine.corners(FULL_BOX)))

    def pan(self, shift: np.ndarray) -> None:
        """By pixels of the frame."""
        self._head = None
        self._centre = self._centre + shift / self.frame_size

    def zoom(self, factor: float, about: tuple[float, float]) -> None:
        before = self.in_frame(about)
        self._head = None
        self._zoom = float(np.clip(self._zoom * factor, 1, _MAX_ZOOM))
        self.pan(before - self.in_frame(about))
