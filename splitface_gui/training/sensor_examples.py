"""Training examples for the occlusion sensor. Beards, glasses, fringes, hats and shadows are labelled as clear."""

import cmath
from collections.abc import Callable

import cv2
import numpy as np

from splitface_gui.datasets.face_cache import FaceCache
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace
from splitface_gui.face.light import relit
from splitface_gui.model.sensor import INPUT_SIZE, sensor_input
from splitface_gui.training.augmentation import occluders, random_masks
from splitface_gui.training.augmentation.lamps import random_light
from splitface_gui.training.augmentation.occluders import Occluder, Random
from splitface_gui.training.augmentation.webcam import random_webcam
from splitface_gui.training.examples import draw, flipped
from splitface_gui.training.sensor_sources import RealOccluders

Maker = Callable[[Random, AlignedFace, np.ndarray], Occluder]
Makers = dict[Maker | None, float]  # the probability of each kind of occluder, or of none

_DRAWN: Makers = {
    None: 0.23,
    occluders.face_mask: 0.17,
    occluders.hand: 0.34,
    occluders.thing: 0.14,
    occluders.hard_edge: 0.12,
}
# The fractions of the examples that show no face, a face with a parsing mask, and a face with a real occluder.
_NO_FACE = 0.1
_PARSED = 0.06
_SUSPECTS = 0.09
_HEAD = cv2.ellipse(random_masks.blank(), ((89, 125), (140, 190), 0), (1,), -1).view(bool)
_WEIGHTS = cv2.ellipse(np.full(ALIGNED_SIZE[::-1], 0.5, np.float32), ((89, 136), (104, 116), 0), (2,), -1)


def _not_a_face(image: np.ndarray, random: Random) -> np.ndarray:
    """Imitate a false detection, with scenery, clothes or hair from a photo's rim, or with a face upside down."""
    if random.random() < 0.2:
        turn = cmath.rect(random.uniform(0.8, 1.4), random.uniform(0.5, 1.5) * np.pi)
        matrix = affine.similarity(turn, complex(*random.normal((89, 122), 8)), 89 + 130j)
        return affine.resample(image, matrix, ALIGNED_SIZE, border=cv2.BORDER_REFLECT)
    centre = complex(89, 120) + cmath.rect(random.uniform(65, 105), random.uniform(0, 2 * np.pi))
    factor = cmath.rect(random.uniform(1.3, 4), random.uniform(0, 2 * np.pi))
    return affine.resample(image, affine.similarity(factor, centre, 89 + 130j), ALIGNED_SIZE, border=cv2.BORDER_REFLECT)


def _choose(makers: Makers, random: Random) -> Maker | None:
    return list(makers)[random.choice(len(makers), p=list(makers.values()))]


def _cropped(random: Random) -> np.ndarray:
    """A random mask of what a tight crop or a half face would leave outside the picture."""
    if random.random() < 0.6:
        return random_masks.partial_face(random)
    return ~random_masks.polygon(affine.corners(random.uniform((5, 20, 130, 175), (48, 85, 173, 218))))


def _weights(hidden: np.ndarray) -> np.ndarray:
    """Weigh each pixel's loss. The face counts more than the background, and an occluder's outline most."""
    rim = cv2.morphologyEx((hidden > 127).view(np.uint8), cv2.MORPH_GRADIENT, np.ones((13, 13), np.uint8))
    return _WEIGHTS * (1 + rim * np.float32(2))


class SensorExamples:
    """Addressed by number, as `Examples` are. A batch is pixels, targets and the weight of each target."""

    def __init__(self, faces: FaceCache, seed: int, real: RealOccluders | None = None, stride: int = 4) -> None:
        self._grid = INPUT_SIZE[0] // stride, INPUT_SIZE[1] // stride
        self._faces = faces
        self._seed = seed
        self._real = real
        self._covers = _DRAWN
        self._spared: Makers = {None: 0.96, occluders.headscarf: 0.04}
        if real:
            self._covers = {
                None: 0.19,
                real.cut_outs.hand: 0.56,
                real.cut_outs.mask: 0.07,
                real.cut_outs.thing: 0.05,
                occluders.hand: 0.01,
                occluders.face_mask: 0.03,
                occluders.thing: 0.04,
                occluders.hard_edge: 0.05,
            }
            self._spared = {None: 0.89, occluders.headscarf: 0.04, real.cut_outs.beard: 0.07}

    def __getitem__(self, numbers: range) -> list[np.ndarray]:
        return [np.stack(part) for part in zip(*map(self._example, numbers), strict=True)]

    def _face(self, index: int, random: Random) -> tuple[AlignedFace, np.ndarray, np.ndarray, bool]:
        """A face, its occlusion mask from 0 to 255, its unlabelled pixels, and whether it has a real occluder."""
        chance = random.random()
        if self._real and chance < _PARSED:
            return *self._real.parsed.draw(random), False
        suspects = self._real.suspects if self._real else None
        if suspects and (chance < _PARSED + _SUSPECTS or index in suspects.indices):
            return *suspects.draw(random), True
        face = self._faces[index]
        return face, random_masks.blank(), face.outside, False

    def sample(self, number: int) -> tuple[AlignedFace, np.ndarray, np.ndarray]:
        """An augmented face, its occlusion mask from 0 to 255, and the pixels that have no label."""
        index, random = draw(self._faces, self._seed, number)
        face, hidden, unsure, is_suspect = self._face(index, random)
        if random.random() < 0.5:
            face = flipped(face)
            hidden = hidden[:, ::-1]
            unsure = unsure[:, ::-1]
        other = self._faces[int(random.integers(len(self._faces)))].image
        image = face.image
        if is_suspect:  # a pasted occluder would mostly hide the real one
            layers = int(random.random() < 0.2)
        else:
            layers = 1 + (random.random() < 0.15)
            if random.random() < _NO_FACE:
                image = _not_a_face(image, random)
                hidden = np.full_like(hidden, 255)
            elif make := _choose(self._spared, random):
                image = occluders.covered(image, make(random, face, other), random)
        for _ in range(layers):
            if make := _choose(self._covers, random):
                occluder = make(random, face, other)
                image = occluders.covered(image, occluder, random)
                hidden = np.maximum(hidden, occluder.shape * np.uint8(255))
                unsure = unsure & ~occluder.shape
                if make is not occluders.hard_edge:  # away from the head, an object is just scenery
                    unsure = unsure | (occluder.shape & ~_HEAD)
        image = random_light(image, random)
        if random.random() < 0.25 and image[::8, ::8].max() > 100:
            image = random_webcam(random)(image, random)
        return self._shaken(face, image, hidden, unsure, random)

    @staticmethod
    def _shaken(
        face: AlignedFace, image: np.ndarray, hidden: np.ndarray, unsure: np.ndarray, random: Random
    ) -> tuple[AlignedFace, np.ndarray, np.ndarray]:
        """Misalign the face a little, since landmarks are less exact on a covered face."""
        shake = random_masks.shaken(random, angle=0.09, scale=0.09, shift=4.5)
        image, hidden, unsure, outside = (
            affine.resample(np.ascontiguousarray(part).view(np.uint8), shake, ALIGNED_SIZE, border=cv2.BORDER_REPLICATE)
            for part in (image, hidden, unsure, face.outside)
        )
        outside = outside > 0
        if random.random() < 0.16:
            outside = outside | _cropped(random)
        moved = AlignedFace(image, affine.apply(shake, face.points), outside, affine.compose(shake, face.matrix))
        # The light is corrected only where it is plainly wrong, so the sensor must know it both ways.
        return (relit(moved)[0] if random.random() < 0.75 else moved), hidden, (unsure > 0) | outside

    def _example(self, number: int) -> tuple[np.ndarray, ...]:
        face, hidden, unsure = self.sample(number)
        targets, weights = (
            cv2.resize(pixels.astype(np.float32), self._grid, interpolation=cv2.INTER_AREA)[None]
            for pixels in (hidden, _weights(hidden) * ~unsure)
        )
        return sensor_input(face.image, face.outside), targets / 255, weights
