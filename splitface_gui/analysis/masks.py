"""Masks: whatever can say which pixels of a frame it hides."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from splitface_gui.face import affine


class Mask(Protocol):
    @property
    def erased(self) -> "Mask | None":
        """Where the user says that nothing covers the face, whatever the occlusion sensor found."""
        ...

    def render(self, matrix: np.ndarray, size: affine.Size) -> np.ndarray:
        """Draw the mask into a bool array of this size. `matrix` maps the frame into that array."""
        ...


@dataclass(frozen=True, eq=False)
class PictureMask:
    """A picture of any size, stretched over the frame."""

    hidden: np.ndarray
    frame_size: affine.Size
    erased: Mask | None = None

    def render(self, matrix: np.ndarray, size: affine.Size) -> np.ndarray:
        stretch = affine.scaling(*np.divide(self.frame_size, affine.size_of(self.hidden)))
        matrix = affine.compose(matrix, stretch)
        return affine.resample(self.hidden.view(np.uint8), matrix, size, cv2.INTER_NEAREST).view(bool)
