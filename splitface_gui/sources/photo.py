"""Photos as people have them, decoded to upright 8-bit RGB."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from splitface_gui.errors import OUT_OF_MEMORY, SplitFaceError, is_out_of_memory
from splitface_gui.sources.binarize import binarize
from splitface_gui.sources.live import shown_name

MAX_PIXELS = 150_000_000
_TOO_LARGE = f"the picture is over the limit of {MAX_PIXELS // 10**6} megapixels"
PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".mpo", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif"}
    | {".heic", ".heif", ".avif", ".pgm", ".ppm"}
)

log = logging.getLogger(__name__)
pillow_heif.register_heif_opener()
# Pillow warns of odd metadata, and of sizes under our limit. `catch_warnings` would not be safe on threads.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class NotAPhotoError(SplitFaceError):
    """The content is in no picture format, though it may be a video."""


def check_pixels(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SplitFaceError(f"{path}: {_TOO_LARGE}")


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """Open a picture, reading only its header. Any failure inside the block becomes an error that names the file."""
    try:
        if path.stat().st_size == 0:
            raise SplitFaceError(f"{path}: the file is empty")
        with Image.open(path) as picture:
            check_pixels(path, *picture.size)
            yield picture
    except Image.DecompressionBombError:
        raise SplitFaceError(f"{path}: {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise NotAPhotoError(f"{path}: not a picture in any known format") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, MemoryError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({' '.join(str(error).split())})"
        raise SplitFaceError(
            f"{shown_name(str(path))}: {OUT_OF_MEMORY if is_out_of_memory(error) else cause}"
        ) from error


def upright_rgb(picture: Image.Image) -> np.ndarray:
    """Decode an open picture as `read_photo` does. The picture is rotated in place."""
    ImageOps.exif_transpose(picture, in_place=True)
    flat: Image.Image = picture
    if flat.mode.startswith("I"):  # Pillow would clip 16-bit grey where it should scale
        flat = Image.fromarray((np.asarray(flat).clip(0, 65535) >> 8).astype(np.uint8))
    if flat.has_transparency_data:
        flat = Image.alpha_composite(Image.new("RGBA", flat.size, "white"), flat.convert("RGBA"))
    return np.asarray(flat if flat.mode == "RGB" else flat.convert("RGB"))


def read_photo(path: str | os.PathLike[str]) -> np.ndarray:
    """Return the upright picture as (height, width, 3) 8-bit RGB, laid on white where it is transparent."""
    with opened(Path(path)) as picture:
        return upright_rgb(picture)


def read_mask(path: str | os.PathLike[str]) -> np.ndarray:
    """Return a (height, width) bool array that is true where the mask hides, which is where it is painted."""
    with opened(Path(path)) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        mask = binarize(picture)
    if not mask.any():
        log.warning("%s: the mask hides nothing. Paint what it should hide in white, on black.", path)
    return mask
