"""Detail maps: heatmaps that are finer than a CAM, from the gradient at an earlier layer.

Arrays of two maps hold the evidence for the attribute first, and the evidence against it second.
"""

import cv2
import numpy as np

from splitface_gui.analysis.cam import activation_map, cam, predictor_box, upsampling_matrix
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, PREDICTORS

_BLUR_SIGMA = 3  # pixels
_TOP_SEGMENTS = 5
_MIN_SUPPORT = 0.1
_SUPPORT_POWER = 0.75  # under 1, or the one spot on which all the factors agree would outshine the rest
_BORDER_WEIGHT = 0.5  # of a segment's outermost cells, which also respond to the crop's edge. Tuned on validation faces
_SIGNS = np.array([1, -1], np.float32)[:, None, None]


def _layercam(evidence: Evidence, attribute: int, row: int) -> np.ndarray:
    """LayerCAM (Jiang and others, 2021) on a predictor's grid: Σ over channels of relu(±gradient × activation)."""
    from splitface_gui.model.cpu_runtime import CpuRuntime  # onnxruntime is slow to load, and the window must not wait

    activations = evidence.prediction.activations[row]
    products = CpuRuntime.of(evidence.model).gradient_times_activation(row, activations, attribute)
    cells = products[..., 0].size  # scaled like a CAM, whose mean over the cells is the logit
    grids = (np.abs(products).sum(axis=2) + _SIGNS * products.sum(axis=2)) * (cells / 2)
    if row != FULL:
        grids[:, [0, -1]] *= _BORDER_WEIGHT
        grids[:, 1:-1, [0, -1]] *= _BORDER_WEIGHT
    return grids


def _in_aligned_frame(evidence: Evidence, row: int, grids: np.ndarray, offset: float) -> np.ndarray:
    """Upsample grids into the predictor's box, with zeros around it."""
    left, top, right, bottom = predictor_box(evidence, row).tolist()
    maps = np.zeros((len(grids), *ALIGNED_SIZE[::-1]), np.float32)
    down = upsampling_matrix(grids.shape[1], bottom - top, offset)
    maps[:, top:bottom, left:right] = down @ grids @ upsampling_matrix(grids.shape[2], right - left, offset).T
    return maps


def _blurred(maps: np.ndarray) -> np.ndarray:
    return np.array([cv2.GaussianBlur(each, (0, 0), _BLUR_SIGMA) for each in maps])


def _over_peaks(maps: np.ndarray) -> np.ndarray:
    """Each map's positive part, from 0 to 1."""
    return maps.clip(0) / maps.max(axis=(1, 2), keepdims=True).clip(1e-9)


def _segment_support(evidence: Evidence, attribute: int) -> np.ndarray | float:
    """Two maps of weights from about 0.2 to 1.1, which are high where the top segments find the same evidence."""
    boxes = evidence.detected.boxes
    # Segments are ranked by their weight in the vote divided by their area, which favours the small, specific ones.
    densities = evidence.weights[FIRST_SEGMENT:, attribute] / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    segments = [int(segment) for segment in np.argsort(-densities)[:_TOP_SEGMENTS] if densities[segment]]
    if not segments:
        return 1.0
    total = np.zeros((2, *ALIGNED_SIZE[::-1]), np.float32)
    for segment in segments:
        layercam = _layercam(evidence, attribute, FIRST_SEGMENT + segment)
        excess = (layercam - layercam[::-1]).clip(0) * np.float32(densities[segment])
        total += _in_aligned_frame(evidence, FIRST_SEGMENT + segment, excess, evidence.architecture.detail_offset)
    return (_MIN_SUPPORT + _over_peaks(_blurred(total))) ** _SUPPORT_POWER


def detail_map(evidence: Evidence, attribute: int, source: str) -> np.ndarray | None:
    """The evidence for, minus the evidence against. With `pos` and `neg` the two LayerCAMs less their medians:

        for     = relu(pos) * sqrt(relu(pos - neg)) * relu(cam) ** 0.25
        against = relu(neg) * sqrt(relu(neg - pos)) * relu(-cam) ** 0.25

    Any textured place is high in both LayerCAMs, so the second factor keeps only the side that wins there. The third
    keeps only what the last layer used. The map of all voters is FULL's, times the segments' support and the CAM of
    all voters.
    """
    row = FULL if source == ALL_VOTERS else PREDICTORS.index(source)
    coarse = activation_map(evidence, attribute, row)
    if coarse is None:
        return None
    grids = _layercam(evidence, attribute, row)
    grids -= np.median(grids, axis=(1, 2), keepdims=True)
    layercam = _blurred(_in_aligned_frame(evidence, row, grids, evidence.architecture.detail_offset))
    own_cam = _SIGNS * _in_aligned_frame(evidence, row, coarse[None], evidence.architecture.map_offsets[row != FULL])
    heat = layercam.clip(0) * np.sqrt((layercam - layercam[::-1]).clip(0) * np.sqrt(own_cam.clip(0)))
    if source == ALL_VOTERS and (voters := cam(evidence, attribute, source)) is not None:
        heat *= _segment_support(evidence, attribute) * _over_peaks(_SIGNS * voters)
    return heat[0] - heat[1]
