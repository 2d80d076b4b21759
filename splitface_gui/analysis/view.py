"""One attribute of one face, as widgets and exports ask for it: its answer, voters, reasons and maps."""

import functools
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.cam import predictor_box
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import strengths
from splitface_gui.analysis.visibility import FACE_TO_EARS
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.committees import active, normalised, thresholds_of
from splitface_gui.model.inputs import PREDICTORS

CANT_TELL = "can't tell"
STANDINGS = ("voted", "unused", "pruned", "dropped")


def verdict(present: bool, reliable: bool, seen: bool) -> str:
    """An answer in words. It is inferred when it is reliable although its part of the face is hidden."""
    return ("yes" if present else "no") + ("" if seen else ", inferred") if reliable else CANT_TELL


class Voter(NamedTuple):
    """One predictor's part in one answer."""

    name: str
    standing: str  # one of STANDINGS
    score: float
    lean: float  # from -1 (no) through 0 (its threshold) to 1 (yes)
    weight: float  # of the vote
    rank: int  # 1 for the attribute's best predictor
    accuracy: float  # on validation faces
    box: tuple[int, ...]  # what it sees of the aligned frame


class AttributeView:
    def __init__(self, evidence: Evidence, name: str) -> None:
        self.evidence = evidence
        self.name = name
        self.label = evidence.records[name].label
        self.index = evidence.attributes.index(name)
        self.score = float(evidence.scores[self.index])
        self.present = self.score >= 0.5
        self.reliable = not evidence.doubts[self.index]
        self.seen = bool(evidence.seen[self.index])
        self.verdict = verdict(self.present, self.reliable, self.seen)

    @property
    def reason(self) -> str:
        """Why it cannot tell, or why the answer is only inferred. It is empty for one that is seen."""
        return self.evidence.reason(self.index)

    @property
    def accuracy(self) -> tuple[float, float]:
        """The weighted committee's and guessing's, on whole validation faces or a taught one's held-out examples."""
        calibration = self.evidence.calibration
        return float(calibration.committee_accuracy[self.index]), float(calibration.guessing[self.index])

    @functools.cached_property
    def voters(self) -> dict[str, Voter]:
        """All 16 by name: those that voted first, and within each standing the best ranked."""
        face = self.evidence
        fitted = face.calibration
        weights, kept, ranks, accuracy = (
            a[:, self.index] for a in (face.weights, fitted.kept, fitted.ranks, fitted.accuracy)
        )
        scores = sigmoid(face.prediction.logits[:, self.index])
        leans = 2 * normalised(scores, thresholds_of(face.committee, fitted)[:, self.index]) - 1
        places = np.select([~active(face.visible), weights > 0, kept], [3, 0, 1], 2)
        return {
            PREDICTORS[row]: Voter(
                PREDICTORS[row],
                STANDINGS[places[row]],
                float(scores[row]),
                float(leans[row]),
                float(weights[row]),
                int(ranks[row]) + 1,
                float(accuracy[row]),
                tuple(predictor_box(face, row).tolist()),
            )
            for row in np.lexsort((ranks, places)).tolist()
        }

    def loss_of(self, voter: Voter) -> str:
        """What hides most of a dropped segment's box, in words."""
        left, top, right, bottom = voter.box
        detected = self.evidence.detected
        hidden, sensed, outside, face = (
            part[top:bottom, left:right]
            for part in (self.evidence.hidden, detected.sensed, detected.aligned.outside, FACE_TO_EARS)
        )
        if not hidden.any():
            return "its points are unsure"
        # Hair and background beyond the edge drop no segment.
        causes = {"outside the picture": outside & face, "painted": hidden & ~sensed & ~outside, "covered": sensed}
        cause = max(causes, key=lambda name: causes[name].sum())
        return cause if cause == "outside the picture" else f"{hidden[~outside].mean():.0%} {cause}"

    def flips(self, before: "AttributeView") -> bool:
        """Whether a clear yes has become a clear no, or the reverse."""
        return before.reliable and self.reliable and before.present != self.present

    def heatmap(self, source: str = ALL_VOTERS, kind: str = "detail") -> np.ndarray | None:
        """Over the aligned frame, from -1 (against) to 1 (for)."""
        return strengths(self.evidence, self.index, source, kind)
