"""A frame with one attribute's heatmap on each face, and a caption."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import RAMP, SENSED, blended, coloured, greyed
from splitface_gui.face import affine
from splitface_gui.face.alignment import FILL

_SHORTEST, _LONGEST = 480, 1600  # the picture's longer side, in pixels
GROUND = (24, 27, 33)
INK = (231, 234, 240)


def overlay(face: Evidence, heat: np.ndarray | None) -> np.ndarray:
    """RGBA in the aligned frame: the heat, with paint in grey and what was sensed hatched."""
    rgba = coloured(np.zeros(face.hidden.shape) if heat is None else heat)
    rgba[..., 3] = rgba[..., 3] * 0.75
    rgba[face.masked] = FILL, FILL, FILL, 255
    rgba[face.hidden & ~face.masked & (np.indices(face.hidden.shape).sum(axis=0) % 6 == 0)] = *SENSED, 255
    return rgba


def _caption(text: str, width: int) -> np.ndarray:
    size = max(12, width // 28)
    strip = Image.new("RGB", (width, round(3.4 * size)), GROUND)
    draw = ImageDraw.Draw(strip)
    draw.text((0.6 * size, 0.35 * size), text, INK, ImageFont.load_default(size))
    small = ImageFont.load_default(0.85 * size)
    left = 0.6 * size
    for words, ink in (("Orange: evidence for.  ", RAMP[185]), ("Blue: against.", RAMP[25])):
        draw.text((left, 1.85 * size), words, tuple(ink[:3].tolist()), small)
        left += draw.textlength(words, small)
    return np.asarray(strip)


def heat_picture(image: np.ndarray, views: Sequence[AttributeView]) -> np.ndarray:
    """RGB. `views` are of the same attribute, one for each face in the frame."""
    longer = max(image.shape[:2])
    factor = min(max(longer, _SHORTEST), _LONGEST) / longer
    width, height = (max(1, round(factor * side)) for side in affine.size_of(image))
    resizing = affine.scaling(factor, factor)
    picture = greyed(affine.warp(image, resizing, (width, height)))
    for view in views:
        matrix = affine.compose(resizing, affine.invert(view.evidence.detected.aligned.matrix))
        rgba = overlay(view.evidence, view.heatmap(kind="detail"))
        picture = blended(picture, affine.resample(rgba, matrix, (width, height)))
    text = f"{views[0].label}: {'; '.join(view.verdict for view in views)}" if views else "No face"
    return np.vstack([picture, _caption(text, width)])
