"""What the networks may see of a face, and which of its segments may vote."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.hysteresis import hysteresis
from splitface_gui.analysis.parts import fractions_in_view
from splitface_gui.analysis.troubles import Trouble, severities_of
from splitface_gui.face.alignment import ALIGNED_SIZE, filled
from splitface_gui.face.light import relit
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, below_eyes, hidden_fractions, uncertain_segments

_MAX_HIDDEN_TO_RETURN = 0.10  # on video, a dropped segment returns only below this, or it would flicker
_IN_VIEW_BAND = 0.05  # the hysteresis of each part's fraction in view
# The hysteresis of each trouble's severity. The yaw already has hysteresis, and colour is either there or not.
_SEVERITY_BAND = np.array([{Trouble.TURNED: 0, Trouble.COLOURLESS: 0}.get(each, 0.04) for each in Trouble])
# An ellipse from the brow to the chin, and out to the ears.
FACE_TO_EARS = cv2.ellipse(np.zeros(ALIGNED_SIZE[::-1], np.uint8), ((89, 134), (86, 92), 0), (1,), -1).view(bool)
_EP = SEGMENTS.index("EP")


class MaskedFace(NamedTuple):
    """A face under paint. Nothing here depends on a painted pixel, except through `detected`."""

    detected: DetectedFace
    masked: np.ndarray  # (218, 178): painted, or outside the frame
    hidden: np.ndarray  # the same, with what was sensed as covered
    relit: np.ndarray  # the aligned face, with its light corrected from the pixels that are not masked
    image: np.ndarray  # the same, with the hidden pixels grey: what the networks get
    visible: np.ndarray  # (14,): the segments that may vote
    in_view: dict[str, float]  # the fraction of each part of the face that shows
    severities: np.ndarray  # for each Trouble; the picture has it from 1


def within_frame(boxes: np.ndarray, outside: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """The hidden fractions, not counting hair and background beyond the frame's edge. Face beyond it still counts."""
    if not outside.any():
        return fractions
    beyond = hidden_fractions(boxes, outside)
    covered = (fractions - beyond) / np.maximum(1 - beyond, 1e-6)
    face = hidden_fractions(boxes, FACE_TO_EARS)
    cut = np.divide(hidden_fractions(boxes, outside & FACE_TO_EARS), face, np.ones_like(face), where=face > 0)
    return np.minimum(fractions, covered + cut)


def _visible(detected: DetectedFace, masked: np.ndarray, hidden: np.ndarray, limits: np.ndarray | float) -> np.ndarray:
    fractions = hidden_fractions(detected.boxes, hidden)
    if detected.sensed.any():
        # EP's box reaches down to where a real mask begins, so what is sensed below the eyes does not drop it.
        over_eyes = detected.sensed & (np.arange(ALIGNED_SIZE[1]) < below_eyes(detected.aligned.points))[:, None]
        fractions[_EP] = hidden_fractions(detected.boxes, masked | over_eyes)[_EP]
    if (fractions > limits).any():
        fractions = within_frame(detected.boxes, detected.aligned.outside, fractions)
    visible = (fractions <= limits) & ~detected.turned_away
    if (confidence := detected.landmarks.confidence) is not None:
        visible &= ~uncertain_segments(confidence)
    return visible


def masked_face(
    detected: DetectedFace, mask: np.ndarray | None, drop: Collection[str] = (), before: MaskedFace | None = None
) -> MaskedFace:
    """Apply a mask of the aligned frame. `drop` names segments that must not vote, and `before` is for hysteresis."""
    aligned, light = detected.aligned, detected.light
    masked = aligned.outside if mask is None else aligned.outside | mask
    hidden = masked | detected.sensed
    if mask is not None and (paint := mask & ~aligned.outside).any():
        aligned, light = relit(detected.uncorrected or aligned, paint)
    limits = np.where(before.visible, MAX_HIDDEN, _MAX_HIDDEN_TO_RETURN) if before else MAX_HIDDEN
    visible = _visible(detected, masked, hidden, limits) & [name not in drop for name in SEGMENTS]
    in_view = fractions_in_view(aligned.points, hidden, detected.yaw)
    severities = severities_of(detected, light, masked)
    if before:
        in_view = {part: hysteresis(now, before.in_view[part], _IN_VIEW_BAND) for part, now in in_view.items()}
        severities = hysteresis(severities, before.severities, _SEVERITY_BAND)
    image = filled(aligned.image, hidden)
    return MaskedFace(detected, masked, hidden, aligned.image, image, visible, in_view, severities)
