"""What the stand asks of a visitor, and how it notices that they have done it."""

from collections.abc import Callable
from typing import NamedTuple

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.parts import MIN_IN_VIEW, fractions_in_view
from splitface_gui.analysis.view import AttributeView


def _seen_doing_it(view: AttributeView) -> bool:
    return view.reliable and view.present and view.seen


class Prompt(NamedTuple):
    request: str
    hint: str
    attribute: str  # the one whose vote is on show meanwhile. The two functions get its answer
    outcome: Callable[[AttributeView], str]  # what to say once it is done
    done: Callable[[AttributeView], bool] = _seen_doing_it


def mouth_covered(face: Evidence) -> bool:
    """Whether something hides the mouth. An answer's `seen` would not do, since a turned head clears that too."""
    return fractions_in_view(face.detected.aligned.points, face.hidden)["mouth"] < MIN_IN_VIEW


def _behind_the_hand(view: AttributeView) -> str:
    if not view.reliable:
        return "The hidden parts dropped out. It can't tell now, and says so."
    return f"The hidden parts dropped out. The rest {'still see your smile' if view.present else 'see no smile'}."


PROMPTS = (
    Prompt("Smile!", "Watch the parts turn orange.", "Smiling", lambda _: "It sees your smile."),
    Prompt(
        "Keep smiling, and hide your mouth with your hand",
        "Watch the lower parts drop out.",
        "Smiling",
        _behind_the_hand,
        lambda view: mouth_covered(view.evidence),
    ),
    Prompt(
        "Now close your eyes for a second",
        "Take your hand away first.",
        "Eyes_Closed",
        lambda _: "It saw your eyes close.",
    ),
    Prompt("Raise your brows", "Watch the upper parts vote.", "Brows_Raised", lambda _: "It saw your brows rise."),
)
