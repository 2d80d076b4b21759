"""The form that each part of `splitface bench` gives its results in."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

Figures = dict[str, Any]


def percentiles(seconds: Sequence[float]) -> Figures:
    median, slow = (np.percentile(seconds, (50, 95)) * 1000).tolist()
    return {"median_ms": round(median, 2), "p95_ms": round(slow, 2), "count": len(seconds)}


def peak_megabytes() -> int:
    if sys.platform == "win32":
        import psutil

        return round(psutil.Process().memory_info().peak_wset / 1e6)
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
