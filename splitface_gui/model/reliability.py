"""Whether an answer deserves to be believed, from validation figures for what is visible and from its score."""

from enum import IntEnum

import numpy as np

from splitface_gui.model.calibration import Calibration, logit
from splitface_gui.model.committees import vote
from splitface_gui.model.inputs import FIRST_SEGMENT

MIN_CHANCE = 0.7  # of the answer being right
MIN_EVIDENCE = 0.72  # see `evidence_in_view`
# With less in view, an answer stands only if the face moved its odds this far from guessing's (e^3.5 = 33).
DECISIVE = 3.5


class Doubt(IntEnum):
    NONE = 0
    CLOSE_CALL = 1
    HIDDEN = 2
    NO_COLOUR = 3
    POOR_LIGHT = 4


REASONS = {
    Doubt.CLOSE_CALL: "The score is too near the middle to call.",
    Doubt.HIDDEN: "The parts that tell most about it are hidden.",
    Doubt.NO_COLOUR: "It rests on colour, and the picture has none.",
    Doubt.POOR_LIGHT: "The light is too poor to be sure of it.",
}


def evidence_in_view(intact: np.ndarray, calibration: Calibration) -> np.ndarray:
    """For each attribute, the best intact segment's information as a share of the best segment's."""
    information = calibration.information[FIRST_SEGMENT:].clip(1e-6)
    return (information * intact[..., None]).max(axis=-2) / information.max(axis=0)


def doubts(
    scores: np.ndarray, logits: np.ndarray, visible: np.ndarray, intact: np.ndarray, calibration: Calibration
) -> np.ndarray:
    """A Doubt for each of any committee's scores. The odds are `weighted`'s, whose score is a probability."""
    odds = logit(vote("weighted", logits, visible, calibration).scores)
    side = np.where(scores >= 0.5, 1, -1)
    close = side * odds < logit(np.array(MIN_CHANCE))
    decisive = side * (odds - logit(calibration.priors)) >= DECISIVE
    hidden = (evidence_in_view(intact, calibration) < MIN_EVIDENCE) & ~decisive
    return np.select([hidden, close], [Doubt.HIDDEN, Doubt.CLOSE_CALL], Doubt.NONE)
