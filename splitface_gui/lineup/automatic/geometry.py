"""Proportions of a face, measured on its 3D mesh once that is turned to face the front."""

import numpy as np

# The left and right index of each landmark in MediaPipe's mesh. A landmark on the midline has the same index twice.
LANDMARKS = {
    "crown": (10, 10),
    "forehead": (108, 337),
    "hairline": (109, 338),
    "temple": (21, 251),
    "brow_inner": (55, 285),
    "brow_head": (107, 336),
    "brow_top": (105, 334),
    "brow_bottom": (52, 282),
    "brow_outer": (46, 276),
    "eye_inner": (133, 362),
    "eye_outer": (33, 263),
    "lid_top": (159, 386),
    "lid_bottom": (145, 374),
    "bridge": (168, 168),
    "nose_side": (198, 420),
    "nose_tip": (4, 4),
    "septum": (2, 2),
    "nostril": (98, 327),
    "nose_wing": (129, 358),
    "lip_top": (37, 267),
    "mouth_top": (13, 13),
    "mouth_bottom": (14, 14),
    "lip_bottom": (17, 17),
    "mouth_corner": (61, 291),
    "cheek": (50, 280),
    "inner_cheek": (101, 330),
    "cheekbone": (234, 454),
    "jaw": (172, 397),
    "chin_side": (149, 378),
    "chin_front": (199, 199),
    "chin": (152, 152),
}
_ROWS = {name: row for row, name in enumerate(LANDMARKS)}
_SIDES = np.array(list(LANDMARKS.values())).T
# The head's size is measured on the landmarks that expression moves least.
_RIGID = [_ROWS[name] for name in ("crown", "temple", "eye_inner", "eye_outer", "bridge", "septum", "cheekbone", "jaw")]

_ACROSS, _DOWN, _DEEP = 0, 1, 2
# A span is the distance between two landmarks along an axis, or between the two sides of one landmark.
SPANS = {
    "chin_height": ("lip_bottom", "chin", _DOWN),
    "eyebrow_length": ("brow_inner", "brow_outer", _ACROSS),
    "eyebrow_arch": ("brow_bottom", "brow_inner", _DOWN),
    "eyebrow_droop": ("brow_bottom", "brow_outer", _DOWN),
    "eyebrow_thickness": ("brow_top", "brow_bottom", _DOWN),
    "eye_to_eyebrow": ("brow_bottom", "eye_outer", _DOWN),
    "eye_height": ("lid_top", "lid_bottom", _DOWN),
    "eye_width": ("eye_inner", "eye_outer", _ACROSS),
    "eye_slant": ("eye_outer", "eye_inner", _DOWN),
    "eye_depth": ("bridge", "eye_inner", _DEEP),
    "upper_face": ("crown", "mouth_top", _DOWN),
    "lower_face": ("mouth_bottom", "chin", _DOWN),
    "face_width": ("cheekbone", "cheekbone", _ACROSS),
    "temple_width": ("temple", "temple", _ACROSS),
    "jaw_width": ("jaw", "jaw", _ACROSS),
    "chin_width": ("chin_side", "chin_side", _ACROSS),
    "inter_eyebrow": ("brow_inner", "brow_inner", _ACROSS),
    "inter_pupil": ("lid_top", "lid_top", _ACROSS),
    "upper_lip": ("lip_top", "mouth_top", _DOWN),
    "lower_lip": ("mouth_bottom", "lip_bottom", _DOWN),
    "mouth_width": ("mouth_corner", "mouth_corner", _ACROSS),
    "mouth_opening": ("mouth_top", "mouth_bottom", _DOWN),
    "mouth_curve": ("mouth_corner", "mouth_top", _DOWN),
    "nose_length": ("bridge", "septum", _DOWN),
    "nose_septum": ("nostril", "septum", _DOWN),
    "nose_lift": ("nose_tip", "septum", _DOWN),
    "nose_depth": ("nose_tip", "nostril", _DEEP),
    "nose_to_mouth": ("septum", "lip_top", _DOWN),
    "nose_width": ("nose_wing", "nose_wing", _ACROSS),
    "nose_ridge": ("nose_side", "nose_side", _ACROSS),
}


def head_axes(mesh: np.ndarray) -> np.ndarray:
    """Return a rotation whose rows point across, down and into the head, in the camera's coordinates."""
    left, right = mesh[_SIDES]
    across = (right - left).sum(axis=0)
    across /= np.linalg.norm(across)
    middle = (left + right) / 2
    down = middle[_ROWS["septum"]] + middle[_ROWS["jaw"]] - middle[_ROWS["crown"]] - middle[_ROWS["temple"]]
    down -= across * (down @ across)
    down /= np.linalg.norm(down)
    return np.stack([across, down, np.cross(across, down)])


def proportions(mesh: np.ndarray) -> dict[str, float]:
    """Measure every span, averaged over the two sides, in units of the head's size."""
    left, right = mesh[_SIDES] @ head_axes(mesh).T
    size = np.sqrt(np.concatenate([left[_RIGID], right[_RIGID]]).var(axis=0)[:_DEEP].sum())
    half = (left + right) / 2
    half[:, _ACROSS] = (right - left)[:, _ACROSS] / 2
    half /= size
    return {
        name: float(half[_ROWS[end], axis] - half[_ROWS[start], axis] * (-1 if start == end else 1))
        for name, (start, end, axis) in SPANS.items()
    }


def pose(mesh: np.ndarray) -> dict[str, float]:
    """The mesh's depth is inexact, so the spans still vary with pose. These features let the regression remove that."""
    yaw, pitch, _ = head_axes(mesh)[:, _DEEP].tolist()
    return {"yaw": abs(yaw), "yaw_squared": yaw**2, "pitch": pitch, "pitch_squared": pitch**2}
