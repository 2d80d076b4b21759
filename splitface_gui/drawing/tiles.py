"""The split face: each predictor's own pixels under its own class activation map."""

import cv2
import numpy as np

from splitface_gui.analysis.cam import upsampling_matrix
from splitface_gui.analysis.heatmap import map_scale
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import PAINT, RAMP
from splitface_gui.face import affine

# The tiles lie as the parts do on a face: the top ones above, the left ones on the left, and the whole in the middle.
GRID = (
    ("UL12", "UL34", "U12", "UR34", "UR12"),
    ("L12", "L34", "FULL", "R34", "R12"),
    ("EP", "NS", "U34", "B34", "B12"),
)
TILES = tuple(name for row in GRID for name in row)


def _palette() -> np.ndarray:
    """Packed 0xAARRGGBB colours for each step of heat (rows) and each grey (columns). A last column is paint."""
    alpha = 0.85 * RAMP[:, None, 3:] / 255
    rgb = alpha * RAMP[:, None, :3] + (1 - alpha) * np.arange(257)[:, None]
    rgb[:, -1] = PAINT
    return (rgb.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | np.uint32(0xFF << 24)).ravel()


_PALETTE = _palette()


class Tiles:
    """The pictures for one attribute of one face."""

    def __init__(self, view: AttributeView) -> None:
        self._view = view
        self._grey = cv2.cvtColor(view.evidence.image, cv2.COLOR_RGB2GRAY)
        # What lies beyond the frame stays grey, or it would look like paint that nobody put there.
        self._hidden = (view.evidence.hidden_from(view.index) & ~view.evidence.detected.aligned.outside).view(np.uint8)
        self._cams = {name: grid for name in TILES if (grid := view.cam(name)) is not None}
        # One scale serves all the maps, so that a weak voter looks weak.
        peak = max((float(np.abs(grid).max()) for grid in self._cams.values()), default=0)
        self._scale = max(peak, map_scale(view.evidence, view.index, "cam"))

    def picture(self, predictor: str, size: affine.Size, heat: np.ndarray | None = None) -> np.ndarray:
        """A predictor's crop as packed colours. A `heat` of the aligned frame takes the place of its CAM."""
        left, top, right, bottom = self._view.voters[predictor].box
        box = np.s_[top:bottom, left:right]
        greys = cv2.resize(self._grey[box], size).astype(np.int32)
        if self._hidden[box].any():
            greys[cv2.resize(self._hidden[box] * np.uint8(255), size) > 127] = 256
        if heat is not None:
            heat = cv2.resize(heat[box], size)
        elif (grid := self._cams.get(predictor)) is not None:
            offset = self._view.evidence.architecture.map_offsets[predictor != "FULL"]
            down, across = (
                upsampling_matrix(cells, length, offset) for cells, length in zip(grid.shape, size[::-1], strict=True)
            )
            heat = down @ (grid / self._scale) @ across.T
        steps = 127 if heat is None else (heat.clip(-1, 1) * 127 + 127.5).astype(np.int32)
        return _PALETTE.take(257 * steps + greys)
