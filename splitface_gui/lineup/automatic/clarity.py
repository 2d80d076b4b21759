"""How clearly a photo shows each attribute to the eye, which decides who makes a good reference."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.parts import fractions_in_view
from splitface_gui.lineup.attributes import ATTRIBUTES
from splitface_gui.lineup.automatic.geometry import pose
from splitface_gui.lineup.portrait import PUPIL_DISTANCE, pupil_distance

# The traits that obscure each part of the face.
_OBSTACLES = {
    "eyebrows": ("Eyeglasses", "Bangs", "Wearing_Hat"),
    "eyes": ("Eyeglasses",),
    "forehead": ("Wearing_Hat",),
    "mouth": ("Mouth_Slightly_Open", "Mustache"),
    "upper lip": ("Mouth_Slightly_Open", "Mustache"),
}


def attribute_clarity(evidence: Evidence) -> np.ndarray:
    """(24,), from 0 where the part is hidden to 1 where it is bare, sharp and seen from the front."""
    mesh = evidence.detected.landmarks.mesh
    scores = dict(zip(evidence.attributes, evidence.scores.tolist(), strict=True))
    in_view = fractions_in_view(evidence.detected.aligned.points, evidence.hidden)
    frontal = np.interp(pose(mesh)["yaw"], (0.15, 0.55), (1, 0.1))
    sharp = min(1, pupil_distance(mesh) / PUPIL_DISTANCE) * (1 - scores["Blurry"] / 2)
    clarity = []
    for attribute in ATTRIBUTES:
        obstacles = () if attribute.name == "spectacles" else _OBSTACLES.get(attribute.part, ())
        bare = np.prod([1 - 0.8 * scores[name] for name in obstacles])
        clarity.append(frontal * sharp * bare * np.interp(in_view[attribute.part], (0.75, 0.97), (0, 1)))
    return np.array(clarity)
