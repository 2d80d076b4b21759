"""A face's heatmaps of either kind, and the scale to draw them on."""

import numpy as np

from splitface_gui.analysis.cam import cam
from splitface_gui.analysis.detail_map import detail_map
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.taught_map import taught_map
from splitface_gui.choices import ALL_VOTERS, MAP_KINDS
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.inputs import PREDICTORS

_USUAL_SCALES = {"detail": 2000.0, "cam": 16.0}  # for a model with none of its own: about the medians of `live`'s
_TAUGHT_SCALES = {"detail": 1.0, "cam": 0.3}  # as shares of a head's peak, which a CAM's coarser cells spread out


def heatmap(evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
    """For each aligned pixel: above zero for the attribute, below it against, and zero where hidden.

    GP has no map, nor has a dropped or pruned predictor. Don't write to the result: it is kept for the next call.
    """
    if kind not in MAP_KINDS:
        raise SplitFaceError(f"no kind of heatmap named {kind!r}; choose from {', '.join(MAP_KINDS)}")
    if source not in (ALL_VOTERS, *PREDICTORS):
        raise SplitFaceError(f"no predictor named {source!r}; choose from {', '.join((ALL_VOTERS, *PREDICTORS))}")
    if (key := (attribute, source, kind)) not in evidence.maps:
        detail = taught_map if evidence.taught_at(attribute) else detail_map
        heat = (cam if kind == "cam" else detail)(evidence, attribute, source)
        evidence.maps[key] = None if heat is None else np.where(evidence.hidden_from(attribute), np.float32(0), heat)
    return evidence.maps[key]


def strengths(evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
    """The map from -1 to 1. A plain case peaks near 1. A weaker one stays weak; a stronger one is scaled down."""
    if (heat := heatmap(evidence, attribute, source, kind)) is None:
        return None
    if taught := evidence.taught_at(attribute):
        scale = taught[0].peak * taught[0].place.size * _TAUGHT_SCALES[kind]
    else:
        scales = evidence.calibration.map_scales.get(kind)
        scale = scales[attribute] if scales else _USUAL_SCALES[kind]
    return heat / max(scale, float(np.abs(heat).max()), 1e-6)
