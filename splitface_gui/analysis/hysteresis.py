"""Hysteresis, which keeps what is decided by a threshold from flickering on video."""

import numpy as np


def held(now: np.ndarray, before: np.ndarray | None, play: float | np.ndarray) -> np.ndarray:
    """Values that stay as they were until the true ones move more than `play` away, and then follow at that distance.

    Any threshold on the result has a dead band of ±`play`. This is the play (backlash) operator.
    """
    return now if before is None else np.clip(before, now - play, now + play)
