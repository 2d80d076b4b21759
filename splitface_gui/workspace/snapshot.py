"""Everything that Explore shows at one moment. It never changes, so any thread may draw it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.predictor_names import plain_name
from splitface_gui.analysis.view import AttributeView
from splitface_gui.workspace.paint import PlacedPaint

TAGLINE = "SplitFace reads a face from 14 overlapping parts, so it can go on when some of them are hidden."
TITLES = "1  Hide part of the face", "2  Each part votes", "3  The answers"  # of the three columns
_PRUNED = "left out"


@dataclass(frozen=True, eq=False)
class Snapshot:
    image: np.ndarray
    paint: PlacedPaint
    faces: Mapping[int, Evidence] = field(default_factory=dict)  # by slot
    slot: int | None = None  # of the chosen face
    comparison: Comparison | None = None  # the chosen face's answers
    attribute: str | None = None  # the one whose vote and maps are on show
    pinned: tuple[str, ...] = ()
    switched_off: frozenset[str] = field(default_factory=frozenset)  # segments
    heat: np.ndarray | None = None  # the map over the picture, from -1 to 1 in the aligned frame
    heat_opacity: float = 0  # zero while the heatmap is off
    mirrored: bool = False
    live: bool = False  # the source is a camera or a stream

    @property
    def chosen(self) -> Evidence | None:
        return None if self.slot is None else self.faces[self.slot]

    @functools.cached_property
    def view(self) -> AttributeView | None:
        """The chosen attribute of the chosen face."""
        return AttributeView.for_people(self.chosen, self.attribute) if self.chosen and self.attribute else None

    @property
    def titles(self) -> tuple[str, str, str]:
        """The columns' titles, with what is on show in them."""
        hide, votes, answers = TITLES
        if self.view:
            votes = f"{votes if self.view.has_segments else '2  The whole face votes'} on “{self.view.label}”"
        if self.chosen and len(self.faces) > 1:
            answers += f" for face {self.chosen.detected.id}"
        if self.comparison and not self.comparison.is_default:
            answers += f" of “{self.comparison.face.model.name}”"
        return hide, votes, answers

    @functools.cached_property
    def absences(self) -> dict[str, str]:
        """The predictors that cannot vote on the chosen attribute, each with why in a word or two."""
        view = self.view
        return (
            {
                name: "switched off"
                if name in self.switched_off
                else _PRUNED
                if voter.visible
                else view.why_dropped(voter)
                for name, voter in view.voters.items()
                if not (voter.visible and voter.kept)
            }
            if view
            else {}
        )

    def about(self, predictor: str) -> list[str]:
        """A predictor's name, and then a few sentences on its part in the chosen answer."""
        assert self.view
        voter, label = self.view.voters[predictor], self.view.label
        lines = [f"{plain_name(predictor, self.mirrored).capitalize()} ({predictor})"]
        if predictor == "GP":
            lines.append("One more predictor, which reads the features of all the visible parts together.")
        if self.absences.get(predictor) == _PRUNED:
            return [*lines, f"It has no vote on “{label}”, because training found others better at that."]
        if predictor in self.absences:
            lines.append(f"It has no vote: {self.absences[predictor]}.")
        else:
            say = f"{voter.weight:.0%} of the" if voter.weight >= 0.01 else "almost no" if voter.weight else "no"
            lines.append(f"It votes {'yes' if voter.odds >= 0 else 'no'} on “{label}”, and has {say} say.")
        if tested := self.view.tested_on:
            lines.append(f"Alone, it is right on {voter.accuracy:.0%} of {tested}.")
        return lines
