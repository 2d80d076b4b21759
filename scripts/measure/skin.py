"""Skin tone as a photo shows it, which depends on the light too."""

import cv2
import numpy as np

TONES = ("darker skin", "medium skin", "lighter skin")
_LIMITS = (45, 62)  # of CIELAB lightness


def cheeks(points: np.ndarray) -> np.ndarray:
    """The two places a third of the way from an eye to its corner of the mouth, given a face's 21 points."""
    return (2 * points[[7, 10]] + points[[17, 19]]) / 3


def skin_tone(photo: np.ndarray, centres: np.ndarray, side: int) -> str:
    """By the median lightness of a square with this side on each cheek."""
    lightness = cv2.cvtColor(photo.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[..., 0].copy()
    squares = [cv2.getRectSubPix(lightness, (side, side), tuple(cheek)) for cheek in centres.tolist()]
    return TONES[np.digitize(np.median(squares), _LIMITS)]
