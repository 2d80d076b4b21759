"""A portrait that makes a movement, warped as the fine-tuning recipe warps its faces."""

import cv2
import numpy as np

from scripts.recipes.finetune.warps import with_movement
from splitface_gui.face import affine


def aligned_mesh(face):
    detected = face.evidence.detected
    return affine.apply(detected.aligned.matrix, detected.landmarks.mesh[:, :2])


def moved(face, movement):
    """The aligned picture of a face that was read, twice as large, with the movement if one is named."""
    image = face.evidence.detected.aligned.image
    if movement:
        image = with_movement(image, aligned_mesh(face), movement, np.random.default_rng(0))
    return cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
