"""Photos as people have them, decoded to upright 8-bit RGB."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from splitface_gui.errors import SplitFaceError

MAX_PIXELS = 150_000_000
_TOO_LARGE = f"the picture is over the limit of {MAX_PIXELS // 10**6} megapixels"
PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".mpo", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif"}
    | {".heic", ".heif", ".avif", ".pgm", ".ppm"}
)

pillow_heif.register_heif_opener()


class NotAPhotoError(SplitFaceError):
    """The content is in no picture format, though it may be a video."""


def check_pixels(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SplitFaceError(f"{path}: {_TOO_LARGE}")


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The picture with only its header read. Any failure inside the block names the file."""
    try:
        if path.stat().st_size == 0:
            raise SplitFaceError(f"{path}: the file is empty")
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            check_pixels(path, *picture.size)
            yield picture
    except Image.DecompressionBombError:
        raise SplitFaceError(f"{path}: {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise NotAPhotoError(f"{path}: not a picture in any known format") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({' '.join(str(error).split())})"
        raise SplitFaceError(f"{path}: {cause}") from error


def _rgb(path: Path, background: str) -> np.ndarray:
    with opened(path) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        flat: Image.Image = picture
        if flat.mode.startswith("I"):  # Pillow would clip 16-bit grey where it should scale
            flat = Image.fromarray((np.asarray(flat).clip(0, 65535) >> 8).astype(np.uint8))
        if flat.has_transparency_data:
            flat = Image.alpha_composite(Image.new("RGBA", flat.size, background), flat.convert("RGBA"))
        return np.asarray(flat if flat.mode == "RGB" else flat.convert("RGB"))


def read_photo(path: str | os.PathLike[str]) -> np.ndarray:
    """The upright picture as a (height, width, 3) array of 8-bit RGB, on white where it is transparent."""
    return _rgb(Path(path), "white")


def read_mask(path: str | os.PathLike[str]) -> np.ndarray:
    """A (height, width) array that is true where the picture is white, which is where a mask hides."""
    return _rgb(Path(path), "black").mean(axis=2, dtype=np.float32) > 127
