"""How open the eyes are and how high the brows, from the face mesh."""

import numpy as np

# Indices into the mesh, one row for each side of the face.
_EYE_CORNERS = np.array([[33, 133], [263, 362]])
_EYELIDS = np.array([[159, 145], [386, 374]])  # upper, lower
_BROW_TO_CHEEK = np.array([[105, 145], [334, 374]])  # the middle of the brow, and the lower lid


def _mean_distance(mesh: np.ndarray, pairs: np.ndarray) -> float:
    return float(np.linalg.norm(mesh[pairs[:, 0]] - mesh[pairs[:, 1]], axis=1).mean())


def eye_aspect_ratio(mesh: np.ndarray) -> float:
    """An eye's height over its width: about 0.3 when it is open."""
    return _mean_distance(mesh, _EYELIDS) / _mean_distance(mesh, _EYE_CORNERS)


def brow_height(mesh: np.ndarray) -> float:
    """From the lower lid to the brow, over the distance between the eyes' outer corners."""
    return _mean_distance(mesh, _BROW_TO_CHEEK) / _mean_distance(mesh, _EYE_CORNERS.T[:1])
