"""The one result type, which the window, the command line and every export show."""

import functools
from dataclasses import dataclass, field

import cv2
import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.names import check_attributes
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face import affine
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
    seen: bool = True  # its part of the face is in view; a reliable answer that is not seen is inferred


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
            answers[name] = Answer(score, score >= 0.5, reliable[index], voters, bool(evidence.seen[index]))
        return answers

    def heatmap(self, attribute: str, kind: str = "detail", predictor: str = ALL_VOTERS) -> np.ndarray:
        """float32 of the frame's height and width: above zero for the attribute, below it against.

        `kind` is "detail" or "cam". It is zero on hidden pixels, and everywhere for a predictor with no map.
        """
        evidence = self.evidence
        check_attributes([attribute], evidence.attributes)
        heat = heatmap(evidence, evidence.attributes.index(attribute), predictor, kind)
        if heat is None:
            return np.zeros(evidence.sighting.frame_size[::-1], np.float32)
        # The rim goes too, or resampling would spread heat over the edge of what is hidden.
        heat = np.where(cv2.dilate(evidence.hidden.view(np.uint8), np.ones((5, 5), np.uint8)), np.float32(0), heat)
        return self._in_frame(heat, cv2.INTER_LINEAR)

    def covered(self) -> np.ndarray:
        """A bool array of the frame's height and width: true where a hand, a mask or an object was sensed."""
        return self._in_frame(self.evidence.sighting.sensed.view(np.uint8), cv2.INTER_NEAREST).view(bool)

    def _in_frame(self, aligned: np.ndarray, interpolation: int) -> np.ndarray:
        sighting = self.evidence.sighting
        return affine.resample(aligned, affine.invert(sighting.aligned.matrix), sighting.frame_size, interpolation)


@dataclass(frozen=True, eq=False)
class Reading:
    """One frame."""

    faces: tuple[FaceReading, ...]  # largest first
