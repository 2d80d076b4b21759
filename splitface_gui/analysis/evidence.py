"""Everything behind a face's answers, as arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from splitface_gui.analysis.attributes import Attribute
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.troubles import TROUBLE_REASONS, Trouble, trouble_margins
from splitface_gui.model.architectures import Architecture
from splitface_gui.model.calibration import Calibration, sigmoid
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import REASONS, Doubt
from splitface_gui.model.runtime import Prediction
from splitface_gui.model.taught_head import TaughtHead, TaughtVote
from splitface_gui.zoo.models import ModelFolder


@dataclass(frozen=True, eq=False)
class Evidence:
    # The face that was read. MaskedFace describes these.
    detected: DetectedFace
    masked: np.ndarray
    hidden: np.ndarray
    relit: np.ndarray
    image: np.ndarray
    visible: np.ndarray
    in_view: dict[str, float]
    severities: np.ndarray
    # What read it.
    model: ModelFolder
    attributes: tuple[str, ...]
    records: Mapping[str, Attribute]  # by name
    calibration: Calibration
    architecture: Architecture
    committee: str
    # The answers. An array has one value for each attribute, unless its shape is given.
    prediction: Prediction
    scores: np.ndarray
    weights: np.ndarray  # (16, attributes): each predictor's part in the vote
    odds: np.ndarray  # the log odds that the doubts were judged from; on video they have hysteresis
    doubts: np.ndarray  # of Doubt
    seen: np.ndarray  # whether the attribute's part of the face is in view
    taught: tuple[TaughtHead, ...] = ()  # the heads of the last few attributes
    taught_votes: tuple[TaughtVote, ...] = ()

    @property
    def reliable(self) -> np.ndarray:
        return self.doubts == Doubt.NONE

    @property
    def troubles(self) -> tuple[str, ...]:
        """What is wrong with the picture of this face, in a few words each."""
        return tuple(each.value for each, severity in zip(Trouble, self.severities, strict=True) if severity >= 1)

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
        doubt = self.doubts.item(attribute)  # as an int, which compares with an enum far faster than numpy's does
        if doubt == Doubt.TROUBLE:
            names = self.model.attributes
            margins = trouble_margins(names, self.odds[: len(names)], self.severities)
            return TROUBLE_REASONS[list(Trouble)[margins[:, attribute].argmax()]]
        if doubt not in (Doubt.NONE, Doubt.HIDDEN):
            return REASONS[doubt]
        if self.seen[attribute] and not doubt:
            return ""
        ending = "and the rest does not settle it" if doubt else "so this is inferred from the rest"
        if self.taught_at(attribute):
            return f"The place where its examples differed cannot be seen, {ending}."
        part = self.records[self.attributes[attribute]].part
        if self.detected.turned_away.any():
            return f"With the head turned away, too little of the {part} can be seen, {ending}."
        return f"{'Too little of the face can' if part == 'face' else f'The {part} cannot'} be seen, {ending}."

    def taught_at(self, attribute: int) -> tuple[TaughtHead, TaughtVote] | None:
        """A taught attribute's head and vote, or None for one of the model's own attributes."""
        place = attribute - len(self.model.attributes)
        return (self.taught[place], self.taught_votes[place]) if place >= 0 else None

    def hidden_from(self, attribute: int) -> np.ndarray:
        """The pixels hidden from one attribute. A taught occluder, such as a mask, gets to see what was sensed."""
        taught = self.taught_at(attribute)
        return taught[1].hidden if taught else self.hidden
