"""Hard pictures made from ordinary photos, with the places of their faces known. measure_finding.py scores them."""

import cmath
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import skimage

from splitface_gui import read_photo
from splitface_gui.face import affine
from splitface_gui.face.alignment import alignment

Random = np.random.Generator
FRAME = (640, 480)
_NO_PERSON = (
    "brick.png cell.png chelsea.png clock_motion.png coffee.png coins.png color.png grass.png gravel.png horse.png "
    "hubble_deep_field.jpg ihc.png logo.png moon.png motorcycle_left.png page.png phantom.png retina.jpg rocket.jpg "
    "text.png"
)


class Case(NamedTuple):
    image: np.ndarray
    points: np.ndarray  # the face's 21, as found in the unchanged photo


def turned(case: Case, quarters: int) -> Case:
    image = case.image
    points = case.points
    for _ in range(quarters):
        points = np.column_stack([points[:, 1], image.shape[1] - points[:, 0]])
        image = np.rot90(image)
    return Case(np.ascontiguousarray(image), points)


def _shadow(image: np.ndarray) -> np.ndarray:
    across = np.linspace(-1, 1, image.shape[1])[:, None]
    return image * (0.65 + 0.35 * np.tanh(12 * across))


LIGHTS: dict[str, Callable[[np.ndarray, Random], np.ndarray]] = {
    "half in shadow": lambda image, _: _shadow(image),
    "blue": lambda image, _: image * (0.45, 0.65, 1.25),
    "red": lambda image, _: image * (1.1, 0.3, 0.2),
    "× 2": lambda image, _: image * 2.0,
    "× 0.12, noisy": lambda image, random: image * 0.12 + random.normal(0, 2, image.shape),
    "× 0.06, noisy": lambda image, random: image * 0.06 + random.normal(0, 1.5, image.shape),
    "× 0.3 + 120": lambda image, _: image * 0.3 + 120,
    "× 0.15 + 190": lambda image, _: image * 0.15 + 190,
}


def lit(case: Case, light: str, random: Random) -> Case:
    return Case(LIGHTS[light](case.image, random).round().clip(0, 255).astype(np.uint8), case.points)


def cut_out(path: Path) -> np.ndarray:
    """A hand on plain black or white, as RGBA with no margin."""
    image = read_photo(path)
    ground = 255 * (np.median(image[[0, -1]][:, [0, -1]]) > 128)
    shape = cv2.erode((np.abs(image.astype(int) - ground).max(axis=2) > 45).view(np.uint8), np.ones((3, 3)))
    left, top, width, height = cv2.boundingRect(shape)
    return np.dstack([image, 255 * shape])[top : top + height, left : left + width]


def behind_hand(case: Case, hand: np.ndarray, random: Random) -> Case:
    """A hand as long as the head is high, over the mouth at any angle and below the eyes. Half take the skin's tone."""
    factor = cmath.rect(random.uniform(100, 160) / max(hand.shape), random.uniform(0, 2 * np.pi))
    rows, columns = np.nonzero(hand[..., 3])
    centre = complex(columns.mean(), rows.mean())
    reach = -np.percentile((factor * (columns + 1j * rows - centre)).imag, 5)
    place = complex(random.normal(89, 7), max(155, random.uniform(112, 132) + reach))
    matrix = affine.compose(affine.invert(alignment(case.points)), affine.similarity(factor, centre, place))
    layer = affine.warp(hand, matrix, affine.size_of(case.image), cv2.BORDER_CONSTANT).astype(float)
    colour = layer[..., :3]
    if random.random() < 0.5:
        skin = affine.warp(case.image, alignment(case.points), (178, 218))[120:140, 62:116].mean(axis=(0, 1))
        colour *= skin / hand[rows, columns, :3].mean(axis=0)
    alpha = cv2.GaussianBlur(layer[..., 3], (3, 3), 0)[..., None] / 255
    return Case((case.image + alpha * (colour - case.image)).clip(0, 255).astype(np.uint8), case.points)


def framed(case: Case, box: tuple[float, float, float, float], size: affine.Size) -> Case:
    """A box of the aligned frame, enlarged to `size`."""
    left, top, right, _ = box
    matrix = affine.compose(affine.similarity(size[0] / (right - left), complex(left, top), 0), alignment(case.points))
    return Case(affine.warp(case.image, matrix, size), affine.apply(matrix, case.points))


def pasted(frame: np.ndarray, case: Case, nose: complex, height: float, oval: bool = True) -> np.ndarray:
    """Draws the head as an oval or a rectangle, with a face of that height, and returns the face's points."""
    placing = affine.similarity(height / 103, 89 + 134j, nose)
    matrix = affine.compose(placing, alignment(case.points))
    shape = cv2.ellipse(np.full((218, 178), not oval, np.uint8), ((89, 120), (130, 190), 0), (1,), -1)
    size = affine.size_of(frame)
    cv2.copyTo(affine.warp(case.image, matrix, size), affine.resample(shape, placing, size, cv2.INTER_NEAREST), frame)
    return affine.apply(matrix, case.points)


def room(random: Random) -> np.ndarray:
    """A blurred backdrop of 640×480."""
    coarse = random.uniform(60, 190, 3) + random.normal(0, 25, (6, 8, 1)) + random.normal(0, 8, (6, 8, 3))
    return cv2.resize(coarse.clip(0, 255).astype(np.uint8), FRAME, interpolation=cv2.INTER_CUBIC)


def half_in_a_room(case: Case, other: Case, random: Random) -> Case:
    frame = room(random)
    edge = int(random.choice([0, FRAME[0]]))
    pasted(frame, other, complex(abs(edge - random.uniform(330, 480)), 240), random.uniform(90, 200))
    return Case(frame, pasted(frame, case, complex(edge, random.uniform(180, 300)), random.uniform(70, 220)))


def half_beside(case: Case, other: Case, random: Random) -> Case:
    """Two photos side by side, of which the frame cuts one through the nose."""
    cut = round(case.points[14, 0])
    height = len(case.image)
    whole = cv2.resize(other.image, (other.image.shape[1] * height // len(other.image), height))
    if random.random() < 0.5:
        return Case(np.hstack([case.image[:, cut:], whole]), case.points - (cut, 0))
    return Case(np.hstack([whole, case.image[:, :cut]]), np.add(case.points, (whole.shape[1], 0)))


def crossing(front: Case, back: Case, random: Random) -> Iterator[tuple[np.ndarray, float, np.ndarray, np.ndarray]]:
    """Two heads change places, at 15 frames a second. Yields the frame, its time, and the front's and back's points."""
    backdrop = room(random)
    steps = int(random.integers(18, 46))
    height = random.uniform(90, 150)
    other_size = random.uniform(0.8, 1.15)
    lower = random.uniform(-25, 25)
    reach = random.choice([-170, 170])
    stands = random.choice(["neither", "neither", "front", "back"])
    oval = random.random() < 0.5
    for step, along in enumerate(np.linspace(-1, 1, steps)):
        frame = backdrop.copy()
        shift = reach * along * (1 if stands == "neither" else 1.3)
        behind = pasted(frame, back, complex(320 - shift * (stands != "back"), 240 + lower), height * other_size, oval)
        yield (
            frame,
            step / 15,
            pasted(frame, front, complex(320 + shift * (stands != "front"), 240), height, oval),
            behind,
        )


def scenery(count: int, random: Random) -> Iterator[np.ndarray]:
    """Crops, turns and mirror images of scikit-image's sample pictures that show no person."""
    pictures = [read_photo(Path(skimage.__file__).with_name("data") / name) for name in _NO_PERSON.split()]
    for number in range(count):
        picture = pictures[number % len(pictures)]
        height, width = (np.array(picture.shape[:2]) * random.uniform(0.35, 1, 2)).astype(int)
        top, left = random.integers(0, np.subtract(picture.shape[:2], (height, width)) + 1)
        crop = picture[top : top + height, left : left + width, :][:, :: random.choice([-1, 1])]
        yield np.ascontiguousarray(np.rot90(crop, int(random.integers(4))))
