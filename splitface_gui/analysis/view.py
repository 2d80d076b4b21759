"""One attribute of one face, as widgets and exports ask for it: its answer, its voters and how their votes add up."""

import functools
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.cam import activation_map, predictor_box
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import scaled_heatmap
from splitface_gui.analysis.visibility import FACE_TO_EARS
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.model.calibration import logit, sigmoid
from splitface_gui.model.committees import active, normalised
from splitface_gui.model.inputs import FIRST_SEGMENT, PREDICTORS

CANT_TELL = "can't tell"
OFFSET = "offset"  # the piece of the weighted vote that no predictor gives
# Attributes whose name is a denial, with the label of their opposite. Nobody should have to read "No beard: no".
OPPOSITES = {"No_Beard": "Beard"}


def verdict(present: bool, reliable: bool, seen: bool) -> str:
    """An answer in words. It is inferred when it is reliable although its part of the face is hidden."""
    return ("yes" if present else "no") + ("" if seen else ", inferred") if reliable else CANT_TELL


class Voter(NamedTuple):
    """One predictor's part in one answer."""

    name: str
    visible: bool
    kept: bool  # false if training pruned it from this attribute
    odds: float  # its vote as log odds: above zero for yes
    weight: float  # its fraction of the committee's vote
    rank: int  # 1 for the attribute's best predictor
    accuracy: float  # on validation faces
    box: tuple[int, ...]  # what it sees of the aligned frame


class AttributeView:
    def __init__(self, evidence: Evidence, name: str, opposite: bool = False) -> None:
        """With `opposite`, this views the attribute's opposite, so scores, votes and maps all change sides."""
        self.evidence = evidence
        self.name = name
        self.index = evidence.attributes.index(name)
        self.label = OPPOSITES[name] if opposite else evidence.records[name].label
        self.sign = -1 if opposite else 1
        self.score = 1 - evidence.scores.item(self.index) if opposite else evidence.scores.item(self.index)
        self.present = self.score >= 0.5
        self.reliable = not evidence.doubts.item(self.index)
        self.seen = bool(evidence.seen.item(self.index))
        self.has_segments = bool(evidence.architecture.segment_side)
        self.verdict = verdict(self.present, self.reliable, self.seen)

    @classmethod
    def for_people(cls, evidence: Evidence, name: str) -> "AttributeView":
        """The view that the window shows, in which a denial is turned into its opposite."""
        return cls(evidence, name, name in OPPOSITES)

    def oriented(self, scores: np.ndarray) -> np.ndarray:
        """Scores of the attribute, as scores of what this view's label says."""
        return scores if self.sign > 0 else 1 - scores

    @property
    def reason(self) -> str:
        """Why it cannot tell, or why the answer is only inferred. It is empty for one that is seen."""
        return self.evidence.reason(self.index)

    @property
    def tested_on(self) -> str:
        """What its accuracy was measured on. It is empty for an imported model, which has no such figure."""
        if self.evidence.taught_at(self.index):
            return "your examples"
        return "" if self.evidence.model.imported else "whole faces"

    @property
    def accuracy(self) -> tuple[float, float]:
        """The accuracy of the weighted committee and that of guessing, on the faces that `tested_on` names."""
        calibration = self.evidence.calibration
        return float(calibration.committee_accuracy[self.index]), float(calibration.guessing[self.index])

    @functools.cached_property
    def voters(self) -> dict[str, Voter]:
        """All 16 by name, the best ranked first."""
        face, fitted, column = self.evidence, self.evidence.calibration, self.index
        odds = face.prediction.logits[:, column]
        if face.committee != "weighted":  # the paper's committees first move each threshold to 0.5 (eq. 11)
            odds = logit(normalised(sigmoid(odds), fitted.thresholds[:, column]))
        visible = active(face.visible)
        return {
            PREDICTORS[row]: Voter(
                name=PREDICTORS[row],
                visible=bool(visible[row]),
                kept=bool(fitted.kept[row, column]),
                odds=self.sign * float(odds[row]),
                weight=float(face.weights[row, column]),
                rank=rank,
                accuracy=float(fitted.accuracy[row, column]),
                box=tuple(predictor_box(face, row).tolist()),
            )
            for rank, row in enumerate(fitted.ranks[:, column].argsort().tolist(), 1)
        }

    @functools.cached_property
    def pieces(self) -> dict[str, float]:
        """What each voter adds to the answer's log odds. The pieces sum to logit(score) under every committee."""
        voted = [voter for voter in self.voters.values() if voter.weight]
        if self.evidence.committee == "weighted":
            fitted = self.evidence.calibration
            pieces = {voter.name: float(fitted.gains[self.index]) * voter.weight * voter.odds for voter in voted}
            return {OFFSET: self.sign * float(fitted.offsets[self.index])} | pieces
        if self.evidence.committee == "nsa-median":  # the middle voter decides alone, or the middle two
            ordered = sorted(voted, key=lambda voter: voter.odds)
            middle = ordered[(len(voted) - 1) // 2 : len(voted) // 2 + 1]
            return {voter.name: float(logit(np.array(self.score))) / len(middle) for voter in middle}
        return {voter.name: voter.weight * voter.odds for voter in voted}

    def why_dropped(self, voter: Voter) -> str:
        """Why a segment is not visible, in a word or two."""
        detected = self.evidence.detected
        if detected.turned_away[PREDICTORS.index(voter.name) - FIRST_SEGMENT]:
            return "turned away"
        left, top, right, bottom = voter.box
        hidden, sensed, outside, face = (
            part[top:bottom, left:right]
            for part in (self.evidence.hidden, detected.sensed, detected.aligned.outside, FACE_TO_EARS)
        )
        if not hidden.any():
            return "hard to place"
        # Hair and background beyond the picture's edge drop no segment, so only the face counts there.
        causes = {"out of frame": outside & face, "painted": hidden & ~sensed & ~outside, "covered": sensed}
        return max(causes, key=lambda cause: causes[cause].sum())

    def cam(self, predictor: str) -> np.ndarray | None:
        """One predictor's class activation map, in logits on its own grid."""
        grid = activation_map(self.evidence, self.index, PREDICTORS.index(predictor))
        return None if grid is None else self.sign * grid

    def heatmap(self, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
        """A map of the aligned frame, from -1 (against) to 1 (for). A detail map runs a backward pass."""
        heat = scaled_heatmap(self.evidence, self.index, source, kind)
        return None if heat is None else self.sign * heat
