"""A frame with one attribute's heatmap on each face, and a caption."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import THEMES
from splitface_gui.drawing.overlay import with_overlays

_SHORTEST, _LONGEST = 480, 1600  # limits of the picture's longer side, in pixels
_INKS = THEMES["dark"]


def _caption(text: str, width: int) -> np.ndarray:
    size = max(12, width // 28)
    strip = Image.new("RGB", (width, round(3.4 * size)), _INKS["window"])
    draw = ImageDraw.Draw(strip)
    left = 0.6 * size
    draw.text((left, 0.35 * size), text, _INKS["text"], font_size=size)
    for words, ink in (("Orange: evidence for.  ", "yes"), ("Blue: against.", "no")):
        draw.text((left, 1.85 * size), words, _INKS[ink], font_size=0.85 * size)
        left += draw.textlength(words, font_size=0.85 * size)
    return np.asarray(strip)


def heat_picture(image: np.ndarray, views: Sequence[AttributeView]) -> np.ndarray:
    """RGB. `views` are of the same attribute, one for each face in the frame."""
    longer = max(image.shape[:2])
    factor = min(max(longer, _SHORTEST), _LONGEST) / longer
    picture = with_overlays(image, factor, [(view.evidence, view.heatmap()) for view in views], grey=True)
    text = f"{views[0].label}: {'; '.join(view.verdict for view in views)}" if views else "No face"
    return np.vstack([picture, _caption(text, picture.shape[1])])
