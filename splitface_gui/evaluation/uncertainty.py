"""95% intervals that hold even for a handful of photos.

The answers for one photo tend to be right or wrong together, so each photo is treated as one cluster.
"""

import numpy as np
from scipy.special import stdtrit

_Z = 1.96


def _half_width(sums: np.ndarray, counts: np.ndarray) -> float:
    """Half of Student's interval for `sums.sum() / counts.sum()`, given a sum and a count for two or more photos."""
    residuals = sums - counts * sums.sum() / counts.sum()
    standard_error = np.sqrt(len(sums) * residuals.var(ddof=1)) / counts.sum()
    return float(stdtrit(len(sums) - 1, 0.975) * standard_error)


def wilson_interval(correct: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """Wilson's interval for the fraction of correct answers, at the effective sample size (Korn and Graubard, 1998).

    The effective size is `n = p * (1 - p) * (z / half_width) ** 2`, clipped to lie between the number of photos and
    the number of answers. If the photos do not vary, it is the number of photos.
    """
    p = correct.sum() / counts.sum()
    half_width = _half_width(correct, counts) if len(counts) > 1 else 0
    n = np.clip(p * (1 - p) * (_Z / half_width) ** 2 if half_width > 1e-9 else 0, len(counts), counts.sum())
    centre = p + _Z**2 / (2 * n)
    margin = _Z * np.sqrt(p * (1 - p) / n + (_Z / (2 * n)) ** 2)
    low, high = np.clip((centre + np.array([-margin, margin])) / (1 + _Z**2 / n), 0, 1).tolist()
    return low, high


def difference_half_width(gains: np.ndarray, counts: np.ndarray) -> float:
    """Half of the paired interval, given how many more answers one model gets right than another on each photo.

    One made-up gain and one made-up loss are added, so that a tie on a few photos does not look certain.
    """
    return _half_width(np.append(gains, (1, -1)), np.append(counts, [counts.mean()] * 2))
