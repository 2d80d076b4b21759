import struct
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from splitface_gui import SplitFaceError, read_photo
from splitface_gui.sources.photo import opened
from splitface_gui.sources.samples import STILL_SAMPLE

UNDO = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}  # the Transpose that stores a picture for each EXIF orientation


@pytest.fixture
def small(portrait):
    return np.ascontiguousarray(portrait[40:240:2, 140:300:2])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", [".png", ".tiff", ".webp"])
def test_every_orientation_comes_out_upright(tmp_path, small, orientation, suffix):
    picture, exif = Image.fromarray(small), Image.Exif()
    exif[0x0112] = orientation
    stored = picture.transpose(UNDO[orientation]) if orientation in UNDO else picture
    stored.save(tmp_path / f"a{suffix}", exif=exif, lossless=True)
    assert np.array_equal(read_photo(tmp_path / f"a{suffix}"), small)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "P"),
        ("PNG", "RGBA"),
        ("WEBP", "RGB"),
        ("TIFF", "CMYK"),
        ("BMP", "RGB"),
        ("GIF", "P"),
        ("HEIF", "RGB"),
        ("AVIF", "RGB"),
    ],
)
def test_the_content_decides_the_format_whatever_the_name(tmp_path, small, kind, mode):
    path = tmp_path / "фото 1, 写真.PNG"
    Image.fromarray(small).convert(mode, palette=Image.Palette.ADAPTIVE).save(path, kind, quality=95)
    assert np.abs(read_photo(path) - small.astype(int)).mean() < 4


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, small, suffix):
    Image.fromarray(small[..., 1].astype(np.uint16) * 257).save(tmp_path / f"a{suffix}")
    assert np.array_equal(read_photo(tmp_path / f"a{suffix}")[..., 0], small[..., 1])


def test_reading_leaves_the_warning_filters_of_other_threads_alone():
    filters = warnings.filters
    with opened(STILL_SAMPLE):
        assert warnings.filters is filters


def test_running_out_of_memory_names_the_photo_and_the_cause(monkeypatch):
    monkeypatch.setattr(ImageOps, "exif_transpose", lambda *_, **__: bytearray(2**60))
    with pytest.raises(SplitFaceError, match=r"hopper\.jpg: there is not enough memory"):
        read_photo(STILL_SAMPLE)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [12_500, 40_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    (tmp_path / "a.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)) + chunk(b"IDAT")
    )
    with pytest.raises(SplitFaceError, match=r"a\.png.*150 megapixels"):
        read_photo(tmp_path / "a.png")
