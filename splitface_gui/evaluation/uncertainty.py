"""95% intervals that hold for a handful of photos. Photos count as independent, and a photo's answers do not."""

import numpy as np
from scipy.special import stdtrit

_Z = 1.96


def half_width(sums: np.ndarray, counts: np.ndarray) -> float:
    """Student's, for the mean of answers that come as a sum and a count from each of two or more photos."""
    residuals = sums - counts * sums.sum() / counts.sum()
    error = np.sqrt(len(sums) * residuals.var(ddof=1)) / counts.sum()
    return float(stdtrit(len(sums) - 1, 0.975) * error)


def share_bounds(rights: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """Wilson's interval, for as many independent answers as these are worth (Korn and Graubard, 1998).

    That is between one for each photo and all of them, and the former if the photos show no spread to judge by.
    """
    fraction = rights.sum() / counts.sum()
    spread = half_width(rights, counts) if len(counts) > 1 else 0
    worth = np.clip(fraction * (1 - fraction) * (_Z / spread) ** 2 if spread > 1e-9 else 0, len(counts), counts.sum())
    middle = fraction + _Z**2 / (2 * worth)
    reach = _Z * np.sqrt(fraction * (1 - fraction) / worth + (_Z / (2 * worth)) ** 2)
    low, high = np.clip((middle + np.array([-reach, reach])) / (1 + _Z**2 / worth), 0, 1).tolist()
    return low, high


def difference_half_width(gains: np.ndarray, counts: np.ndarray) -> float:
    """For the answers gained on each photo. One made-up gain and one loss keep a tie from looking certain."""
    return half_width(np.append(gains, (1, -1)), np.append(counts, [counts.mean()] * 2))
