"""Hard pictures made from ordinary photos, with the places of their faces known."""

import cmath
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import skimage

from splitface_gui import read_photo
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face import affine
from splitface_gui.face.alignment import alignment
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import CHIN, LEFT_EYE, NOSE, RIGHT_EYE, Landmarks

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


def celeba_cases(finder: FaceFinder, data: Path, split: str, count: int) -> list[Case]:
    """A fixed sample of CelebA's photos, less those in which no face is found."""
    images = map(read_photo, load_dataset(data / "celeba").splits[split].sample(count).photos)
    found = ((image, finder.find(image)) for image in images)
    return [Case(image, labelled_face(faces, affine.size_of(image), True).points) for image, faces in found if faces]


def point_error(face: Landmarks, case: Case) -> float:
    """The mean error of the eyes and nose that are in the frame, as a fraction of the distance from eyes to chin."""
    judged = [LEFT_EYE, RIGHT_EYE, NOSE]
    truth = case.points[judged]
    inside = ((truth >= -2) & (truth <= np.add(affine.size_of(case.image), 2))).all(axis=1)
    errors = np.linalg.norm(face.points[judged] - truth, axis=1)[inside]
    return float(errors.mean() / np.linalg.norm(case.points[CHIN] - truth[:2].mean(axis=0)))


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


def pasted(frame: np.ndarray, case: Case, nose: complex, height: float, tilt: float = 0) -> np.ndarray:
    """Draw the head as an oval, with a face of that height and tilt in radians, and return the face's points."""
    placing = affine.similarity(cmath.rect(height / 103, tilt), 89 + 134j, nose)
    matrix = affine.compose(placing, alignment(case.points))
    shape = cv2.ellipse(np.zeros((218, 178), np.uint8), ((89, 120), (112, 190), 0), (1,), -1)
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


def crossing(front: Case, back: Case, random: Random) -> Iterator[tuple[float, Case, Case]]:
    """Two heads change places. Yields each frame's time, and the frame with the points of each.

    Crossings are hardest when they are slow, the heads are level and of one size, and the one behind stands still. So
    most of these are like that. Both heads sway and change size a little, so that no template fits for long.
    """
    size = (520, 218) if random.random() < 0.7 else FRAME
    backdrop, noise = cv2.resize(room(random), size), random.integers(0, 6, (size[1] + 16, size[0], 3), np.uint8)
    rate, steps = random.choice([15, 25, 30]), int(random.integers(25, 60))
    heights, levels = 103 * random.normal(1, 0.05, 2), size[1] / 2 + random.normal(20, 5, 2)
    reaches = random.choice([-170, 170]) * random.choice([(1, 0), (0.7, -0.7), (0, -1)], p=[0.55, 0.35, 0.1])
    bobs, phases = reaches * random.uniform(0, 0.015), random.uniform(0, 2 * np.pi, 2)
    growths, sways = random.normal(0, 0.05, (2, 2))
    for step, along in enumerate(np.linspace(-1, 1, steps)):
        frame, time = backdrop.copy(), step / rate
        noses = size[0] / 2 + reaches * along + 1j * (levels + bobs * np.sin(4 * np.pi * time + phases))
        sizes, tilts = heights * (1 + growths * along), sways * np.sin(2 * np.pi * time + phases)
        behind = pasted(frame, back, noses[1], sizes[1], tilts[1])
        in_front = pasted(frame, front, noses[0], sizes[0], tilts[0])
        frame = cv2.add(frame, noise[step % 16 :][: size[1]])
        yield time, Case(frame, in_front), Case(frame, behind)


def yaw(case: Case) -> float:
    """How far the head is turned: the nose's distance from the middle of the aligned frame, in pixels."""
    return abs(affine.apply(alignment(case.points), case.points)[NOSE, 0] - 89)


def scenery(count: int, random: Random) -> Iterator[np.ndarray]:
    """Crops, turns and mirror images of scikit-image's sample pictures that show no person."""
    pictures = [read_photo(Path(skimage.__file__).with_name("data") / name) for name in _NO_PERSON.split()]
    for number in range(count):
        picture = pictures[number % len(pictures)]
        height, width = (np.array(picture.shape[:2]) * random.uniform(0.35, 1, 2)).astype(int)
        top, left = random.integers(0, np.subtract(picture.shape[:2], (height, width)) + 1)
        crop = picture[top : top + height, left : left + width, :][:, :: random.choice([-1, 1])]
        yield np.ascontiguousarray(np.rot90(crop, int(random.integers(4))))
