"""Cues: the numbers read from one photo, from which its ratings are made."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.lineup.automatic.geometry import PLACES, SPANS, pose, proportions
from splitface_gui.lineup.automatic.pigment import COLOURS, colours
from splitface_gui.model.calibration import logit
from splitface_gui.model.reliability import Doubt

_NEEDS = {name: span[:2] for name, span in SPANS.items()} | COLOURS
_MAX_HIDDEN = 0.25  # of the points that a cue is read at


def read_cues(evidence: Evidence) -> dict[str, float]:
    """Proportions, colours, pose and the networks' logits by name, without those that are hidden."""
    mesh, aligned = evidence.sighting.landmarks.mesh, evidence.sighting.aligned
    flat = affine.apply(aligned.matrix, mesh[:, :2])
    x, y = flat.clip(0, np.subtract(affine.size_of(evidence.hidden), 1)).astype(int).T
    hidden = evidence.hidden[y, x]
    measured = proportions(mesh) | colours(aligned.image, flat)
    in_view = {
        name: value
        for name, value in measured.items()
        if hidden[[PLACES[place] for place in _NEEDS[name]]].mean() <= _MAX_HIDDEN
    }
    scored = zip(evidence.attributes, logit(evidence.scores).tolist(), evidence.doubts, strict=True)
    return in_view | pose(mesh) | {name: value for name, value, doubt in scored if doubt != Doubt.HIDDEN}
