"""A face's heatmaps of either kind, and the scale to draw them on."""

import numpy as np

from splitface_gui.analysis.cam import cam
from splitface_gui.analysis.detail_map import detail_map
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS, MAP_KINDS
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.inputs import PREDICTORS

_USUAL_SCALES = {"detail": 2000.0, "cam": 16.0}  # for a model with none of its own: about the medians of `live`'s


def heatmap(evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
    """For each aligned pixel: above zero for the attribute, below it against, and zero where hidden.

    GP has no map, nor has a dropped or pruned predictor. Don't write to the result: it is kept for the next call.
    """
    if kind not in MAP_KINDS:
        raise SplitFaceError(f"no kind of heatmap named {kind!r}; choose from {', '.join(MAP_KINDS)}")
    if source not in (ALL_VOTERS, *PREDICTORS):
        raise SplitFaceError(f"no predictor named {source!r}; choose from {', '.join((ALL_VOTERS, *PREDICTORS))}")
    if (key := (attribute, source, kind)) not in evidence.maps:
        heat = (cam if kind == "cam" else detail_map)(evidence, attribute, source)
        evidence.maps[key] = None if heat is None else np.where(evidence.hidden, np.float32(0), heat)
    return evidence.maps[key]


def strengths(evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
    """The map from -1 to 1. A plain case peaks near 1. A weaker one stays weak; a stronger one is scaled down."""
    if (heat := heatmap(evidence, attribute, source, kind)) is None:
        return None
    scales = evidence.calibration.map_scales.get(kind)
    return heat / max(scales[attribute] if scales else _USUAL_SCALES[kind], float(np.abs(heat).max()), 1e-6)
