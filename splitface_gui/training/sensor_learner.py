"""Examples and a loss for the occlusion sensor. Beards, glasses, fringes and hats come unmarked, so it spares them."""

import cmath
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.datasets.face_cache import FaceCache
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.layers import Conv
from splitface_gui.model.sensor import INPUT_SIZE, sensor_input
from splitface_gui.model.sensor_network import SensorNetwork
from splitface_gui.training.augmentation import occluders, random_masks
from splitface_gui.training.augmentation.webcam import random_webcam
from splitface_gui.training.examples import draw, flipped

_KINDS = {None: 0.23, occluders.face_mask: 0.17, occluders.hand: 0.34, occluders.thing: 0.14, occluders.hard_edge: 0.12}
_NO_FACE = 0.08
_GRID = INPUT_SIZE[0] // 4, INPUT_SIZE[1] // 4
_HEAD = cv2.ellipse(random_masks.blank(), ((89, 120), (130, 180), 0), (1,), -1).view(bool)


def _not_a_face(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Scenery, clothes or hair from near a photo's rim: what a false detection looks like."""
    centre = complex(89, 120) + cmath.rect(random.uniform(65, 105), random.uniform(0, 2 * np.pi))
    factor = cmath.rect(random.uniform(1.3, 4), random.uniform(0, 2 * np.pi))
    return affine.resample(image, affine.similarity(factor, centre, 89 + 130j), ALIGNED_SIZE, border=cv2.BORDER_REFLECT)


class SensorExamples:
    """Addressed by number, as `Examples` are. A batch is pixels, targets and the weight of each target."""

    def __init__(self, faces: FaceCache, seed: int) -> None:
        self._faces, self._seed = faces, seed

    def __getitem__(self, numbers: range) -> list[np.ndarray]:
        return [np.stack(part) for part in zip(*map(self._example, numbers), strict=True)]

    def _example(self, number: int) -> tuple[np.ndarray, ...]:
        index, random = draw(self._faces, self._seed, number)
        face = flipped(self._faces[index]) if random.random() < 0.5 else self._faces[index]
        image, hidden, unsure = face.image, np.zeros_like(face.outside), face.outside
        if random.random() < _NO_FACE:
            image, hidden = _not_a_face(image, random), ~hidden
        for _ in range(1 + (random.random() < 0.15)):
            if make := list(_KINDS)[random.choice(len(_KINDS), p=list(_KINDS.values()))]:
                occluder = make(random, face, self._faces[int(random.integers(len(self._faces)))].image)
                image, hidden = occluders.covered(image, occluder, random), hidden | occluder.shape
                if make is not occluders.hard_edge:  # away from the head, an object is just scenery
                    unsure = unsure | (occluder.shape & ~_HEAD)
        image = cv2.transform(
            image, np.diag(random.normal(1, 0.06, 3)) if random.random() < 0.9 else np.full((3, 3), 1 / 3)
        )
        if random.random() < 0.4:
            image = random_webcam(random)(image, random)

        # Landmarks are less exact on a covered face than on those in the cache.
        shake = random_masks.shaken(random, angle=0.07, scale=0.08, shift=4)
        layers = np.dstack([hidden, unsure, face.outside]).view(np.uint8)
        image, layers = (
            affine.resample(part, shake, ALIGNED_SIZE, border=cv2.BORDER_REPLICATE) for part in (image, layers)
        )
        outside = layers[..., 2] > 0
        if random.random() < 0.12:
            outside = outside | random_masks.partial_face(random)
        target, doubt = (
            cv2.resize(part.astype(np.float32), _GRID, interpolation=cv2.INTER_AREA)
            for part in (layers[..., 0], layers[..., 1] | outside)
        )
        return sensor_input(image, outside), target[None], 1 - doubt[None]


class SensorLearner(nn.Module):
    def __init__(self, network: SensorNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, _share: float, pixels: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.network(pixels).float(), targets, weights)

    @torch.no_grad()
    def start_from_priors(self) -> None:
        """The last layer normalises its output, so it needs a wide scale and a low centre to be sure of anything."""
        last = cast(Conv, self.network.trunk[-1]).norm
        last.weight.fill_(4)
        last.bias.fill_(-3.5)
