"""Whether a supposed face is one. Each network alone sees faces in cups and wheels, or misses covered ones."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL, AlignedFace, align
from splitface_gui.face.detector import Detector
from splitface_gui.face.points import LEFT_EYE, RIGHT_EYE, SAME_FACE, Landmarks, overlap

_CLOSE_UP = (-61, -20, 239, 280)  # in the aligned frame
_UNDER_EYES = 130
_FAINTEST = 0.3
_MAX_MISS = math.log(20)
# A logistic regression, rounded, of covered and cut faces against scenery.
_BASE = 5.4
_PER_PRESENCE = 0.36
_PER_SCORE = 2.5
_PER_MISS = 1.3
# Blurred by enlarging, any round thing looks a little like a face.
_ENOUGH_LENGTH = 96  # pixels
_PER_HALVING = 2
# The occlusion sensor can only speak against a face, since a real one may be mostly covered.
_ENOUGH_SHARE = 0.35
_PER_LACKING_SHARE = 12


class Judge:
    """`face_fraction` says how much of a supposed face looks like one."""

    def __init__(self, detector: Detector, face_fraction: Callable[[AlignedFace], float]) -> None:
        self._detector = detector
        self._face_fraction = face_fraction

    def odds(self, image: np.ndarray, face: Landmarks, presence: float, needed: float) -> float:
        """The log odds of a face, given the mesh's `presence`. It stops once they are surely over or under `needed`.

        Most telling is whether the detector, close up, puts the eyes where the mesh did: once on the whole face, and
        once with all below the eyes blanked, where a hand or a mask would mislead it.
        """
        aligned = align(image, face.points)
        odds = _BASE + _PER_PRESENCE * presence - _PER_HALVING * max(0, math.log2(_ENOUGH_LENGTH / face.length))
        odds -= _PER_LACKING_SHARE * max(0, _ENOUGH_SHARE - self._face_fraction(aligned))
        if odds + _PER_SCORE < needed or odds - 2 * _PER_MISS * _MAX_MISS >= needed:
            return odds - 2 * _PER_MISS * _MAX_MISS
        score, miss = self._close_up(aligned.image, aligned.points)
        odds += _PER_SCORE * score - _PER_MISS * miss
        if odds < needed or odds - _PER_MISS * _MAX_MISS >= needed:
            return odds - _PER_MISS * _MAX_MISS
        upper = aligned.image.copy()
        upper[_UNDER_EYES:] = FILL
        return odds - _PER_MISS * self._close_up(upper, aligned.points)[1]

    def _close_up(self, image: np.ndarray, points: np.ndarray) -> tuple[float, float]:
        """The detector's score for an aligned face, and the log of how far it puts the eyes from these."""
        for detection in self._detector.detect(image, _FAINTEST, _CLOSE_UP, cv2.BORDER_REPLICATE):
            if overlap(detection.box, affine.bounds(points)) > SAME_FACE:
                distance = np.abs(detection.eyes - points[[LEFT_EYE, RIGHT_EYE]]).mean()
                return detection.score, min(math.log(max(distance, 1)), _MAX_MISS)
        return 0, _MAX_MISS
