"""The parts of a face that attributes show on, and whether they are in view. They shape no score and no heatmap."""

import numpy as np

from splitface_gui.analysis.attributes import record_of
from splitface_gui.face.points import CHIN, LEFT_EYE, MOUTH, NOSE, RIGHT_EYE
from splitface_gui.face.pose import TURNED_AWAY
from splitface_gui.face.segments import box_counts

MIN_IN_VIEW = 0.4  # the fraction of a part that must show: one eye of two is enough, and so is half a mouth
_EYES = [LEFT_EYE, RIGHT_EYE]
# Boxes in the aligned frame: the points whose mean anchors each, then its left, top, right and bottom from there.
PARTS: dict[str, list[tuple[list[int], tuple[int, int, int, int]]]] = {
    "mouth": [([MOUTH], (-17, -6, 17, 9))],
    "upper lip": [([MOUTH], (-16, -13, 16, -3))],
    "eyes": [([eye], (-10, -5, 10, 7)) for eye in _EYES],
    "eyebrows": [([brow], (-12, -4, 12, 6)) for brow in (1, 4)],
    "forehead": [(_EYES, (-28, -44, 28, -16))],
    "top of the head": [(_EYES, (-32, -72, 32, -38))],
    "hair": [(_EYES, (-40, -70, 40, -38)), (_EYES, (-58, -38, -38, 10)), (_EYES, (38, -38, 58, 10))],
    "ears": [([12], (-10, -14, 6, 14)), ([16], (-6, -14, 10, 14))],
    "neck": [([CHIN], (-22, 2, 22, 26))],
    "chin": [([CHIN], (-22, -18, 22, 2))],
    "cheeks": [([LEFT_EYE], (-14, 11, 6, 30)), ([RIGHT_EYE], (-6, 11, 14, 30))],
    "nose": [([NOSE], (-11, -16, 11, 7))],
    "face": [(_EYES, (-36, -26, 36, 66))],
}
_BOXES = [(part, *box) for part, boxes in enumerate(PARTS.values()) for box in boxes]
_OWNERS = np.array([part for part, _, _ in _BOXES])
_ANCHORS = np.array([np.isin(range(21), points) / len(points) for _, points, _ in _BOXES])
_REACH = np.array([reach for _, _, reach in _BOXES])
_AREAS = np.bincount(_OWNERS, (_REACH[:, 2:] - _REACH[:, :2]).prod(axis=1))
# Where a part has several boxes, the last two are its left (-1) and its right (1).
_SIDES = np.concatenate([[0] * (len(boxes) - 2) + [-1, 1] if len(boxes) > 1 else [0] for boxes in PARTS.values()])
# In a profile, half of these lies on the far side and the rest is seen edge-on.
_EDGE_ON = np.isin(np.array(list(PARTS))[_OWNERS], ("mouth", "face"))


def fractions_in_view(points: np.ndarray, hidden: np.ndarray, yaw: float = 0) -> dict[str, float]:
    """How much of each part shows, given the 21 points and the hidden pixels of an aligned face.

    What lies beyond the aligned frame is not in view, and nor is the far side of a head that is turned away.
    """
    boxes = (np.tile(_ANCHORS @ points, 2).round() + _REACH).clip(0, hidden.shape[::-1] * 2).astype(int)
    shown = box_counts(boxes, ~hidden)
    if abs(yaw) >= TURNED_AWAY:
        shown = np.where((np.sign(yaw) == _SIDES) | _EDGE_ON, 0, shown)
    return dict(zip(PARTS, (np.bincount(_OWNERS, shown) / _AREAS).tolist(), strict=True))


def parts_seen(attributes: tuple[str, ...], fractions: dict[str, float]) -> np.ndarray:
    """For each attribute, whether enough of its part is in view."""
    return np.array([fractions[record_of(name).part] >= MIN_IN_VIEW for name in attributes])
