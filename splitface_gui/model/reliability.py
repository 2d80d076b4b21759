"""The rule for "can't tell". It needs only a model's scores and priors, so every model gets the same one.

All thresholds are in log odds, and were set on CelebA's faces, whole and covered; see docs/reliability.md.
"""

from enum import IntEnum

import numpy as np

from splitface_gui.model.calibration import logit

MIN_ODDS = 0.7  # how far from even an answer must be
_MIN_ODDS_UNSEEN = 1.5  # and how far when its part of the face cannot be seen
_MAX_CONTRARY = 0.5  # how far the evidence, which is odds - logit(prior), may point away from the answer
_OPINIONS = ("Attractive",)
_HAIR_COLOURS = ("Black_Hair", "Blond_Hair", "Brown_Hair", "Gray_Hair")


class Doubt(IntEnum):
    """Why an answer is not reliable."""

    NONE = 0
    CLOSE_CALL = 1
    HIDDEN = 2  # its part of the face cannot be seen
    TROUBLE = 3  # something is wrong with the picture
    CONTRARY = 4
    LIKELIEST_COLOUR = 5
    OPINION = 6
    UNFAMILIAR = 7
    SUNGLASSES = 8


# The reasons for HIDDEN and TROUBLE name the part or the trouble, so `Evidence.reason` words those.
REASONS = {
    Doubt.CLOSE_CALL: "The score is too near the middle to call.",
    Doubt.CONTRARY: "The score leans to what is usual, but this face shows signs of the opposite.",
    Doubt.LIKELIEST_COLOUR: "No hair colour is clear, and this one is the likeliest.",
    Doubt.OPINION: "This is a matter of taste, with no fact to be right about, and its labels follow skin tone.",
    Doubt.UNFAMILIAR: "This face is too unlike the examples that it was taught from.",
    Doubt.SUNGLASSES: "The eyes are behind sunglasses.",
}


class ReliabilityRule:
    """The rule for one model's attributes."""

    def __init__(self, names: tuple[str, ...], priors: np.ndarray) -> None:
        self._prior_odds = logit(priors)
        self._opinions = np.isin(names, _OPINIONS)
        self._colours = [names.index(name) for name in _HAIR_COLOURS] if set(_HAIR_COLOURS) <= set(names) else []
        self._bald = np.isin(names, "Bald")
        self._sunglasses, self._eyes_closed = (np.isin(names, name) for name in ("Wearing_Sunglasses", "Eyes_Closed"))

    def uncalibrated_doubts(self, odds: np.ndarray) -> np.ndarray:
        """Nothing is known of how such a model errs, so it is doubted only near the middle, and on matters of taste."""
        return np.select([self._opinions, np.abs(odds) < MIN_ODDS], [Doubt.OPINION, Doubt.CLOSE_CALL])

    def doubts(self, odds: np.ndarray, seen: np.ndarray, margins: np.ndarray, inferable: bool = True) -> np.ndarray:
        """A Doubt for each attribute of one face, from the log odds that it is present.

        `margins` are the further log odds that the picture's troubles ask of each answer. A face is not `inferable`
        when so little of it is left that what is hidden cannot be guessed from the rest.
        """
        confidence = np.abs(odds)
        needed = np.where(seen, MIN_ODDS, _MIN_ODDS_UNSEEN if inferable else np.inf)
        close = confidence < needed
        contrary = np.sign(odds) * (self._prior_odds - odds) > _MAX_CONTRARY
        # Where several apply, the later one is the reason given.
        doubts = np.where(confidence < needed + margins, Doubt.TROUBLE, Doubt.NONE)
        doubts[contrary] = Doubt.CONTRARY
        doubts[close] = Doubt.CLOSE_CALL
        doubts[~seen & (close | contrary)] = Doubt.HIDDEN
        doubts[self._opinions] = Doubt.OPINION
        if (odds[self._sunglasses] >= MIN_ODDS).any():
            doubts[self._eyes_closed & seen] = Doubt.SUNGLASSES
        # Hair has some colour, so all four cannot be denied unless the head is bald.
        colours = self._colours
        if colours and not doubts[colours].any() and (odds[colours] < 0).all() and (odds[self._bald] < 0).all():
            doubts[colours[odds[colours].argmax()]] = Doubt.LIKELIEST_COLOUR
        return doubts
