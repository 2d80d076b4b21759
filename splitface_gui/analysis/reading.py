"""The one result type, which the window, the command line and every export show."""

import functools
from dataclasses import dataclass, field

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import Doubt


@dataclass(frozen=True)
class Answer:
    """One attribute of one face."""

    score: float  # from 0 to 1
    present: bool  # score ≥ 0.5
    reliable: bool  # false where the window says "can't tell"
    predictors: dict[str, float]  # the raw scores of those that voted, best ranked first


@dataclass(frozen=True, eq=False)
class FaceReading:
    """One face. Coordinates are pixels of the upright frame."""

    id: int  # stays the same while a face is tracked through a video
    box: tuple[int, int, int, int]  # left, top, right, bottom
    points: np.ndarray = field(repr=False)  # (21, 2)
    evidence: Evidence = field(repr=False)  # for SplitFace's own views; not public API

    @functools.cached_property
    def segments(self) -> dict[str, bool]:
        """Whether each of the 14 is visible."""
        return dict(zip(SEGMENTS, self.evidence.visible.tolist(), strict=True))

    @functools.cached_property
    def attributes(self) -> dict[str, Answer]:
        evidence = self.evidence
        raw, voted = sigmoid(evidence.prediction.logits).T.tolist(), (evidence.shares > 0).T.tolist()
        ranking = evidence.calibration.ranks.argsort(axis=0).T.tolist()
        reliable = (evidence.doubts == Doubt.NONE).tolist()
        answers = {}
        for index, (name, score) in enumerate(zip(evidence.attributes, evidence.scores.tolist(), strict=True)):
            voters = {PREDICTORS[row]: raw[index][row] for row in ranking[index] if voted[index][row]}
            answers[name] = Answer(score, score >= 0.5, reliable[index], voters)
        return answers


@dataclass(frozen=True, eq=False)
class Reading:
    """One frame."""

    faces: tuple[FaceReading, ...]  # largest first
