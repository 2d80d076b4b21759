"""Giving a resting face a movement by warping its picture, since photos of closed eyes or a real frown are scarce.

Each of `WARPS` takes the face mesh in the aligned frame, and returns how far the picture moves at each pixel.
"""

from collections.abc import Callable

import cv2
import numpy as np

from splitface_gui.face.alignment import ALIGNED_SIZE

Random = np.random.Generator
_GRID = np.dstack(np.meshgrid(*map(np.arange, ALIGNED_SIZE))).astype(np.float32)
# Indices into the mesh, one row for each side of the face.
_UPPER_LIDS = np.array([[33, 161, 160, 159, 158, 157, 133], [362, 384, 385, 386, 387, 388, 263]])
_LOWER_LIDS = np.array([[33, 163, 144, 145, 153, 154, 133], [362, 381, 380, 374, 373, 390, 263]])
_BROWS = np.array([[55, 52, 46], [285, 282, 276]])  # the inner end, the middle and the outer end
_MOUTH_CORNERS, _LIPS, _NOSE_BASE = [61, 291], [0, 17], 2
_LASHES = 1.5  # their thickness, in pixels


def _blob(point: np.ndarray, reach: tuple[float, float]) -> np.ndarray:
    """A Gaussian with a peak of 1 at the point, and these sigmas along x and y."""
    across, down = (
        np.exp(-0.5 * ((np.arange(ALIGNED_SIZE[axis]) - point[axis]) / reach[axis]) ** 2) for axis in (0, 1)
    )
    return np.outer(down, across)[..., None]


def _pull(point: np.ndarray, reach: tuple[float, float], shift: tuple[float, float] | np.ndarray) -> np.ndarray:
    return _blob(point, reach) * shift


def _sparing_eyes(mesh: np.ndarray) -> np.ndarray:
    """A factor that falls from 1 at the brows to 0 at the eyes, which stay where they are when the brows move."""
    brows, lids = (np.interp(np.arange(ALIGNED_SIZE[0]), *mesh[pair].T) for pair in (_BROWS[:, 1], _UPPER_LIDS[:, 3]))
    return ((lids - _GRID[..., 1]) / np.maximum(lids - brows, 3)).clip(0, 1)[..., None]


def close_eyes(mesh: np.ndarray, random: Random) -> np.ndarray:
    """Stretch each upper lid until its lashes meet the lower lid."""
    flow = np.zeros_like(_GRID)
    rows, lid_height = np.arange(ALIGNED_SIZE[1]), random.uniform(3.5, 5.5)
    for upper, lower in zip(mesh[_UPPER_LIDS], mesh[_LOWER_LIDS], strict=True):
        for x in range(max(0, round(upper[0, 0])), min(ALIGNED_SIZE[0], round(upper[-1, 0]) + 1)):
            top, bottom = np.interp(x, *upper.T) - 0.5, np.interp(x, *lower.T) + 0.3
            drop = max(0, bottom - top)
            heights = top - lid_height, bottom - _LASHES, bottom + 0.2, bottom + 0.21
            flow[:, x, 1] = np.interp(rows, heights, (0, drop, drop, 0))
    return flow


def raise_brows(mesh: np.ndarray, random: Random) -> np.ndarray:
    lift = random.uniform(4, 7)
    pulls = [_pull(brow - (0, lift), (14, 14), (0, -lift)) for brow in mesh[_BROWS[:, 1]]]
    widening = [_pull(lid, (5, 2.5), (0, -random.uniform(0, 1))) for lid in mesh[_UPPER_LIDS[:, 3]]]
    return np.sum(pulls, axis=0) * _sparing_eyes(mesh) + np.sum(widening, axis=0)


def frown(mesh: np.ndarray, random: Random) -> np.ndarray:
    """Draw the brows' inner ends down and together, and narrow the eyes."""
    inward, down, squint = random.uniform((3, 4.5, 0.3), (5, 7, 1.8))
    pulls = [
        _pull(mesh[brow[0]] + (0, down / 2), (7, 9), (side * inward, down * 0.75))
        + _pull(mesh[brow[1]], (10, 9), (0, down / 3))
        for brow, side in zip(_BROWS, (1, -1), strict=True)
    ]
    narrowing = [_pull(lid, (6, 2.5), (0, -squint)) for lid in mesh[_LOWER_LIDS[:, 3]]]
    return np.sum(pulls, axis=0) * _sparing_eyes(mesh) + np.sum(narrowing, axis=0)


def purse_lips(mesh: np.ndarray, random: Random) -> np.ndarray:
    """Draw the mouth's corners in, and make the lips fuller."""
    corners, lips = mesh[_MOUTH_CORNERS], mesh[_LIPS]
    inward = (corners.mean(axis=0) - corners) * random.uniform(0.27, 0.42)
    outward = np.outer((-1, 1), (0, random.uniform(1, 2.5)))
    pulls = [_pull(corner + shift, (9, 11), shift) for corner, shift in zip(corners, inward, strict=True)]
    pulls += [_pull(lip + shift, (7, 5), shift) for lip, shift in zip(lips, outward, strict=True)]
    sparing_nose = ((_GRID[..., 1:] - mesh[_NOSE_BASE, 1] + 3) / 9).clip(0, 1)
    return np.sum(pulls, axis=0) * sparing_nose


WARPS: dict[str, Callable[[np.ndarray, Random], np.ndarray]] = {
    "Eyes_Closed": close_eyes,
    "Brows_Raised": raise_brows,
    "Frowning": frown,
    "Lips_Pursed": purse_lips,
}


def _furrows(mesh: np.ndarray, random: Random) -> np.ndarray:
    """A factor on the brightness that draws two upright creases between the brows, in a patch of shade."""
    middle, apart = mesh[_BROWS[:, 0]].mean(axis=0), random.uniform(2, 4)
    shade = random.uniform(0.04, 0.16) * _blob(middle + np.array([0, 5]), (9, 4))
    for side in (-1, 1):
        centre = middle + np.array([side * apart, random.uniform(-3, 1)])
        width, length, depth = random.uniform((0.8, 4, 0.12), (1.4, 7, 0.4))
        shade += depth * (_blob(centre, (width, length)) - 0.3 * _blob(centre, (2.5 * width, length)))
    return 1 - shade * (0.8, 1, 1.05)  # a shadow in skin is reddish


def with_movement(image: np.ndarray, mesh: np.ndarray, name: str, random: Random, strength: float = 1) -> np.ndarray:
    sources = (_GRID - strength * WARPS[name](mesh, random)).astype(np.float32)
    image = cv2.remap(image, sources[..., 0], sources[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    if name == "Frowning":
        return (image * _furrows(mesh, random) ** strength).clip(0, 255).astype(np.uint8)
    return image
