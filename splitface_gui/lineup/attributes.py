"""The 24 comparative attributes of Almudhahka, Nixon and Hare's Table 2.3, and the answers to a comparison."""

from typing import NamedTuple

import numpy as np


class Attribute(NamedTuple):
    name: str
    title: str
    less: str
    more: str
    judgemental: bool = False


ATTRIBUTES = (
    Attribute("chin_height", "Chin height", "smaller", "larger"),
    Attribute("eyebrow_colour", "Eyebrow colour", "lighter", "darker"),
    Attribute("eyebrow_length", "Eyebrow length", "shorter", "longer"),
    Attribute("eyebrow_shape", "Eyebrow shape", "lower", "more raised"),
    Attribute("eyebrow_thickness", "Eyebrow thickness", "thinner", "thicker"),
    Attribute("eye_to_eyebrow", "Eye-to-eyebrow distance", "smaller", "larger"),
    Attribute("eye_size", "Eye size", "smaller", "larger"),
    Attribute("face_length", "Face length", "shorter", "longer"),
    Attribute("face_width", "Face width", "narrower", "wider"),
    Attribute("facial_hair", "Facial hair", "less hair", "more hair"),
    Attribute("forehead_hair", "Forehead hair", "less hair", "more hair"),
    Attribute("inter_eyebrow", "Gap between eyebrows", "smaller", "larger"),
    Attribute("inter_pupil", "Pupil distance", "smaller", "larger"),
    Attribute("lip_thickness", "Lip thickness", "thinner", "thicker"),
    Attribute("mouth_width", "Mouth width", "narrower", "wider"),
    Attribute("nose_length", "Nose length", "shorter", "longer"),
    Attribute("nose_septum", "Nose septum", "shorter", "longer"),
    Attribute("nose_to_mouth", "Nose-to-mouth distance", "shorter", "longer"),
    Attribute("nose_width", "Nose width", "narrower", "wider"),
    Attribute("spectacles", "Spectacles", "less covered", "more covered"),
    Attribute("age", "Age", "younger", "older"),
    Attribute("figure", "Figure", "thinner", "thicker", judgemental=True),
    Attribute("gender", "Gender", "more feminine", "more masculine"),
    Attribute("skin_colour", "Skin colour", "lighter", "darker"),
)
NAMES = tuple(attribute.name for attribute in ATTRIBUTES)
COUNT = len(ATTRIBUTES)

LESS, SAME, MORE, UNKNOWN = -1, 0, 1, 2
ANSWERS = {"less": LESS, "same": SAME, "more": MORE, "unknown": UNKNOWN}
WORDS = {answer: word for word, answer in ANSWERS.items()}

SAME_WITHIN = 0.4  # standard deviations: ratings closer than this look the same


def answers_to(differences: np.ndarray) -> np.ndarray:
    """What someone who sees these differences in rating answers. A missing rating gives UNKNOWN."""
    signs = np.where(np.abs(differences) <= SAME_WITHIN, SAME, np.sign(differences))
    return np.where(np.isnan(differences), UNKNOWN, signs).astype(int)


def shown(show_judgemental: bool) -> list[int]:
    return [index for index, attribute in enumerate(ATTRIBUTES) if show_judgemental or not attribute.judgemental]
