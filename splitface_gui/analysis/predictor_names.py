"""What people call each predictor. The paper's codes are the keys."""

PLAIN_NAMES = {
    "FULL": "whole face",
    "GP": "joint reading",
    "UL12": "top left",
    "U12": "top half",
    "UR12": "top right",
    "UL34": "top left ¾",
    "U34": "top ¾",
    "UR34": "top right ¾",
    "L12": "left half",
    "L34": "left ¾",
    "EP": "eyes",
    "NS": "nose",
    "R12": "right half",
    "R34": "right ¾",
    "B34": "bottom ¾",
    "B12": "bottom half",
}


def as_seen(predictor: str, mirrored: bool) -> str:
    """The predictor whose place this one takes on screen. A mirror swaps left and right."""
    return predictor.translate(str.maketrans("LR", "RL")) if mirrored and predictor != "FULL" else predictor


def plain_name(predictor: str, mirrored: bool = False) -> str:
    return PLAIN_NAMES[as_seen(predictor, mirrored)]
