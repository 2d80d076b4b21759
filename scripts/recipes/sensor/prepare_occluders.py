"""Make the folder of real occluders that trains the sensor, from the public sources that docs/sensing.md lists."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from splitface_gui import read_photo
from splitface_gui.datasets.splits import tenth
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, align
from splitface_gui.face.finder import FaceFinder
from splitface_gui.training.augmentation.cut_outs import PALM, PALM_RADIUS
from splitface_gui.training.sensor_sources import MARKED_FACE, PARSED_FILE

UNSEEN_HANDS = "unseen hands"  # of people and a source that training never draws on
_HAND_SIZE = (220, 400)
_UNSEEN_SIGNER = "hand4"
_HANDS_AMONG_OBJECTS = ("5a1d3d9de92d76", "5a1d3da5e8b389", "5a1d3ed25e6028", "kisspng-dry-erase", "kisspng-finger")
# CelebAMask-HQ's classes.
_BACKGROUND = 0
_HAIR = 13
_CLOTHES = 18
_PARSED_PHOTOS = 2000

CutOut = tuple[str, str, np.ndarray]  # kind, name and RGBA picture


def _bled(colours: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """RGBA, with its colours continued beyond its rim, so that softening the rim lets no backdrop in."""
    core = cv2.erode(shape.view(np.uint8), np.ones((3, 3), np.uint8)).astype(np.float32)
    around = cv2.blur(colours * core[..., None], (15, 15)) / (cv2.blur(core, (15, 15))[..., None] + 1e-4)
    return np.dstack([np.where(core[..., None], colours, around), shape * 255]).clip(0, 255).astype(np.uint8)


def _largest(shape: np.ndarray) -> np.ndarray:
    opened = cv2.morphologyEx(shape.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, patches, stats, _ = cv2.connectedComponentsWithStats(opened)
    return patches == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()


def _hand(colours: np.ndarray, shape: np.ndarray, has_wrist: bool = True) -> np.ndarray:
    """At the standard size and place. A wrist that ends in mid-air is drawn out into a forearm."""
    shape = _largest(shape)
    _, radius, _, palm = cv2.minMaxLoc(cv2.distanceTransform(np.pad(shape, 1).view(np.uint8), cv2.DIST_L2, 5))
    matrix = affine.similarity(PALM_RADIUS / radius, complex(*palm), PALM)
    colours = affine.warp(np.ascontiguousarray(colours), matrix, _HAND_SIZE)
    shape = affine.resample(shape * np.uint8(255), matrix, _HAND_SIZE) > 127
    widths = shape.sum(axis=1)
    wrist = np.flatnonzero(widths > 1.15 * PALM_RADIUS)[-1] - 4
    if has_wrist:
        # The last rows, mirrored to and fro and ever more slowly, keep the skin's grain.
        beyond = np.arange(_HAND_SIZE[1] - wrist)
        rows = wrist - np.abs((np.sqrt(beyond * 12) + 8) % 16 - 8).astype(int)
        colours[wrist:] = cv2.blur(colours[rows], (3, 9))
        shape[wrist:] = shape[wrist - 8 : wrist + 1].all(axis=0)
    return _bled(colours, shape)


def _flat_hands(folder: Path) -> Iterator[CutOut]:
    """11K Hands lie fingers down on white."""
    with (folder / "HandInfo.csv").open(newline="", encoding="utf-8-sig") as file:
        owners = {row["imageName"]: row["id"] for row in csv.DictReader(file)}
    for name, path in sorted({path.name: path for path in folder.rglob("Hand_*.jpg")}.items()):
        colours = cv2.resize(read_photo(path), (400, 300), interpolation=cv2.INTER_AREA)[::-1, ::-1]
        red, green, blue = cv2.split(colours.astype(np.int16))
        shape = (red - np.minimum(green, blue) > 16) | (green < 140)
        yield UNSEEN_HANDS if tenth(owners[name]) == 0 else "hands", path.stem, _hand(colours, shape)


def _signing_hands(folder: Path) -> Iterator[CutOut]:
    """They stand fingers up on black. Photos come five to a pose, so every second one is enough."""
    for path in sorted(folder.glob("asl_dataset/*/*.jpeg"))[::2]:
        colours = read_photo(path)
        kind = UNSEEN_HANDS if path.name.startswith(_UNSEEN_SIGNER) else "hands"
        shape = cv2.morphologyEx((colours.max(axis=2) > 14).view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        # Harsh lamps left them nearly black on one side.
        softened = (255 * (colours / 255) ** 0.7).astype(np.uint8)
        yield kind, path.stem, _hand(softened, cv2.erode(shape, np.ones((5, 5), np.uint8)).view(bool))


def photographed_hands(sources: Path) -> Iterator[CutOut]:
    yield from _flat_hands(sources / "11k-hands-prediction-image-search")
    yield from _signing_hands(sources / "ASL-Finger-Spelling-Recognition")


def _transparent(kind: str, paths: list[Path]) -> Iterator[CutOut]:
    for path in sorted(paths):
        with Image.open(path) as opened:
            picture = opened.convert("RGBA")
        picture = picture.crop(picture.getbbox())
        if path.name.startswith(_HANDS_AMONG_OBJECTS):
            pixels = np.asarray(picture)
            yield UNSEEN_HANDS, path.stem, _hand(pixels[..., :3], pixels[..., 3] > 200, has_wrist=False)
        else:
            picture.thumbnail((160, 160))
            pixels = np.asarray(picture)
            yield kind, path.stem, _bled(pixels[..., :3], pixels[..., 3] > 200)


def _parsed_photos(folder: Path) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for number in range(_PARSED_PHOTOS):
        with Image.open(folder / "train_label_all" / f"{number}.png") as classes:
            yield str(number), read_photo(folder / "train_img_all" / f"{number}.jpg"), np.asarray(classes)


def _hair(name: str, photo: np.ndarray, classes: np.ndarray) -> Iterator[CutOut]:
    """The largest square that is all hair, if it is large and not too dark to show strands."""
    inward = cv2.distanceTransform(np.pad(classes == _HAIR, 1).view(np.uint8), cv2.DIST_C, 3)[1:-1, 1:-1]
    _, reach, _, (x, y) = cv2.minMaxLoc(inward)
    half = int(reach) - 1
    if half >= 45 and (square := photo[y - half : y + half, x - half : x + half]).mean() > 45:
        yield "hair", name, cv2.cvtColor(square, cv2.COLOR_RGB2RGBA)


def _marked(finder: FaceFinder, photo: np.ndarray, classes: np.ndarray) -> tuple[object, ...] | None:
    """The head is clear. What is no part of it, well inside the face's outline, covers it. The rest is unknown."""
    if not (faces := finder.find(photo)):
        return None
    face = align(photo, faces[0].points)
    head = ~np.isin(affine.resample(classes, face.matrix, ALIGNED_SIZE, cv2.INTER_NEAREST), (_BACKGROUND, _CLOTHES))
    outline = cv2.convexHull(affine.apply(face.matrix, faces[0].mesh[:, :2]).astype(np.int32))
    inside = cv2.erode(cv2.fillConvexPoly(np.zeros(head.shape, np.uint8), outline, (1,)), np.ones((13, 13), np.uint8))
    hidden = inside.view(bool) & ~head
    return face.image, face.points, face.outside, hidden * 255, ~(head | hidden), -1


def prepare(sources: Path, output: Path) -> None:
    def save(cut_outs: Iterator[CutOut]) -> None:
        for kind, name, picture in cut_outs:
            (output / kind).mkdir(exist_ok=True)
            Image.fromarray(picture).save(output / kind / f"{name}.png", compress_level=1)

    output.mkdir(parents=True)
    objects = sources / "MSML/datasets/augment/occluder"
    save(photographed_hands(sources))
    save(_transparent("masks", list(sources.glob("MaskTheFace/masks/templates/*.png"))))
    save(_transparent("cloths", list(objects.glob("scarf_crop/*.png"))))
    save(_transparent("things", list(objects.glob("object_test/*.png"))))
    finder = FaceFinder()
    marked = []
    for name, photo, classes in _parsed_photos(sources / "face_parsing/Data_preprocessing"):
        save(_hair(name, photo, classes))
        if record := _marked(finder, photo, classes):
            marked.append(np.array(record, MARKED_FACE))
    np.save(output / PARSED_FILE, np.stack(marked))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder that holds the five clones")
    parser.add_argument("output", type=Path, help="a new folder")
    arguments = parser.parse_args()
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists already")
    prepare(arguments.sources, arguments.output)
