"""Model labels for the five movements, from the teacher's blendshape scores and its mesh.

The teacher takes low brows for a frown, full lips for a pout and narrow eyes for closed ones. So a movement must show
in the mesh too, and brows and lips are compared with the same person's median. Doubtful photos stay unlabelled.
"""

import numpy as np

from scripts.recipes.finetune.blendshapes import BROW_DOWN, BROW_UP, EYE_BLINK, JAW_OPEN, MOUTH_PUCKER, MOUTH_SMILE
from splitface_gui.face.pose import yaw_of

MOVEMENTS = ("Eyes_Closed", "Brows_Raised", "Frowning", "Lips_Pursed", "Mouth_Wide_Open")
_MIN_PHOTOS = 4  # of one person, for a median
_MAX_YAW = 28  # degrees; beyond it the teacher is noisy, and only its "no" is used
_MIN_PRESENCE = 2  # the logit that the teacher saw a face


def ternary(yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    """1 for yes, 0 for no, and NaN for unlabelled."""
    return np.select([yes, no], [1, 0], np.nan)


def yaws(records: np.ndarray) -> np.ndarray:
    return np.abs([yaw_of(mesh.astype(float)) for mesh in records["mesh"]])


def movement_scores(records: np.ndarray) -> np.ndarray:
    """The teacher's (photos, 5) scores, from 0 to 1."""
    scores = records["scores"]
    return np.c_[
        scores[:, EYE_BLINK].min(axis=1),
        scores[:, BROW_UP].mean(axis=1),
        scores[:, BROW_DOWN].mean(axis=1) * (1 - scores[:, MOUTH_SMILE].mean(axis=1)),
        scores[:, MOUTH_PUCKER],
        scores[:, JAW_OPEN],
    ]


def _above_own_median(values: np.ndarray, people: list[str]) -> np.ndarray:
    """Each row less its person's median, or NaN if there are too few photos of that person."""
    changes = np.full(values.shape, np.nan)
    owners = np.unique(people, return_inverse=True)[1]
    for rows in np.split(owners.argsort(), np.bincount(owners).cumsum()[:-1]):
        if len(rows) >= _MIN_PHOTOS:
            changes[rows] = values[rows] - np.median(values[rows], axis=0)
    return changes


def movement_labels(records: np.ndarray, people: list[str]) -> np.ndarray:
    """(photos, 5) ternary labels. `people` names the person in each photo."""
    mesh = records["mesh"]

    def length(*pairs: tuple[int, int]) -> np.ndarray:
        """The mean distance between pairs of mesh points, over the distance between the eyes' outer corners."""
        distances = [np.linalg.norm(mesh[:, a].astype(float) - mesh[:, b], axis=1) for a, b in (*pairs, (33, 263))]
        return np.mean(distances[:-1], axis=0) / distances[-1]

    blink, brows_up, brows_down, pucker, jaw = movement_scores(records).T
    eye_gap = np.maximum(length((159, 145)), length((386, 374)))
    lip_gap, mouth_width = length((13, 14)), length((61, 291))
    inner_brows = length((55, 285)) + length((55, 133), (285, 362))  # their distance apart, and their height
    more_up, more_down, more_pucker = _above_own_median(np.c_[brows_up, brows_down, pucker], people).T
    measures = np.c_[eye_gap, length((105, 145), (334, 374)), -inner_brows, -mouth_width]
    opening, lift, knit, narrowing = _above_own_median(measures, people).T
    smile = records["scores"][:, MOUTH_SMILE].mean(axis=1)
    # A comparison with NaN is false, so a person with few photos gets no "yes" that needs a median.
    closed = (eye_gap < 0.034) & (blink > 0.5) & (smile < 0.4) & ~(opening > -0.045)
    # Some people frown in most of their photos, so very low brows are never a "no".
    knitted = (brows_down > 0.5) & (more_down > 0.2) & (knit > 0.03)
    labels = np.c_[
        ternary(closed, (eye_gap > 0.045) | (opening > -0.012)),
        ternary((more_up > 0.38) & (lift > 0.04), (brows_up < 0.12) | (more_up < 0.06)),
        ternary(knitted, (brows_down < 0.25) | ((knit < 0.008) & (brows_down < 0.55))),
        ternary((more_pucker > 0.6) & (narrowing > 0.08) & (mouth_width < 0.48), (pucker < 0.15) | (narrowing < 0.015)),
        ternary((jaw > 0.42) & (lip_gap > 0.2), (jaw < 0.22) & (lip_gap < 0.19)),
    ]
    labels[(labels == 1) & (yaws(records) > _MAX_YAW)[:, None]] = np.nan
    labels[records["presence"] < _MIN_PRESENCE] = np.nan
    return labels
