"""Cues: the numbers read from one photo, from which its ratings are made."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.lineup.automatic.colour import COLOURS, colours
from splitface_gui.lineup.automatic.geometry import LANDMARKS, SPANS, pose, proportions
from splitface_gui.model.calibration import logit
from splitface_gui.model.inputs import FULL
from splitface_gui.model.reliability import Doubt

_NEEDS = {name: span[:2] for name, span in SPANS.items()} | COLOURS
_MAX_HIDDEN = 0.25  # of a span's points, since the mesh guesses the rest well. A colour needs all of its own.


def extract_features(evidence: Evidence) -> dict[str, float]:
    """Proportions, colours, pose and the networks' logits by name, without those that are hidden."""
    mesh, aligned = evidence.detected.landmarks.mesh, evidence.detected.aligned
    flat = affine.apply(aligned.matrix, mesh[:, :2])
    x, y = flat.clip(0, np.subtract(affine.size_of(evidence.hidden), 1)).astype(int).T
    hidden = {place: evidence.hidden[y[[*points]], x[[*points]]].mean() for place, points in LANDMARKS.items()}
    cues = pose(mesh)
    for measured, limit in (proportions(mesh), _MAX_HIDDEN), (colours(aligned.image, flat), 0):
        for name, value in measured.items():
            if sum(hidden[place] for place in _NEEDS[name]) <= limit * len(_NEEDS[name]):
                cues[name] = value
    voted, whole = logit(evidence.scores).tolist(), evidence.prediction.logits[FULL].tolist()
    for index, name in enumerate(evidence.attributes):
        if evidence.doubts[index] != Doubt.HIDDEN:
            cues |= {name: voted[index], f"FULL_{name}": whole[index]}
    return cues
