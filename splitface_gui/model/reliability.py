"""The rule for "can't tell". It needs only a model's scores and priors, so every model gets the same one."""

from enum import IntEnum

import numpy as np

from splitface_gui.model.calibration import logit

MIN_CHANCE = 0.7  # the probability of being right that an answer needs
_MIN_CHANCE_UNSEEN = 0.85  # and that it needs when its part of the face is hidden
_MAX_CONTRARY = 0.5  # how far the evidence may point away from the answer, in log odds
_OPINIONS = ("Attractive",)
_HAIR_COLOURS = ("Black_Hair", "Blond_Hair", "Brown_Hair", "Gray_Hair")


class Doubt(IntEnum):
    """Why an answer is not reliable."""

    NONE = 0
    CLOSE_CALL = 1
    HIDDEN = 2
    NO_COLOUR = 3
    POOR_LIGHT = 4
    CONTRARY = 5
    LIKELIEST_COLOUR = 6
    OPINION = 7
    UNFAMILIAR = 8


REASONS = {
    Doubt.CLOSE_CALL: "The score is too near the middle to call.",
    Doubt.HIDDEN: "Its part of the face cannot be seen, and the rest does not settle it.",
    Doubt.NO_COLOUR: "It rests on colour, and the picture has none.",
    Doubt.POOR_LIGHT: "The light is too poor to be sure of it.",
    Doubt.CONTRARY: "The score leans to what is usual, but this face shows signs of the opposite.",
    Doubt.LIKELIEST_COLOUR: "No hair colour is clear, and this one is the likeliest.",
    Doubt.OPINION: "This is a matter of taste, with no fact to be right about, and its labels follow skin tone.",
    Doubt.UNFAMILIAR: "This face is too unlike the examples that it was taught from.",
}


def doubts(names: tuple[str, ...], odds: np.ndarray, priors: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """A Doubt for each attribute of one face, from the log odds that it is present."""
    contrary = np.sign(odds) * (logit(priors) - odds) > _MAX_CONTRARY
    close = np.abs(odds) < logit(np.where(seen, MIN_CHANCE, _MIN_CHANCE_UNSEEN))
    found = np.select(
        [np.isin(names, _OPINIONS), ~seen & (close | contrary), close, contrary],
        [Doubt.OPINION, Doubt.HIDDEN, Doubt.CLOSE_CALL, Doubt.CONTRARY],
    )
    colours = np.flatnonzero(np.isin(names, _HAIR_COLOURS))
    bald = "Bald" in names and odds[names.index("Bald")] > 0
    if len(colours) == len(_HAIR_COLOURS) and not bald and not found[colours].any() and odds[colours].max() < 0:
        found[colours[odds[colours].argmax()]] = Doubt.LIKELIEST_COLOUR
    return found
