"""Which part of the frame the canvas shows."""

from collections.abc import Collection

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine

_MAX_ZOOM = 40
_HEAD = affine.corners((4, 6, 174, 218))  # in the aligned frame: the head, with a little room around its hair
_FACE_WIDTH = 0.65  # of that box, from ear to ear


class Viewport:
    """The part of the frame that is on show. It follows the faces until the user zooms or pans."""

    def __init__(self) -> None:
        self.reset(following=True)

    def reset(self, following: bool) -> None:
        """Show the whole frame."""
        self.following = following
        self._zoom = 1.0
        self._core = 1.0  # the fraction of the framed width that must stay in view
        self._centre = np.array([0.5, 0.5])  # as fractions of the frame's sides
        self._framed: np.ndarray | None = None  # the box of the frame that is kept in view

    def follow(self, faces: Collection[Evidence], easing: float = 1) -> None:
        """Move this fraction of the way to framing the faces."""
        if self.following and faces:
            heads = [affine.apply(affine.invert(face.detected.aligned.matrix), _HEAD) for face in faces]
            self._core = _FACE_WIDTH if len(heads) == 1 else 1
            box = affine.bounds(np.vstack(heads))
            self._framed = box if self._framed is None else self._framed + easing * (box - self._framed)

    def matrix(self, frame_size: affine.Size, room_size: affine.Size, mirrored: bool) -> np.ndarray:
        """The map from the frame to the canvas."""
        size, room = np.array(frame_size), np.array(room_size)
        whole = (room / size).min()
        if self._framed is not None:
            low, high = self._framed.reshape(2, 2).clip(0, size)
            sides = (high - low).clip(1)
            # A close head would leave bands above and below the frame, so its hair gives way to fill the canvas.
            filling = min((room / size).max(), (room / sides / (self._core, 1)).min())
            self._zoom = float(np.clip(max((room / sides).min(), filling) / whole, 1, _MAX_ZOOM))
            self._centre = (low + high) / 2 / size
        scale = whole * self._zoom
        margin = np.minimum(room / scale / size / 2, 0.5)
        self._centre = self._centre.clip(margin, 1 - margin)
        scales = np.array([-scale if mirrored else scale, scale])
        return affine.scaling(*scales, *(room / 2 - scales * self._centre * size))

    def pan(self, shift: np.ndarray) -> None:
        """Move the view by fractions of the frame's width and height."""
        self.following, self._framed = False, None
        self._centre = self._centre + shift

    def zoom(self, factor: float) -> None:
        self.following, self._framed = False, None
        self._zoom = float(np.clip(self._zoom * factor, 1, _MAX_ZOOM))
