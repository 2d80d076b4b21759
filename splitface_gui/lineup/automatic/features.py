"""The features of one photo, from which its ratings are predicted."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.automatic.colour import COLOURS, colours
from splitface_gui.lineup.automatic.geometry import LANDMARKS, SPANS, pose, proportions
from splitface_gui.model.calibration import logit
from splitface_gui.model.inputs import FULL
from splitface_gui.model.reliability import Doubt

_LANDMARKS_OF = {name: span[:2] for name, span in SPANS.items()} | COLOURS
_MAX_HIDDEN = 0.25  # This fraction of a span's landmarks may be hidden, because the mesh guesses them well.


def extract_features(evidence: Evidence) -> dict[str, float]:
    """Return the face's proportions, colours, pose and trait logits by name, without those that are hidden."""
    mesh, aligned = evidence.detected.landmarks.mesh, evidence.detected.aligned
    flat = affine.apply(aligned.matrix, mesh[:, :2])
    x, y = flat.clip(0, np.subtract(affine.size_of(evidence.hidden), 1)).astype(int).T
    hidden = {landmark: evidence.hidden[y[[*points]], x[[*points]]].mean() for landmark, points in LANDMARKS.items()}
    features = pose(mesh)
    for measured, limit in (proportions(mesh), _MAX_HIDDEN), (colours(aligned.image, flat), 0):
        for name, value in measured.items():
            if sum(hidden[landmark] for landmark in _LANDMARKS_OF[name]) <= limit * len(_LANDMARKS_OF[name]):
                features[name] = value
    voted, whole = logit(evidence.scores).tolist(), evidence.prediction.logits[FULL].tolist()
    for name in TRAITS:
        index = evidence.attributes.index(name)
        if evidence.doubts[index] != Doubt.HIDDEN:
            features |= {name: voted[index], f"FULL_{name}": whole[index]}
    return features
