"""Fitting the number of threads to the machine."""

import functools
import os

import cv2

_BUSY = 2  # threads that are at work anyway: one reads faces, and another finds or draws them


@functools.cache
def spare_cores() -> bool:
    return (os.cpu_count() or 1) > _BUSY


def limit_opencv() -> None:
    """For our own programs, and not the API: with no core to spare, OpenCV's workers only spin."""
    if not spare_cores():
        cv2.setNumThreads(1)
