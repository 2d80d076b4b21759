"""The 24 comparative attributes of Almudhahka, Nixon and Hare's Table 2.3, the 40 traits, and the answers."""

from typing import NamedTuple

import numpy as np


class Attribute(NamedTuple):
    name: str
    title: str
    less: str
    more: str
    part: str  # of the face, as in analysis/parts.py
    who_has_more: str

    @property
    def judgemental(self) -> bool:
        return self.name in ("age", "figure", "gender", "skin_colour")


_TABLE = """\
chin_height | Chin height | smaller | larger | chin | Whose chin is taller?
eyebrow_colour | Eyebrow colour | lighter | darker | eyebrows | Whose eyebrows are darker?
eyebrow_length | Eyebrow length | shorter | longer | eyebrows | Whose eyebrows are longer?
eyebrow_shape | Eyebrow shape | lower | more raised | eyebrows | Whose eyebrows are more raised?
eyebrow_thickness | Eyebrow thickness | thinner | thicker | eyebrows | Whose eyebrows are thicker?
eye_to_eyebrow | Eye-to-eyebrow distance | smaller | larger | eyebrows | Whose eyebrows are further from the eyes?
eye_size | Eye size | smaller | larger | eyes | Whose eyes are larger?
face_length | Face length | shorter | longer | face | Whose face is longer?
face_width | Face width | narrower | wider | face | Whose face is wider?
facial_hair | Facial hair | less hair | more hair | chin | Who has more facial hair?
forehead_hair | Forehead hair | less hair | more hair | forehead | Who has more hair on the forehead?
inter_eyebrow | Gap between eyebrows | smaller | larger | eyebrows | Whose eyebrows are further apart?
inter_pupil | Pupil distance | smaller | larger | eyes | Whose eyes are further apart?
lip_thickness | Lip thickness | thinner | thicker | mouth | Whose lips are thicker?
mouth_width | Mouth width | narrower | wider | mouth | Whose mouth is wider?
nose_length | Nose length | shorter | longer | nose | Whose nose is longer?
nose_septum | Nose septum | shorter | longer | nose | Whose nose hangs lower between the nostrils?
nose_to_mouth | Nose-to-mouth distance | shorter | longer | upper lip | Whose mouth is further from the nose?
nose_width | Nose width | narrower | wider | nose | Whose nose is wider?
spectacles | Spectacles | less covered | more covered | eyes | Whose eyes are more covered by spectacles?
age | Age | younger | older | face | Who looks older?
figure | Figure | thinner | thicker | face | Who looks heavier?
gender | Gender | more feminine | more masculine | face | Who looks more masculine?
skin_colour | Skin colour | lighter | darker | face | Whose skin is darker?
"""
ATTRIBUTES = tuple(Attribute(*line.split(" | ")) for line in _TABLE.splitlines())
ATTRIBUTE_NAMES = tuple(attribute.name for attribute in ATTRIBUTES)
NUM_ATTRIBUTES = len(ATTRIBUTES)

# Galleries store the traits' logits in this order, so the list stays the same when a model gains attributes.
_TRAITS = """
    5_o_Clock_Shadow Arched_Eyebrows Attractive Bags_Under_Eyes Bald Bangs Big_Lips Big_Nose Black_Hair Blond_Hair
    Blurry Brown_Hair Bushy_Eyebrows Chubby Double_Chin Eyeglasses Goatee Gray_Hair Heavy_Makeup High_Cheekbones Male
    Mouth_Slightly_Open Mustache Narrow_Eyes No_Beard Oval_Face Pale_Skin Pointy_Nose Receding_Hairline Rosy_Cheeks
    Sideburns Smiling Straight_Hair Wavy_Hair Wearing_Earrings Wearing_Hat Wearing_Lipstick Wearing_Necklace
    Wearing_Necktie Young
"""
TRAITS = tuple(_TRAITS.split())

LESS = -1
SAME = 0
MORE = 1
UNKNOWN = 2
ANSWERS = {"less": LESS, "same": SAME, "more": MORE, "unknown": UNKNOWN}
ANSWER_NAMES = {answer: word for word, answer in ANSWERS.items()}

SAME_THRESHOLD = 0.4  # Ratings that are closer than this many standard deviations look the same.


def answers_to(differences: np.ndarray) -> np.ndarray:
    """Turn differences in rating into LESS, SAME or MORE, or into UNKNOWN where a rating is missing."""
    signs = np.where(np.abs(differences) <= SAME_THRESHOLD, SAME, np.sign(differences))
    return np.where(np.isnan(differences), UNKNOWN, signs).astype(int)
