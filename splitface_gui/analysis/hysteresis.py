"""Hysteresis, which keeps what is decided by a threshold from flickering on video."""

from typing import TypeVar

import numpy as np

Values = TypeVar("Values", float, np.ndarray)


def hysteresis(now: Values, before: Values, band: Values | float) -> Values:
    """Values that stay as they were until the true ones move more than `band` away, and then follow at that distance.

    Any threshold on the result has a dead band of ±`band`. This is known as the play, or backlash, operator.
    """
    return np.minimum(np.maximum(before, now - band), now + band)
