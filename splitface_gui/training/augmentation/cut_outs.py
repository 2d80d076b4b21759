"""Photographs of real hands, masks and objects, placed on a face and matched to its colour, blur and light."""

import cmath
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace
from splitface_gui.face.points import CHIN, LEFT_EYE, MOUTH, NOSE, RIGHT_EYE
from splitface_gui.training.augmentation.occluders import Occluder, Random, clouds, material

# A hand's cut-out has its fingers up, and the middle of its palm at this point.
PALM = 110 + 170j
PALM_RADIUS = 36
_LIFE_SIZE = 27 / PALM_RADIUS  # of a hand that touches the face
_LUMA = np.array([0.3, 0.59, 0.11])
_LEVELS = np.arange(256, dtype=np.float32)[:, None] + 1
# Where people put a hand: the place, its spread, and how often.
_HAND_PLACES = (
    ((89, 158), (12, 9), 0.36),  # mouth
    ((89, 188), (20, 9), 0.17),  # chin
    ((42, 155), (9, 18), 0.17),  # cheek
    ((72, 110), (16, 9), 0.12),  # eye
    ((80, 78), (22, 10), 0.05),  # forehead
    ((89, 140), (32, 32), 0.13),
)
_CHEEKS = np.s_[122:146:4, 65:113:4]  # where skin is sampled in the aligned frame


def _pick(random: Random, pictures: Sequence[np.ndarray]) -> np.ndarray:
    picture = pictures[int(random.integers(len(pictures)))]
    return cv2.flip(picture, 1) if random.random() < 0.5 else picture


def _placed(picture: np.ndarray, matrix: np.ndarray) -> Occluder:
    moved = affine.resample(picture, matrix, ALIGNED_SIZE)
    return Occluder(moved[..., 3] > 127, cv2.cvtColor(moved, cv2.COLOR_RGBA2RGB))


def _recoloured(occluder: Occluder, colour: np.ndarray, saturation: float, contrast: float) -> np.ndarray:
    """Give an occluder another mean colour, and keep its shading."""
    colours = cv2.transform(occluder.colours, saturation * np.eye(3) + (1 - saturation) * _LUMA)
    mean = np.array(cv2.mean(colours, occluder.shape.view(np.uint8))[:3]) + 1
    table = colour * (_LEVELS / mean) ** contrast
    return cv2.LUT(colours, table.clip(0, 255).astype(np.uint8)[None])


def _in_the_scene(random: Random, face: AlignedFace, shape: np.ndarray, colours: np.ndarray) -> Occluder:
    """Light an occluder like the face behind it, and blur it to about the sharpness of a face."""
    behind = cv2.resize(cv2.cvtColor(face.image[::4, ::4], cv2.COLOR_RGB2GRAY), (11, 14), interpolation=cv2.INTER_AREA)
    light = (cv2.blur(behind, (3, 3)).astype(np.float32) + 20) / (float(behind[6:11, 4:7].mean()) + 20)
    light = cv2.resize(light.clip(0.4, 1.3) ** random.uniform(0, 0.9), ALIGNED_SIZE)
    light *= 1 + random.uniform(0, 0.16) * clouds(random, int(random.integers(3, 8)))[..., 0]
    lit = cv2.multiply(colours, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    return Occluder(shape, cv2.GaussianBlur(lit, (0, 0), random.uniform(0.3, 1.3)))


class CutOuts:
    """Real occluders, as RGBA pictures by kind.

    Each public method places one at random on `face`. `other` is another photo, to take colours and cloth from.
    """

    def __init__(self, pictures: Mapping[str, Sequence[np.ndarray]]) -> None:
        self._pictures = pictures

    def hand(self, random: Random, face: AlignedFace, other: np.ndarray) -> Occluder:
        """One hand or two, usually in the face's own skin tone."""
        picture = _pick(random, self._pictures["hands"])
        centre, spread, _ = _HAND_PLACES[random.choice(len(_HAND_PLACES), p=[place[2] for place in _HAND_PLACES])]
        place = complex(*random.normal(centre, spread))
        lean = random.choice([random.normal(0, 0.35), random.normal(1.1, 0.4), random.uniform(0, 7)], p=[0.5, 0.4, 0.1])
        rotation = cmath.rect(_LIFE_SIZE * np.exp(random.normal(0.03, 0.2)), lean)
        fingertips = int(picture[:, ::4, 3].any(axis=1).argmax())
        touching = complex(PALM.real, random.uniform(fingertips + 12, PALM.imag + 5))
        width = random.uniform(0.65, 1.15)
        narrowed = affine.scaling(width, 1, PALM.real * (1 - width))
        if random.random() < 0.3:
            picture = self._sleeved(random, picture, other)
        matrix = affine.compose(affine.similarity(rotation, touching, place), narrowed)
        mirror = affine.scaling(-1, 1, ALIGNED_SIZE[0])
        if random.random() < 0.5:
            matrix = affine.compose(mirror, matrix)
        hands = _placed(picture, matrix)
        if random.random() < 0.17:
            mirror[:, 2] += random.normal(0, 7, 2)
            second = _placed(picture, affine.compose(mirror, matrix))
            colours = cv2.copyTo(hands.colours, hands.shape.view(np.uint8), second.colours)
            hands = Occluder(hands.shape | second.shape, colours)

        skin = np.median((face.image if random.random() < 0.88 else other)[_CHEEKS], axis=(0, 1))
        saturation = min(1, 3 * np.ptp(skin) / (skin.max() + 1)) * random.uniform(0.3, 1.1)
        skin = skin * np.exp(random.normal(-0.04, 0.14) + saturation * random.normal(0, 0.04, 3))
        return _in_the_scene(random, face, hands.shape, _recoloured(hands, skin, saturation, random.uniform(0.4, 1.5)))

    @staticmethod
    def _sleeved(random: Random, picture: np.ndarray, other: np.ndarray) -> np.ndarray:
        cuff = int(PALM.imag + random.uniform(55, 100))
        sleeved = picture.copy()
        sleeved[cuff:, :, :3] = cv2.resize(other[190:], affine.size_of(sleeved[cuff:]))
        return sleeved

    def mask(self, random: Random, face: AlignedFace, other: np.ndarray) -> Occluder:
        """A mask or a scarf, from the nose to below the chin."""
        is_scarf = random.random() < 0.22
        picture = _pick(random, self._pictures["cloths" if is_scarf else "masks"])
        eyes = face.points[[LEFT_EYE, RIGHT_EYE]].mean(axis=0)
        top = eyes[1] + (face.points[NOSE, 1] - eyes[1]) * random.uniform(0.1 + 0.3 * is_scarf, 1.2)
        height = max(face.points[CHIN, 1] - top, 30) + random.uniform(0, 22) + 35 * is_scarf
        width = random.uniform(88, 122) + 15 * is_scarf
        stretch = affine.scaling(width / picture.shape[1], height / picture.shape[0])
        rotation = affine.similarity(
            cmath.rect(1, random.normal(0, 0.08)), width / 2, complex(random.normal(89, 5), top)
        )
        mask = _placed(picture, affine.compose(rotation, stretch))
        kind = random.random()
        if kind < 0.5:
            colours = cv2.convertScaleAbs(mask.colours, alpha=random.uniform(0.6, 1.1))
        elif kind < 0.75:
            colours = _recoloured(mask, random.uniform(0, 200) + random.uniform(5, 70, 3), 0, random.uniform(0.5, 1.5))
        else:
            folds = _recoloured(mask, np.full(3, 128), 0, 1)
            colours = cv2.multiply(material(random, other), folds, scale=1 / 128, dtype=cv2.CV_8U)
        return _in_the_scene(random, face, mask.shape, colours)

    def thing(self, random: Random, face: AlignedFace, _other: np.ndarray) -> Occluder:
        picture = _pick(random, self._pictures["things" if random.random() < 0.8 else "cloths"])
        width, height = affine.size_of(picture)
        rotation = cmath.rect(random.uniform(50, 170) / max(width, height), random.uniform(0, 7))
        place = complex(*random.normal((89, 160), (26, 26)))
        thing = _placed(picture, affine.similarity(rotation, complex(width, height) / 2, place))
        tint = np.eye(3)[random.permutation(3)] * random.uniform(0.3, 1.1)
        return _in_the_scene(random, face, thing.shape, cv2.transform(thing.colours, tint))

    def beard(self, random: Random, face: AlignedFace, _other: np.ndarray) -> Occluder:
        """Real hair in the shape of a long beard, which few celebrities wear. It is pasted, but counts as face."""
        picture = _pick(random, self._pictures["hair"])
        nose = face.points[NOSE]
        mouth = face.points[MOUTH]
        middle = (mouth[0] + face.points[CHIN, 0]) / 2
        length = random.uniform(8, 60)
        shape = np.zeros(ALIGNED_SIZE[::-1], np.float32)
        bulk = (middle, mouth[1] + length / 3), (random.uniform(84, 112), 72 + 1.4 * length), 0
        cv2.ellipse(shape, bulk, (1,), -1)
        cheeks = (nose[0], nose[1] - 32), (random.uniform(78, 100), random.uniform(72, 92)), 0
        cv2.ellipse(shape, cheeks, (0,), -1)
        cv2.ellipse(shape, ((mouth[0], mouth[1] - 7), (46, 15), 0), (1,), -1)
        lips = (mouth[0], mouth[1] + 3), (random.uniform(20, 38), random.uniform(5, 15)), 0
        cv2.ellipse(shape, lips, (0,), -1)
        shape[: int(max(nose[1] - 12, 0))] = 0
        ragged = cv2.blur(shape, (7, 5)) + 0.13 * clouds(random, 50)[..., 0] * (cv2.blur(shape, (9, 9)) > 0)
        zoom = random.uniform(0.4, 1)
        matrix = affine.scaling(zoom, zoom * random.uniform(0.6, 1.3), *random.uniform(0, 100, 2))
        strands = affine.resample(picture[..., :3], matrix, ALIGNED_SIZE, border=cv2.BORDER_REFLECT)
        beard = Occluder(ragged > 0.5, strands)
        if random.random() < 0.7:
            grey = random.uniform(25, 215) * (1 + random.uniform(0, 0.14) * np.array([1, 0, -1]))
            strands = _recoloured(beard, grey, 0.2, random.uniform(0.4, 1))
        return _in_the_scene(random, face, beard.shape, strands)
