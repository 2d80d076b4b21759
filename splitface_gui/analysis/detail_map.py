"""Detail maps: where an answer rests on the picture, from the gradient at a fine layer of each network."""

import cv2
import numpy as np

from splitface_gui.analysis.cam import activation_map, predictor_box, stretching
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, PREDICTORS

_BLUR = 2  # pixels
_LEADERS = 5  # the segments with the most say, whose own evidence picks among FULL's
_UNSUPPORTED = 0.1  # the weight of a place that none of them points at; one that they all do has 1 more
_SIDES = np.array([1, -1], np.float32)[:, None, None]  # for, then against


def _pushes(evidence: Evidence, attribute: int, row: int) -> np.ndarray:
    """LayerCAM (Jiang and others, 2021) on a predictor's own grid: the channels that push for, and those against."""
    # Their library is slow to load, and the window must not wait.
    from splitface_gui.analysis.taught_votes import activations_of
    from splitface_gui.model.cpu_runtime import CpuRuntime

    activations = evidence.prediction.activations
    if activations is None:  # read on a GPU, which copies back only the scores
        activations = activations_of(evidence.model, evidence.image, evidence.detected.boxes, [row])
    products = CpuRuntime.of(evidence.model).products(row, activations[row], attribute)
    cells = products[..., 0].size  # as in a CAM, the mean counts and not the sum
    return (np.abs(products).sum(axis=2) + _SIDES * products.sum(axis=2)) * (cells / 2)


def _placed(evidence: Evidence, row: int, grids: np.ndarray, offset: float) -> np.ndarray:
    """Grids of a predictor's box, laid in the aligned frame."""
    left, top, right, bottom = predictor_box(evidence, row).tolist()
    placed = np.zeros((len(grids), *ALIGNED_SIZE[::-1]), np.float32)
    down = stretching(grids.shape[1], bottom - top, offset)
    placed[:, top:bottom, left:right] = down @ grids @ stretching(grids.shape[2], right - left, offset).T
    return placed


def _blurred(maps: np.ndarray) -> np.ndarray:
    return np.array([cv2.GaussianBlur(each, (0, 0), _BLUR) for each in maps])


def _above_usual(grids: np.ndarray) -> np.ndarray:
    return grids - np.median(grids, axis=(1, 2), keepdims=True)


def _support(evidence: Evidence, attribute: int) -> np.ndarray | float:
    """For each side, a weight for each pixel: how much the leading segments look there."""
    boxes = evidence.detected.boxes
    # A segment's say is spread over its box, so a small one counts for more in each pixel.
    densities = evidence.weights[FIRST_SEGMENT:, attribute] / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    leaders = {
        FIRST_SEGMENT + int(place): densities[place] for place in np.argsort(-densities)[:_LEADERS] if densities[place]
    }
    if not leaders:
        return 1.0
    total = np.zeros((2, *ALIGNED_SIZE[::-1]), np.float32)
    for row, density in leaders.items():
        pushes = _pushes(evidence, attribute, row)
        winning = (pushes - pushes[::-1]).clip(0) * np.float32(density)
        total += _placed(evidence, row, winning, evidence.architecture.detail_offset)
    total = _blurred(total).clip(0)
    return _UNSUPPORTED + total / total.max(axis=(1, 2), keepdims=True).clip(1e-9)


def detail_map(evidence: Evidence, attribute: int, source: str) -> np.ndarray | None:
    """LayerCAM for each side, kept where two more signs of evidence agree with it.

    Any busy place pushes for and against at once. The difference says which side wins there, and the coarse CAM says
    whether the last layer took it up. All voters' map is FULL's, weighted towards where the leading segments look.
    """
    row = FULL if source == ALL_VOTERS else PREDICTORS.index(source)
    coarse = activation_map(evidence, attribute, row)
    if coarse is None:
        return None
    grids = _above_usual(_pushes(evidence, attribute, row))
    pushes = _blurred(_placed(evidence, row, grids, evidence.architecture.detail_offset))
    taken_up = _SIDES * _placed(evidence, row, coarse[None], evidence.architecture.map_offsets[row != FULL])
    sides = pushes.clip(0) * np.sqrt((pushes - pushes[::-1]).clip(0) * np.sqrt(taken_up.clip(0)))
    if source == ALL_VOTERS:
        sides *= _support(evidence, attribute)
    return sides[0] - sides[1]
