"""Fitting the number of threads to the machine."""

import functools
import os

import cv2

_BUSY = 2  # one thread runs the networks, and another finds or draws the faces


@functools.cache
def spare_cores() -> bool:
    return (os.cpu_count() or 1) > _BUSY


def limit_opencv() -> None:
    """With no core to spare, OpenCV's workers only spin. This is global, so the API must not call it."""
    if not spare_cores():
        cv2.setNumThreads(1)
