import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from PIL import Image

from splitface_gui import read_mask
from splitface_gui.sources.binarize import binarize

STROKE = np.zeros((32, 48), bool)
STROKE[16:, 16:32] = True


def drawn(paint, background, kind=np.uint8):
    stroke = STROKE[..., None] if np.ndim(paint) else STROKE
    return Image.fromarray(np.where(stroke, paint, background).astype(kind))


SAVED = {
    "white on black.png": drawn(255, 0),
    "one bit.png": Image.fromarray(STROKE),
    "white on transparent.png": drawn((255, 255, 255, 255), (255, 255, 255, 0)),
    "black on transparent.png": drawn((0, 0, 0, 255), (0, 0, 0, 0)),
    "black on transparent.gif": drawn((0, 0, 0, 255), (255, 255, 255, 0)),
    "grey and alpha.png": drawn((0, 255), (255, 0)),
    "red on transparent.png": drawn((255, 0, 0, 255), (0, 0, 0, 0)),
    "a faint highlighter.png": drawn((255, 0, 0, 90), (0, 0, 0, 0)),
    "red on black.png": drawn((255, 0, 0), (0, 0, 0)),
    "red on black.jpg": drawn((237, 28, 36), (0, 0, 0)),
    "blue on opaque black.png": drawn((0, 0, 255, 255), (0, 0, 0, 255)),
    "dark red in a palette.png": drawn((128, 0, 0), (0, 0, 0)).quantize(2),
    "white on red.png": drawn((255, 255, 255), (255, 0, 0)),
    "matplotlib's colours.png": drawn((253, 231, 36, 255), (68, 1, 84, 255)),
    "ones.png": drawn(1, 0),
    "ones in RGB.png": drawn((1, 1, 1), (0, 0, 0)),
    "ones in 16 bits.png": drawn(1, 0, np.uint16),
    "255 in 32 bits.tiff": drawn(255, 0, np.int32),
    "16 bits.png": drawn(65535, 20000, np.uint16),
    "floats.tiff": drawn(1, 0, np.float32),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_mask_hides_its_stroke_however_it_was_saved(tmp_path, caplog, name):
    SAVED[name].save(tmp_path / name)
    assert np.array_equal(read_mask(tmp_path / name), STROKE) and not caplog.records


@given(arrays(np.uint8, (3, 4)))
def test_grey_on_black_hides_above_half(grey):
    grey[0, 0] = max(grey[0, 0], 2)
    assert np.array_equal(binarize(Image.fromarray(grey)), grey > 127)


def test_beside_white_neither_black_nor_transparent_hides():
    pixels = np.array([[[255, 255, 255, 255], [255, 255, 255, 0], [0, 0, 0, 255], [255, 0, 0, 255]]], np.uint8)
    assert binarize(Image.fromarray(pixels)).tolist() == [[True, False, False, True]]


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "I;16"])
def test_a_mask_that_hides_nothing_gets_a_warning(tmp_path, caplog, mode):
    Image.new(mode, (4, 4)).save(tmp_path / "m.png")
    assert not read_mask(tmp_path / "m.png").any()
    assert "m.png: the mask hides nothing" in caplog.text
