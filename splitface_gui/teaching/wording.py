"""How well an attribute was learnt, in words for the window and the command line."""

import math

from splitface_gui.model.layer_digests import model_for
from splitface_gui.zoo.taught import TaughtRecord


def accuracy_in_words(record: TaughtRecord) -> str:
    """The interval is rounded outwards, so that it never claims more than was measured."""
    if not record.tested:
        return "not tested"
    low = math.floor(100 * record.interval[0])
    high = math.ceil(100 * record.interval[1])
    return f"{record.right} of {record.tested} right (95% interval: {low}% to {high}%)"


def fit_in_words(record: TaughtRecord) -> str:
    if model := model_for(record):
        return f"It fits the model {model.name}."
    return f"It fits none of your models, since it was taught on other weights of “{record.model}”; teach it again."


def report_lines(record: TaughtRecord) -> list[str]:
    """All but the warnings."""
    lines = ["Taught from {} faces with it and {} without.".format(*record.examples)]
    if record.tested:
        figure = accuracy_in_words(record)
        lines.append(f"On photos or recordings that it had not seen: {figure}. “Can't tell” counts as not right.")
    if record.occluder:
        lines.append(
            "SplitFace would take it for something in front of the face, so it is not hidden from this attribute."
        )
    return lines
