"""Verifying a candidate face with the mesh, the detector and the occlusion sensor together.

Each of them alone would see faces in cups and wheels, or miss covered ones.
"""

import math
from collections.abc import Callable

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL, AlignedFace, align
from splitface_gui.face.detector import Detector
from splitface_gui.face.points import LEFT_EYE, RIGHT_EYE, SAME_FACE, Landmarks, overlap

_CLOSE_UP = (-61, -20, 239, 280)  # the window of the aligned frame that the detector is run on
_UNDER_EYES = 130  # a row of the aligned frame
_MIN_SCORE = 0.3
_MAX_EYE_ERROR = math.log(20)
# The rounded weights of a logistic regression, which was fitted to tell covered and cut faces from scenery.
_INTERCEPT = 5.4
_PER_PRESENCE = 0.36
_PER_SCORE = 2.5
_PER_EYE_ERROR = 1.3
# A small candidate loses odds, because any round thing looks a little like a face once it is enlarged.
_ENOUGH_LENGTH = 96  # pixels
_PER_HALVING = 2
# The occlusion sensor only ever lowers the odds, and only below this fraction, since a real face may be mostly covered.
_ENOUGH_FRACTION = 0.35
_PER_LACKING_FRACTION = 12


class FaceVerifier:
    """`face_fraction` gives the fraction of a candidate that the occlusion sensor takes for bare face."""

    def __init__(self, detector: Detector, face_fraction: Callable[[AlignedFace], float]) -> None:
        self._detector = detector
        self._face_fraction = face_fraction

    def odds(self, image: np.ndarray, face: Landmarks, presence: float, needed: float) -> float:
        """The log odds that this is a face. It returns a lower bound early, once it is clear if they reach `needed`.

        The strongest cue is whether the detector, run on a close-up, puts the eyes where the mesh did. It is run on
        the whole face, and again with all below the eyes blanked, since a hand or a mask there would mislead it.
        """
        aligned = align(image, face.points)
        odds = _INTERCEPT + _PER_PRESENCE * presence - _PER_HALVING * max(0, math.log2(_ENOUGH_LENGTH / face.length))
        odds -= _PER_LACKING_FRACTION * max(0, _ENOUGH_FRACTION - self._face_fraction(aligned))
        if odds + _PER_SCORE < needed or odds - 2 * _PER_EYE_ERROR * _MAX_EYE_ERROR >= needed:
            return odds - 2 * _PER_EYE_ERROR * _MAX_EYE_ERROR
        score, eye_error = self._close_up(aligned.image, aligned.points)
        odds += _PER_SCORE * score - _PER_EYE_ERROR * eye_error
        if odds < needed or odds - _PER_EYE_ERROR * _MAX_EYE_ERROR >= needed:
            return odds - _PER_EYE_ERROR * _MAX_EYE_ERROR
        upper = aligned.image.copy()
        upper[_UNDER_EYES:] = FILL
        return odds - _PER_EYE_ERROR * self._close_up(upper, aligned.points)[1]

    def _close_up(self, image: np.ndarray, points: np.ndarray) -> tuple[float, float]:
        """The detector's score for an aligned face, and the log of the distance from its eyes to the mesh's."""
        for detection in self._detector.detect(image, _MIN_SCORE, _CLOSE_UP, cv2.BORDER_REPLICATE):
            if overlap(detection.box, affine.bounds(points)) > SAME_FACE:
                distance = np.abs(detection.eyes - points[[LEFT_EYE, RIGHT_EYE]]).mean()
                return detection.score, min(math.log(max(distance, 1)), _MAX_EYE_ERROR)
        return 0, _MAX_EYE_ERROR
