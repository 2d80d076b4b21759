"""What to tell a person whose picture is hard to read."""

import numpy as np

from splitface_gui.analysis.troubles import Trouble

_AT_A_CAMERA = {Trouble.SMALL: "come closer", Trouble.CLOSE: "move back"}
_DARK, _BRIGHT, _FLAT = 45, 215, 12  # levels from 0 to 255: a picture's mean, and its standard deviation
_TINY = 48  # pixels


def trouble_in_words(trouble: str, live: bool) -> str:
    """A trouble's label, with advice for somebody who is in front of a camera and so can move."""
    advice = _AT_A_CAMERA.get(Trouble(trouble)) if live else None
    return f"{trouble}: {advice}".capitalize() if advice else trouble.capitalize()


def why_no_face(image: np.ndarray, live: bool) -> str:
    """The likeliest cause, judged from the picture alone."""
    sample = image[:: max(1, len(image) // 64), :: max(1, len(image) // 64)].mean(axis=2)
    if min(image.shape[:2]) < _TINY:
        return "The picture is too small."
    if sample.mean() < _DARK:
        return "The picture is too dark." + (" Is the camera covered?" if live else "")
    if sample.mean() > _BRIGHT:
        return "The picture is too bright."
    if sample.std() < _FLAT:
        return "The picture has too little contrast."
    return "Look towards the camera, or come closer." if live else "It may be too small, turned away or mostly hidden."
