"""The conditions that a photo is read under: a mask that the model is told of, or a change that it must notice."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageOps

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.sweep import sliding_box
from splitface_gui.drawing.colours import blended
from splitface_gui.drawing.covers import COVERS, cover
from splitface_gui.errors import SplitFaceError
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.face.segments import DESCRIPTIONS
from splitface_gui.sources.files import media_in
from splitface_gui.sources.photo import PHOTO_SUFFIXES, opened, read_mask
from splitface_gui.training.augmentation.webcam import DIM_WEBCAM

WHOLE = "whole"
CURVE_FRACTIONS = (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1)  # of the head that is hidden
CURVE_PHOTOS = 300
_MAX_SIGMA = 20  # half the distance between the eyes
_OBJECT_SIDE = 80  # the longer side of a pasted object, in aligned pixels: twice the distance between the eyes
_OBJECT_CENTRES = ((65, 105), (113, 170))  # the corners of a box from the eyes to the chin, in the aligned frame


class Condition(NamedTuple):
    name: str
    description: str
    # The pixels to hide, in the aligned frame.
    mask: Callable[[DetectedFace], np.ndarray] | None = None
    # A changed photo, given the photo and its face. The face is then searched for again, and no mask is given.
    alter: Callable[[np.ndarray, DetectedFace, np.random.Generator], np.ndarray] | None = None
    limit: int | None = None  # read at most this many photos under it


def _stretched(hidden: np.ndarray, face: DetectedFace) -> np.ndarray:
    """A mask stretched over the photo, as `predict --mask` does, and brought into the aligned frame."""
    return PictureMask(hidden, face.frame_size).render(face.aligned.matrix, ALIGNED_SIZE)


def _partial_face(name: str) -> Condition:
    hidden = box_mask(tuple(affine.bounds(PARTIAL_FACES[name]).astype(int).clip(0)))
    # CelebA's photos are aligned already, so there the half-plane is fixed in the photo and not on our landmarks.
    return Condition(
        name,
        f"only the {DESCRIPTIONS[name]} in view",
        lambda face: _stretched(hidden, face) if face.frame_size == ALIGNED_SIZE else hidden,
    )


def _cover(name: str) -> Condition:
    hidden = cv2.fillPoly(np.zeros(ALIGNED_SIZE[::-1], np.uint8), [cover(name).outline.astype(np.int32)], (1,)) > 0
    return Condition(name, "the window's cover, in grey", lambda _: hidden)


_BUILT_IN = [
    Condition(WHOLE, "the photo as it is"),
    *map(_partial_face, PARTIAL_FACES),
    Condition("webcam", "dim, blurred and noisy", alter=lambda image, _, random: DIM_WEBCAM(image, random)),
    *map(_cover, COVERS),
]
_GROUPS = {"paper": list(PARTIAL_FACES), "covers": list(COVERS)}


def named(names: Sequence[str]) -> list[Condition]:
    """The built-in conditions or groups with these names. The whole photo always comes first."""
    known = {condition.name: condition for condition in _BUILT_IN}
    expanded = dict.fromkeys(each for name in (WHOLE, *names) for each in _GROUPS.get(name, [name]))
    if unknown := [name for name in expanded if name not in known]:
        raise SplitFaceError(f"no condition named {unknown[0]!r}; choose from {', '.join([*_GROUPS, *known])}")
    return [known[name] for name in expanded]


DEFAULT_CONDITIONS = named(["paper", "webcam"])


def mask_file(path: Path) -> Condition:
    hidden = read_mask(path)
    return Condition(f"mask {path}", "your mask, stretched over the photo", lambda face: _stretched(hidden, face))


def blur(sigma: float) -> Condition:
    """A Gaussian blur. `sigma` is in aligned pixels, so that it does the same to a face of any size."""
    if sigma > _MAX_SIGMA:
        raise SplitFaceError(f"a blur of {sigma:g} leaves no face to read; the most is {_MAX_SIGMA}")

    def alter(image: np.ndarray, face: DetectedFace, _: np.random.Generator) -> np.ndarray:
        return cv2.GaussianBlur(image, (0, 0), sigma / affine.scale_of(face.aligned.matrix))

    return Condition(f"blur {sigma:g}", "Gaussian, in aligned pixels", alter=alter)


def _read_object(path: Path) -> np.ndarray:
    """An RGBA picture, cut to its opaque part and no larger than is needed."""
    with opened(path) as picture:
        rgba = ImageOps.exif_transpose(picture).convert("RGBA")
    if not (box := rgba.getbbox()):
        raise SplitFaceError(f"{path}: the picture is wholly transparent")
    rgba = rgba.crop(box)
    rgba.thumbnail((4 * _OBJECT_SIDE,) * 2)
    return np.asarray(rgba)


def pasted_objects(path: Path) -> Condition:
    """A picture, or a random one from a folder, pasted at a random place on each face."""
    files = [file for file in media_in(path) if file.suffix.lower() in PHOTO_SUFFIXES] if path.is_dir() else [path]
    if not (objects := list(map(_read_object, files))):
        raise SplitFaceError(f"{path}: the folder has no pictures")

    def alter(image: np.ndarray, face: DetectedFace, random: np.random.Generator) -> np.ndarray:
        picture = objects[random.integers(len(objects))]
        size = affine.size_of(picture)
        placing = affine.similarity(
            _OBJECT_SIDE / max(size), complex(*size) / 2, complex(*random.uniform(*_OBJECT_CENTRES))
        )
        to_photo = affine.compose(affine.invert(face.aligned.matrix), placing)
        return blended(image, affine.warp(picture, to_photo, affine.size_of(image), cv2.BORDER_CONSTANT))

    return Condition(f"paste {path}", "pasted on the face, with no mask given", alter=alter)


def curve_steps(side: str = "bottom") -> list[Condition]:
    """The steps of a degradation curve, in which a cover slides over the head from one side."""

    def step(fraction: float) -> Condition:
        box = sliding_box(side, fraction)
        hidden = box_mask(box)
        # The first and last steps are the same from every side. With one name, each is read only once.
        return Condition(f"box {box}", "", lambda _: hidden, limit=CURVE_PHOTOS)

    return list(map(step, CURVE_FRACTIONS))
