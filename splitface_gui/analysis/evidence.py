"""Everything behind a face's answers, as arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from splitface_gui.analysis.attributes import Attribute
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.calibration import Calibration, sigmoid
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import REASONS, Doubt
from splitface_gui.model.runtime import Prediction
from splitface_gui.model.taught_head import TaughtHead, TaughtVote
from splitface_gui.zoo.models import ModelFolder


@dataclass(frozen=True, eq=False)
class Evidence:
    detected: DetectedFace
    model: ModelFolder
    attributes: tuple[str, ...]
    records: Mapping[str, Attribute]  # by name
    calibration: Calibration
    architecture: Architecture
    committee: str
    hidden: np.ndarray  # (218, 178): masked, covered or outside the frame
    image: np.ndarray  # the aligned face as the networks saw it, with those pixels filled
    visible: np.ndarray  # (14,)
    prediction: Prediction
    scores: np.ndarray  # (attributes,)
    weights: np.ndarray  # (16, attributes): each predictor's part in the vote
    doubts: np.ndarray  # (attributes,) of Doubt
    seen: np.ndarray  # (attributes,): whether each one's part of the face is in view
    masked: np.ndarray  # the part of `hidden` that is masked or outside the frame, even if it is also covered
    taught: tuple[TaughtHead, ...] = ()  # of the last few attributes
    taught_votes: tuple[TaughtVote, ...] = ()
    maps: dict[tuple[int, str, str], np.ndarray | None] = field(default_factory=dict)  # those that `heatmap` has made

    @property
    def reliable(self) -> np.ndarray:
        return self.doubts == Doubt.NONE

    @property
    def troubles(self) -> tuple[str, ...]:
        """What is wrong with the picture of this face, in a few words each."""
        return tuple(map(str, self.detected.troubles))

    def answers(self, digits: int | None = None) -> Iterator[tuple[str, float, bool, bool, dict[str, float]]]:
        """Each attribute's name and score, whether it is reliable and seen, and its voters' raw scores, best first."""
        raw = sigmoid(self.prediction.logits).astype(float)
        raw = raw if digits is None else raw.round(digits)
        rankings = self.calibration.ranks.argsort(axis=0).T.tolist()
        voters = [
            {PREDICTORS[row]: scores[row] for row in ranking if voted[row]}
            for ranking, scores, voted in zip(rankings, raw.T.tolist(), (self.weights > 0).T.tolist(), strict=True)
        ]
        flags = self.reliable.tolist(), self.seen.tolist()
        return zip(self.attributes, self.scores.tolist(), *flags, voters, strict=True)

    def reason(self, attribute: int) -> str:
        """Why an answer is unreliable, or only inferred. It is empty for a reliable answer that is seen."""
        seen, reliable = self.seen[attribute], not self.doubts[attribute]
        if self.taught_at(attribute) and not seen:
            ending = ", so this is inferred from the rest." if reliable else "."
            return f"The place where its examples differed cannot be seen{ending}"
        if reliable and not seen:
            part = self.records[self.attributes[attribute]].part
            return f"The {part} cannot be seen, so this is inferred from the rest."
        return REASONS.get(self.doubts[attribute], "")

    def taught_at(self, attribute: int) -> tuple[TaughtHead, TaughtVote] | None:
        """None for one of the model's own attributes."""
        place = attribute - len(self.model.attributes)
        return (self.taught[place], self.taught_votes[place]) if place >= 0 else None

    def hidden_from(self, attribute: int) -> np.ndarray:
        """A taught occluder, such as a mask, is read with what was sensed left in."""
        taught = self.taught_at(attribute)
        return taught[1].hidden if taught else self.hidden
