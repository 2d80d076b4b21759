"""Occlusion sensitivity (Zeiler and Fergus, 2014): the heatmap of a model whose layers cannot be looked into."""

import functools

import numpy as np

from splitface_gui.analysis.cam import upsampling_matrix
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.face.alignment import ALIGNED_SIZE, filled
from splitface_gui.zoo.models import ModelFolder

_ROWS, _COLUMNS = 10, 8  # cells of about 22 pixels. A patch is 2×2 cells, so a map costs 63 passes
_BATCH = 8
_WIDTH, _HEIGHT = ALIGNED_SIZE


@functools.lru_cache(maxsize=8)
def _logit_drops(model: ModelFolder, pixels: bytes) -> np.ndarray:
    """(rows, columns, attributes): how far each logit drops, on average, under the patches that cover a cell."""
    from splitface_gui.model.imported import ImportedRuntime  # onnxruntime is slow to load

    face = np.frombuffer(pixels, np.uint8).reshape(_HEIGHT, _WIDTH, 3)
    patches = np.zeros(((_ROWS - 1) * (_COLUMNS - 1), _ROWS, _COLUMNS), bool)
    for patch, (row, column) in zip(patches, np.ndindex(_ROWS - 1, _COLUMNS - 1), strict=True):
        patch[row : row + 2, column : column + 2] = True
    cell_of_pixel = np.ix_(np.arange(_HEIGHT) * _ROWS // _HEIGHT, np.arange(_WIDTH) * _COLUMNS // _WIDTH)
    faces = np.stack([face, *(filled(face, patch[cell_of_pixel]) for patch in patches)])
    runtime = ImportedRuntime.of(model)
    logits = np.concatenate([runtime.logits(faces[start : start + _BATCH]) for start in range(0, len(faces), _BATCH)])
    return np.tensordot(patches / patches.sum(axis=0), logits[0] - logits[1:], (0, 0)).astype(np.float32)


def occlusion_map(evidence: Evidence, attribute: int, source: str) -> np.ndarray | None:
    """A map of the aligned face in logits. It is positive where a grey patch lowers the attribute's score."""
    if source not in (ALL_VOTERS, "FULL"):
        return None
    grid = _logit_drops(evidence.model, evidence.image.tobytes())[..., attribute]
    return upsampling_matrix(_ROWS, _HEIGHT, 0) @ grid @ upsampling_matrix(_COLUMNS, _WIDTH, 0).T
