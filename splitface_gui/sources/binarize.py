"""Finding the painted pixels of a mask, in the various ways that programs save one."""

import numpy as np
from PIL import Image

_BLACK = 32  # no channel of a black background is above this, even in a JPEG
_COLOURED = 48  # a pixel is coloured if its channels differ by more than this


def binarize(picture: Image.Image) -> np.ndarray:
    """Paint is white, or a colour on black. In a picture with no white, it may be anything on transparent."""
    if picture.mode.startswith(("I", "F")):
        return _binarize_numbers(np.nan_to_num(np.asarray(picture)))
    layer = picture.convert("RGBA")
    on_black = np.asarray(Image.alpha_composite(Image.new("RGBA", layer.size, "black"), layer))
    red, green, blue = np.moveaxis(on_black[..., :3], 2, 0)
    white = red.astype(np.uint16) + green + blue > 3 * 127
    alpha = np.asarray(layer.getchannel("A"))
    if not white.any() and alpha.min() <= alpha.max() / 2:
        return alpha > alpha.max() / 2
    strongest = np.maximum(np.maximum(red, green), blue)
    if strongest.max() == 1:
        return strongest == 1
    coloured = strongest - np.minimum(np.minimum(red, green), blue) > _COLOURED
    if strongest.min() > _BLACK or not coloured.any():  # with no black, a colour is the background
        return white
    return white | (coloured & (strongest > strongest[coloured].max() / 2))


def _binarize_numbers(values: np.ndarray) -> np.ndarray:
    """Threshold at half the range. Scripts save 0 and 1, or 0 and 255, in whatever type their array had."""
    peak = values.max()
    return values > (0.5 if peak <= 1 else 127 if peak <= 255 else 32767)
