"""Verifying a candidate face with the mesh, the detector and the occlusion sensor together.

Each of them alone would see faces in cups and wheels, or miss covered ones.
"""

import math
from collections.abc import Callable

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL, INNER_FACE, AlignedFace, align
from splitface_gui.face.detector import Detector
from splitface_gui.face.points import LEFT_EYE, RIGHT_EYE, SAME_FACE, Landmarks, overlap

Sensor = Callable[[AlignedFace], np.ndarray]  # for each aligned pixel, the probability that it shows a bare head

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
# The sensor lowers the odds only if less of the inner face than this is bare, since a real face may be mostly covered.
_ENOUGH_FRACTION = 0.35
_PER_LACKING_FRACTION = 12
# A bare forehead above a covered mouth explains why the mesh and the detector doubt, and scenery seldom has both.
# The limits were chosen with hands pasted on CelebA's training photos.
_FOREHEAD = np.s_[60:105, 55:123]
_MOUTH = np.s_[135:175, 60:118]
_FOREHEAD_RAMP = (0.9, 0.98)  # the bare fractions at which it starts to count, and counts in full
_MOUTH_RAMP = (0.3, 0.5)  # the same for the covered fraction
_COVERED_FACE = 3  # log odds


def covered_below(bare: np.ndarray, outside: np.ndarray) -> float:
    """From 0 to 1, how plainly the sensor sees a bare forehead above a covered mouth, both within the frame."""
    forehead = np.interp((bare * ~outside)[_FOREHEAD].mean(), _FOREHEAD_RAMP, (0, 1))
    mouth = np.interp(((1 - bare) * ~outside)[_MOUTH].mean(), _MOUTH_RAMP, (0, 1))
    return float(forehead * mouth)


class FaceVerifier:
    def __init__(self, detector: Detector, sensor: Sensor) -> None:
        self._detector = detector
        self._sensor = sensor

    def odds(self, image: np.ndarray, face: Landmarks, presence: float, needed: float) -> float:
        """The log odds that this is a face. It returns a lower bound early, once it is clear if they reach `needed`.

        The strongest cue is whether the detector, run on a close-up, puts the eyes where the mesh did. It is run on
        the whole face, and again with all below the eyes blanked, since a hand or a mask there would mislead it.
        """
        aligned = align(image, face.points)
        odds = _INTERCEPT + _PER_PRESENCE * presence - _PER_HALVING * max(0, math.log2(_ENOUGH_LENGTH / face.length))
        bare = self._sensor(aligned)
        odds -= _PER_LACKING_FRACTION * max(0, _ENOUGH_FRACTION - (bare * ~aligned.outside)[INNER_FACE].mean())
        odds += _COVERED_FACE * covered_below(bare, aligned.outside)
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
