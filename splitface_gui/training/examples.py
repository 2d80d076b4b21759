"""Training examples: cached faces, flipped, degraded, occluded and cut into segments."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.datasets.face_cache import FaceCache
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace, filled
from splitface_gui.face.points import MIRRORED
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, hidden_fractions, segment_boxes
from splitface_gui.model.architectures import ARCHITECTURES, Architecture
from splitface_gui.model.inputs import full_input, segment_inputs
from splitface_gui.training.augmentation import random_masks
from splitface_gui.training.augmentation.webcam import random_webcam
from splitface_gui.training.recipe import Recipe

_MIRROR = affine.scaling(-1, 1, left=ALIGNED_SIZE[0])


class Minibatch(NamedTuple):
    full: np.ndarray  # (N, height, width, 3)
    crops: np.ndarray  # (M, side, side, 3), for the true cells of `visible` in order
    visible: np.ndarray  # (N, 14)
    labels: np.ndarray  # (N, attributes): flags, or probabilities for a learner that takes them
    known: np.ndarray  # (N, attributes): false where the label is blank, or augmentation has made it untrue


class Sample(NamedTuple):
    """One augmented face, before its crops are made."""

    image: np.ndarray  # the aligned face, with its hidden pixels filled
    boxes: np.ndarray
    visible: np.ndarray
    labels: np.ndarray
    known: np.ndarray


def minibatch(samples: Iterable[Sample], architecture: Architecture) -> Minibatch:
    images, boxes, visible, labels, known = zip(*samples, strict=True)
    full = [full_input(image, architecture.full_size) for image in images]
    crops = [
        segment_inputs(image, each[flags], architecture.segment_side)
        for image, each, flags in zip(images, boxes, visible, strict=True)
    ]
    return Minibatch(np.stack(full), np.concatenate(crops), np.stack(visible), np.stack(labels), np.stack(known))


def flipped(face: AlignedFace) -> AlignedFace:
    """The mirror image. Left and right points swap, and with them the segments."""
    points = affine.apply(_MIRROR, face.points)[MIRRORED]
    outside = np.ascontiguousarray(face.outside[:, ::-1])
    return AlignedFace(cv2.flip(face.image, 1), points, outside, affine.compose(_MIRROR, face.matrix))


def jittered(face: AlignedFace, random: np.random.Generator) -> AlignedFace:
    """Shift, turn and scale a face slightly, as if its landmarks had been a little off."""
    shake = random_masks.shaken(random, angle=0.025, scale=0.025, shift=1.5)
    image = affine.resample(face.image, shake, ALIGNED_SIZE, border=cv2.BORDER_REPLICATE)
    outside = affine.resample(face.outside.view(np.uint8), shake, ALIGNED_SIZE, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
    points = affine.apply(shake, face.points) + random.normal(0, 0.7, face.points.shape)
    return AlignedFace(image, points, outside.view(bool), affine.compose(shake, face.matrix))


def augmented(face: AlignedFace, recipe: Recipe, random: np.random.Generator) -> tuple[AlignedFace, bool]:
    """Randomly flip, jitter and degrade a face. Also return whether it was degraded, as by a webcam."""
    if random.random() < 0.5:
        face = flipped(face)
    if recipe.jitter and random.random() < 0.5:
        face = jittered(face, random)
    if random.random() < recipe.webcam_faces:
        return dataclasses.replace(face, image=random_webcam(random)(face.image, random)), True
    return face, False


def random_occlusion(face: AlignedFace, recipe: Recipe, random: np.random.Generator) -> np.ndarray:
    chance = random.random()
    if chance < recipe.partial_faces:
        return face.outside | random_masks.partial_face(random)
    if chance < recipe.partial_faces + recipe.painted_faces:
        return face.outside | random_masks.painted(random)
    return face.outside


@functools.lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


def draw(faces: FaceCache, seed: int, number: int) -> tuple[int, np.random.Generator]:
    """The face's index and the random generator for one example. They depend only on its number, so runs resume."""
    epoch, place = divmod(number, len(faces))
    return int(_shuffled(len(faces), seed, epoch)[place]), np.random.default_rng([seed, epoch, place, 1])


class Examples:
    """An endless stream of examples, addressed by number."""

    def __init__(self, faces: FaceCache, attributes: tuple[str, ...], recipe: Recipe) -> None:
        self._faces, self._recipe = faces, recipe
        self._is_blurry = np.array(attributes) == "Blurry"

    def __getitem__(self, numbers: range) -> Minibatch:
        return minibatch(map(self.sample, numbers), ARCHITECTURES[self._recipe.architecture])

    def sample(self, number: int) -> Sample:
        recipe = self._recipe
        index, random = draw(self._faces, recipe.seed, number)
        face, degraded = augmented(self._faces[index], recipe, random)
        hidden = random_occlusion(face, recipe, random)
        image = filled(face.image, hidden)

        boxes = segment_boxes(face.points)
        candidates = random.permutation(np.flatnonzero(hidden_fractions(boxes, hidden) <= MAX_HIDDEN))
        visible = np.isin(range(len(SEGMENTS)), candidates[: recipe.segments_per_face])
        visible &= random.random(len(SEGMENTS)) >= recipe.segment_dropout  # SPLITFACE §3.4
        visible &= ARCHITECTURES[recipe.architecture].segment_side > 0
        known = self._faces.known[index] & ~(self._is_blurry & degraded)
        return Sample(image, boxes, visible, self._faces.labels[index], known)
