"""What the networks may see of a face, and which of its segments may vote."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.face.alignment import ALIGNED_SIZE, filled
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, below_eyes, doubted, hidden_fractions

_MAX_HIDDEN_TO_RETURN = 0.10  # on video, a dropped segment must clear by this much, or it would flicker
# From brow to chin, and wider than the inner face: out to the ears.
FACE_TO_EARS = cv2.ellipse(np.zeros(ALIGNED_SIZE[::-1], np.uint8), ((89, 134), (86, 92), 0), (1,), -1).view(bool)
_EP = SEGMENTS.index("EP")


class MaskedFace(NamedTuple):
    detected: DetectedFace
    hidden: np.ndarray  # (218, 178): masked, covered or outside the frame
    image: np.ndarray  # the aligned face with those pixels filled
    visible: np.ndarray  # (14,)
    masked: np.ndarray  # the part of `hidden` that is masked or outside the frame, even if it is also covered


def _within_frame(detected: DetectedFace, fractions: np.ndarray) -> np.ndarray:
    """The hidden shares, less the hair and background that lie beyond the frame's edge. Face beyond it still counts."""
    outside = detected.aligned.outside
    if not outside.any():
        return fractions
    beyond = hidden_fractions(detected.boxes, outside)
    covered = (fractions - beyond) / np.maximum(1 - beyond, 1e-6)
    face = hidden_fractions(detected.boxes, FACE_TO_EARS)
    cut = np.divide(hidden_fractions(detected.boxes, outside & FACE_TO_EARS), face, np.ones_like(face), where=face > 0)
    return covered + cut


def masked_face(
    detected: DetectedFace, mask: np.ndarray | None, drop: Collection[str] = (), was_visible: np.ndarray | None = None
) -> MaskedFace:
    """`mask` is in the aligned frame, and `was_visible` is from a video's last frame."""
    masked = detected.aligned.outside if mask is None else detected.aligned.outside | mask
    hidden = masked | detected.sensed
    fractions = hidden_fractions(detected.boxes, hidden)
    if detected.sensed.any():
        # EP's box reaches down to where a real mask begins. What is sensed below the eyes does not drop it.
        over_eyes = detected.sensed & (np.arange(ALIGNED_SIZE[1]) < below_eyes(detected.aligned.points))[:, None]
        fractions[_EP] = hidden_fractions(detected.boxes, masked | over_eyes)[_EP]
    limits = MAX_HIDDEN if was_visible is None else np.where(was_visible, MAX_HIDDEN, _MAX_HIDDEN_TO_RETURN)
    whole = fractions <= limits
    visible = (whole | (_within_frame(detected, fractions) <= limits)) & [name not in drop for name in SEGMENTS]
    if (confidence := detected.landmarks.confidence) is not None:
        visible &= ~doubted(confidence)
    return MaskedFace(detected, hidden, filled(detected.aligned.image, hidden), visible, masked)
