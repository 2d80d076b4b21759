"""What the stand asks of a visitor, and how it notices that they have done it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.parts import MIN_IN_VIEW, fractions_in_view
from splitface_gui.analysis.view import AttributeView
from splitface_gui.face.movements import brow_height, eye_aspect_ratio

# As fractions of the visitor's own median. Of the photos of 50 of LFW's training people, one in 20 has eyes that are
# less open than this, and one in 10 has brows that are higher.
_EYES_CLOSED, _BROWS_RAISED = 0.76, 1.11
Meshes = Sequence[np.ndarray]  # the visitor's, the newest last


class Prompt(NamedTuple):
    request: str
    hint: str
    attribute: str  # the one whose vote is on show meanwhile
    done: Callable[[Evidence, Meshes], bool]
    outcome: Callable[[AttributeView], str]  # what to say once it is done


def is_hidden(part: str, face: Evidence) -> bool:
    return fractions_in_view(face.detected.aligned.points, face.hidden)[part] < MIN_IN_VIEW


def _smiling(face: Evidence, _meshes: Meshes) -> bool:
    view = AttributeView(face, "Smiling")
    return view.reliable and view.present


def _against_usual(measure: Callable[[np.ndarray], float], meshes: Meshes) -> float:
    """The newest value over the visitor's median, since faces differ more than one face's movements do."""
    return measure(meshes[-1]) / float(np.median([measure(mesh) for mesh in meshes[::5]])) if meshes else 1


def _behind_the_hand(view: AttributeView) -> str:
    if not view.reliable:
        return "The hidden parts dropped out. It can't tell now, and says so."
    return f"The hidden parts dropped out. The rest {'still see your smile' if view.present else 'see no smile'}."


PROMPTS = (
    Prompt("Smile!", "Watch the parts turn orange.", "Smiling", _smiling, lambda _: "It sees your smile."),
    Prompt(
        "Keep smiling, and hide your mouth with your hand",
        "Watch the lower parts drop out.",
        "Smiling",
        lambda face, _: is_hidden("mouth", face),
        _behind_the_hand,
    ),
    Prompt(
        "Now close your eyes for a second",
        "Take your hand away first.",
        "Smiling",
        lambda face, meshes: not is_hidden("eyes", face) and _against_usual(eye_aspect_ratio, meshes) < _EYES_CLOSED,
        lambda _: "It saw your eyes close.",
    ),
    Prompt(
        "Raise your brows",
        "Watch the upper parts vote.",
        "Arched_Eyebrows",
        lambda face, meshes: not is_hidden("eyebrows", face) and _against_usual(brow_height, meshes) > _BROWS_RAISED,
        lambda _: "It saw your brows rise.",
    ),
)
