"""A face's heatmaps of either kind, and the scale to draw them on."""

import numpy as np

from splitface_gui.analysis.cam import cam
from splitface_gui.analysis.detail_map import detail_map
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.occlusion_map import occlusion_map
from splitface_gui.analysis.taught_map import taught_map
from splitface_gui.choices import ALL_VOTERS, MAP_KINDS
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.inputs import PREDICTORS

_DEFAULT_SCALES = {"detail": 2000.0, "cam": 16.0}  # for a model that stores none; about the shipped model's medians
_OCCLUSION_SCALE = 1.0  # logits. A patch that matters moves a trained classifier by more
_TAUGHT_SCALES = {"detail": 1.0, "cam": 0.3}  # fractions of a head's peak. A CAM's coarser cells flatten it


def heatmap(evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
    """A map of the aligned face: positive for the attribute, negative against it, and zero where hidden.

    It is None for GP, and for a dropped or pruned predictor. A detail map runs a backward pass on each call.
    For an imported model, both kinds are its occlusion map.
    """
    if kind not in MAP_KINDS:
        raise SplitFaceError(f"no kind of heatmap named {kind!r}; choose from {', '.join(MAP_KINDS)}")
    if source not in (ALL_VOTERS, *PREDICTORS):
        raise SplitFaceError(f"no predictor named {source!r}; choose from {', '.join((ALL_VOTERS, *PREDICTORS))}")
    if evidence.model.imported:
        heat = occlusion_map(evidence, attribute, source)
    elif kind == "cam":
        heat = cam(evidence, attribute, source)
    else:
        heat = (taught_map if evidence.taught_at(attribute) else detail_map)(evidence, attribute, source)
    return None if heat is None else np.where(evidence.hidden_from(attribute), np.float32(0), heat)


def map_scale(evidence: Evidence, attribute: int, kind: str) -> float:
    """The peak of an attribute's map in a typical clear case. All predictors share it, so a weak voter looks weak."""
    if evidence.model.imported:
        return _OCCLUSION_SCALE
    if taught := evidence.taught_at(attribute):
        scale = taught[0].peak * taught[0].place.size * _TAUGHT_SCALES[kind]
    else:
        scales = evidence.calibration.map_scales.get(kind)
        scale = scales[attribute] if scales else _DEFAULT_SCALES[kind]
    return max(float(scale), 1e-6)


def scaled_heatmap(
    evidence: Evidence, attribute: int, source: str = ALL_VOTERS, kind: str = "detail"
) -> np.ndarray | None:
    """The `heatmap` from -1 to 1: it is divided by the `map_scale`, or by its own peak if that is higher."""
    heat = heatmap(evidence, attribute, source, kind)
    return None if heat is None else heat / max(map_scale(evidence, attribute, kind), float(np.abs(heat).max()))
