"""Drawn things that cover a face: masks, hands, objects and hard edges."""

import cmath
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace
from splitface_gui.face.points import CHIN, LEFT_EYE, NOSE, RIGHT_EYE
from splitface_gui.training.augmentation import random_masks

Random = np.random.Generator
_SHAPE = ALIGNED_SIZE[::-1]
_X, _Y = np.meshgrid(np.arange(_SHAPE[1], dtype=np.float32), np.arange(_SHAPE[0], dtype=np.float32))
_LEFT_EAR, _RIGHT_EAR = 12, 16
_MASK_COLOURS = [(240, 240, 242), (215, 218, 222), (150, 195, 225), (120, 185, 190), (25, 25, 28), (235, 185, 200)]


class Occluder(NamedTuple):
    shape: np.ndarray  # true where it covers
    colours: np.ndarray  # RGB, for the whole frame


def clouds(random: Random, cells: int, channels: int = 1) -> np.ndarray:
    """Smooth noise with a standard deviation near 1."""
    coarse = random.standard_normal((cells, cells, channels), np.float32)
    return cv2.resize(coarse, ALIGNED_SIZE, interpolation=cv2.INTER_CUBIC).reshape(*_SHAPE, channels)


def _lit(random: Random, colours: np.ndarray, strength: float) -> np.ndarray:
    light = 1 + strength * random.random() * (clouds(random, 4) + 0.4 * clouds(random, 14))
    return cv2.merge([light[..., 0]] * 3) * colours.astype(np.float32)


def _rounded(shape: np.ndarray, radius: float, depth: float) -> np.ndarray:
    """Shading that darkens towards a shape's rim."""
    inward = cv2.distanceTransform(shape.view(np.uint8), cv2.DIST_L2, 3)
    return (1 - depth * (1 - np.minimum(inward / radius, 1)) ** 2)[..., None]


def material(random: Random, other: np.ndarray) -> np.ndarray:
    """Plain, printed, or cut from the collar or the scenery of another photo."""
    kind, colour = random.integers(5), random.uniform(0, 255, 3)
    colour += (colour.mean() - colour) * random.random()
    if kind == 0:
        return _lit(random, colour, 0.2)
    if kind == 1:
        cells = int(random.integers(6, 50))
        pattern = (
            clouds(random, cells)
            if random.random() < 0.6
            else (np.sin(_X * cells / 70) + np.sin(_Y * cells / 70))[..., None]
        )
        return _lit(random, np.where(pattern > random.uniform(0, 1), random.uniform(0, 255, 3), colour), 0.15)
    patch = (other[180:], other[:, :35], other[:, -35:], other[:30])[random.integers(4)]
    tiled = cv2.copyMakeBorder(patch, 0, _SHAPE[0], 0, _SHAPE[1], cv2.BORDER_REFLECT)
    zoom = random.uniform(1, 3)
    return affine.resample(tiled, affine.scaling(zoom, zoom), ALIGNED_SIZE, border=cv2.BORDER_REFLECT).astype(
        np.float32
    )


def face_mask(random: Random, face: AlignedFace, other: np.ndarray) -> Occluder:
    points = face.points
    eyes, chin = points[[LEFT_EYE, RIGHT_EYE]].mean(axis=0), points[CHIN] + (0, random.uniform(-4, 16))
    bridge = eyes + (points[NOSE] - eyes) * random.uniform(0.1, 1.0)
    sides = []
    for ear, outward in ((points[_LEFT_EAR], -1), (points[_RIGHT_EAR], 1)):
        top = np.array([ear[0] + outward * random.uniform(-6, 6), bridge[1] + random.uniform(0, 16)])
        jaw = (0.25 * chin[0] + 0.75 * top[0], 0.72 * chin[1] + 0.28 * top[1])
        sides.append(
            [
                (bridge + top) / 2 + (0, random.uniform(0, 5)),
                top,
                (top[0], top[1] + 18),
                jaw,
                np.add(chin, (outward * 14, -2)),
            ]
        )
    outline = np.array([bridge, *sides[0], *reversed(sides[1])]) + random.normal(0, 1.5, (11, 2))
    shape = cv2.GaussianBlur(random_masks.polygon(outline).astype(np.float32), (0, 0), 2) > 0.5

    if random.random() < 0.55:
        colours = _lit(
            random,
            (_MASK_COLOURS[random.integers(len(_MASK_COLOURS))] + random.normal(0, 8, 3)) * random.uniform(0.65, 1.05),
            0.25,
        )
    else:
        colours = material(random, other)
    bent = _Y + random.uniform(-0.004, 0.008) * (_X - bridge[0]) ** 2 + 1.5 * clouds(random, 5)[..., 0]
    pleats = 1 - random.uniform(-0.1, 0.25) * (bent / random.uniform(9, 22) % 1)[..., None] ** 2
    return Occluder(shape, colours * pleats * _rounded(shape, random.uniform(5, 30), random.uniform(0, 0.35)))


def _real_skin(random: Random, image: np.ndarray) -> np.ndarray:
    """A cheek, a chin or a neck, turned and stretched. Drawn skin alone would teach the sensor to spot drawings."""
    place = [(62, 138), (116, 138), (89, 172), (89, 192), (89, 92), (89, 128)][random.integers(6)] + random.normal(
        0, 3, 2
    )
    half = random.uniform((7, 7), (17, 14)).astype(int)
    (left, top), (right, bottom) = place.astype(int) - half, place.astype(int) + half
    turn = affine.similarity(cmath.rect(1, random.uniform(0, 2 * np.pi)), 0, complex(*random.normal((89, 140), 20)))
    matrix = affine.compose(turn, affine.scaling(random.uniform(1, 2), random.uniform(2, 6)))
    patch = image[min(top, _SHAPE[0] - 8) : bottom, left:right]
    return affine.resample(patch, matrix, ALIGNED_SIZE, border=cv2.BORDER_REFLECT).astype(np.float32)


def hand(random: Random, face: AlignedFace, other: np.ndarray) -> Occluder:
    """A forearm, a palm and five fingers, usually in the face's own skin tone."""
    skin = np.median((face.image if random.random() < 0.8 else other)[120:145:3, 65:113:3], axis=(0, 1))
    skin = skin * random.uniform(0.72, 1.22) * random.normal(1, 0.03, 3)
    if random.random() < 0.55:
        real = _real_skin(random, face.image)
        skin = real + (skin - real.mean(axis=(0, 1))) * random.random()
    turn = cmath.rect(random.uniform(0.7, 1.6), random.normal(0, 0.9))
    matrix = affine.similarity(turn, -25j, complex(*random.normal((89, 145), (24, 26))))
    side, spread, curl = random.choice([-1, 1]), random.choice([0.02, random.uniform(0, 0.28)]), random.random() < 0.35
    limbs = [([(0, 25), (random.normal(0, 25), 170)], 44.0), ([(0, 18), (0, -4)], 56.0)]
    limbs.append(([(side * 16, 20), (side * 33, 4), (side * random.uniform(32, 56), -18)], 15))
    for finger, length in enumerate((46, 52, 48, 38)):
        base, lean = (
            np.array([side * (1.5 - finger) * 13, -18]),
            side * (1.5 - finger) * spread + random.normal(0, 0.03),
        )
        reach = length * (0.35 if curl else 1) * np.array([np.sin(lean), -np.cos(lean)])
        limbs.append(([tuple(base), tuple(base + reach / 2 + random.normal(0, 1, 2)), tuple(base + reach)], 13.0))

    parts = []
    for path, width in limbs:
        pixels = affine.apply(matrix, np.array(path)).astype(np.int32)
        parts.append(cv2.polylines(random_masks.blank(), [pixels], False, (1,), round(width * abs(turn))).view(bool))
    shape, depth = np.logical_or.reduce(parts), random.uniform(0.05, 0.55)
    shade = _rounded(shape, 12 * abs(turn), depth * random.random())
    for finger_shape in parts[3:]:
        shade = np.where((finger_shape & ~parts[1])[..., None], _rounded(finger_shape, 6 * abs(turn), depth), shade)
    shade = cv2.GaussianBlur(shade, (0, 0), random.uniform(0.5, 1.5))[..., None]
    creases = 1 - random.uniform(0, 0.18) * np.exp(-((6 * clouds(random, 9)) ** 2))
    # Skin reddens in shadow.
    colours = _lit(random, skin, 0.2) * (shade * creases) ** np.array([0.8, 1.1, 1.15], np.float32)
    return Occluder(shape, colours * (1 + 0.02 * clouds(random, 10, 3) + 0.025 * random.random() * clouds(random, 60)))


def thing(random: Random, _face: AlignedFace, other: np.ndarray) -> Occluder:
    """A cup, a phone, a microphone or a book, as far as a blob or a slab resembles one."""
    box = tuple(random.normal((89, 150), (26, 26))), tuple(random.uniform(28, 125, 2)), random.normal(0, 35)
    if random.random() < 0.5:
        shape = random_masks.polygon(cv2.boxPoints(box))
    else:
        body = cv2.ellipse(random_masks.blank(), box, (1,), -1)
        handle = np.array([box[0], (random.uniform(0, 178), 240)], np.int32)
        shape = cv2.polylines(body, [handle], False, (1,), int(random.integers(1, 30))).view(bool)
    return Occluder(shape, material(random, other) * _rounded(shape, 15, random.uniform(-0.1, 0.4)))


def hard_edge(random: Random, _face: AlignedFace, other: np.ndarray) -> Occluder:
    """A wall, a sheet of paper, or a part of the picture that was blanked or scribbled over."""
    shape = (random_masks.partial_face, random_masks.half_plane, random_masks.painted)[random.integers(3)](random)
    if random.random() < 0.3:
        return Occluder(shape, material(random, other))
    flat = (255, 255, 0, random.uniform(0, 255), random.uniform(0, 255, 3))[random.integers(5)]
    return Occluder(shape, np.full((*_SHAPE, 3), flat, np.float32))


def headscarf(random: Random, _face: AlignedFace, other: np.ndarray) -> Occluder:
    """Cloth around the face, or over the hair alone. It is not an occluder."""
    cloth = cv2.ellipse(random_masks.blank(), ((89, 125), tuple(random.uniform((125, 170), (165, 230))), 0), (1,), -1)
    if random.random() < 0.4:
        cloth[int(random.uniform(95, 125)) :] = 0
    opening = tuple(random.normal((89, 132), 3)), tuple(random.uniform((76, 96), (98, 122))), random.normal(0, 5)
    shape = cv2.ellipse(cloth, opening, (0,), -1).view(bool)
    return Occluder(shape, material(random, other))


def covered(image: np.ndarray, occluder: Occluder, random: Random) -> np.ndarray:
    """The picture with the occluder over it, soft at the rim and often casting a shadow."""
    alpha = cv2.GaussianBlur(occluder.shape.astype(np.float32), (0, 0), random.uniform(0.4, 1.8))
    shadow = np.roll(cv2.blur(alpha, (9, 9)), random.integers(-5, 7, 2), axis=(0, 1))
    light = 1 - shadow * max(0, random.uniform(-0.25, 0.6))
    behind = cv2.multiply(image, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    return cv2.blendLinear(cv2.convertScaleAbs(occluder.colours), behind, alpha, 1 - alpha)
