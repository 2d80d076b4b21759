"""Training examples, each with its frozen features and its targets.

The layers that taught attributes read are frozen, so they run in 8 bits, as they will for users. Where a photo has no
label, the target is what the teacher, which is `live` before this stage, says of the unspoilt picture.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scripts.recipes.finetune.labels import ATTRIBUTES, CELEBA, LabelledPhotos
from scripts.recipes.finetune.sampling import Sampler
from scripts.recipes.finetune.warps import WARPS, warped
from scripts.recipes.spoiling import Spoiler, blur, jpeg, smear
from splitface_gui.analysis.visibility import within_frame
from splitface_gui.face.alignment import AlignedFace, filled
from splitface_gui.face.light import relit
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, hidden_fractions, segment_boxes
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration, sigmoid
from splitface_gui.model.committees import vote
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.inputs import PREDICTORS, full_input, segment_inputs
from splitface_gui.model.int8 import Graph
from splitface_gui.model.sessions import session
from splitface_gui.model.weights import load_network
from splitface_gui.training.augmentation.webcam import random_webcam
from splitface_gui.training.examples import flipped, jittered, random_occlusion
from splitface_gui.training.recipe import Recipe
from splitface_gui.zoo.models import ModelFolder

Random = np.random.Generator
_CELEBA_TRUST = 0.35  # a CelebA label's weight against the teacher, which has learnt most of what those labels hold
_TIGHT_CROPS = 0.12  # UTKFace's photos are tight crops, so others get their borders, or a crop would mean old age
_COLOURED_COVERS = 0.2  # of the covers. The rest are grey, as paint and sensed occluders are
_MAX_EXAMPLES = 10**6
_IS_ADDED = ~np.isin(ATTRIBUTES, CELEBA)


class Batch(NamedTuple):
    full: np.ndarray  # (N, height, width, channels): FULL's frozen features
    crops: np.ndarray  # the same, for the true cells of `visible` in order
    visible: np.ndarray  # (N, 14)
    targets: np.ndarray  # (N, 16, attributes): probabilities
    known: np.ndarray  # (N, attributes)


def spoilt(image: np.ndarray, random: Random) -> np.ndarray:
    """A picture as a poor webcam, defocus, motion or video compression leaves it."""
    spoilers: list[Spoiler] = [
        random_webcam(random),
        random_webcam(random),
        blur(random.uniform(0.02, 0.06)),
        smear(random.uniform(0.08, 0.25)),
        jpeg(int(random.integers(10, 35))),
    ]
    return spoilers[random.integers(len(spoilers))](image, random)


class FrozenTrunk:
    """The layers of one of a model's trunks up to its detail layer."""

    def __init__(self, model: ModelFolder, segments: bool) -> None:
        network, architecture = load_network(model), architecture_of(model)
        trunk = network.segment_trunks[0] if segments else network.full_trunk
        size = (architecture.segment_side,) * 2 if segments else architecture.full_size
        graph = Graph(network, model.activation_ranges)
        features = graph.trunk(trunk[: architecture.detail_layers[segments] + 1], size)  # type: ignore[index]
        self._session = session(graph.serialised(graph.node("Transpose", features, perm=[0, 2, 3, 1])), 1)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"pixels": pixels})[0]


class Examples:
    """An endless stream of examples for fine-tuning `start`, addressed by number."""

    def __init__(self, photos: LabelledPhotos, start: ModelFolder, teacher: ModelFolder, recipe: Recipe) -> None:
        self._photos, self._recipe = photos, recipe
        self._sampler = Sampler(photos, _MAX_EXAMPLES)
        self._tight = np.flatnonzero(photos.sources == "utkface")
        self._teacher, self._committee = CpuRuntime.of(teacher), Calibration.of(teacher)
        self._architecture = architecture_of(start)
        self._full = FrozenTrunk(start, segments=False)
        self._segments = FrozenTrunk(start, segments=True) if self._architecture.segment_side else None

    def __getitem__(self, numbers: range) -> Batch:
        return Batch(*map(np.concatenate, zip(*map(self._example, numbers), strict=True)))

    def _face(self, number: int, random: Random) -> tuple[AlignedFace, np.ndarray, np.ndarray]:
        """An example's face before it is spoilt or covered, its labels, and their weights against the teacher."""
        photos = self._photos
        index, movement = self._sampler[number]
        face, labels = photos[index], photos.labels[index].copy()
        trust = photos.known[index] * np.where(_IS_ADDED, 1, _CELEBA_TRUST if photos.sources[index] == "celeba" else 1)
        if movement:
            face = replace(face, image=warped(face.image, WARPS[movement](photos.mesh(index, face), random)))
            labels[ATTRIBUTES.index(movement)] = True
        if photos.sources[index] != "utkface" and random.random() < _TIGHT_CROPS:
            face = replace(face, outside=face.outside | photos[random.choice(self._tight)].outside)
        if random.random() < 0.5:
            face = flipped(face)
        if random.random() < 0.5:
            face = jittered(face, random)
        return face, labels, trust

    def _teacher_scores(self, image: np.ndarray, boxes: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """(16, 40). Each predictor imitates its earlier self, and a network without segments imitates the vote."""
        logits = self._teacher.predict(image[None], boxes[None], visible[None])[0].logits
        if self._segments:
            return sigmoid(logits)
        return np.tile(vote("weighted", logits, visible, self._committee).scores, (len(PREDICTORS), 1))

    def sample(self, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The picture that the network gets, its segments' boxes and flags, its targets, and which of them count."""
        recipe = self._recipe
        random = np.random.default_rng([recipe.seed, number])
        face, labels, trust = self._face(number, random)
        hidden = random_occlusion(face, recipe, random)
        image, boxes = filled(relit(face)[0].image, hidden), segment_boxes(face.points)
        visible = within_frame(boxes, face.outside, hidden_fractions(boxes, hidden)) <= MAX_HIDDEN
        visible &= np.isin(
            range(len(SEGMENTS)), random.permutation(np.flatnonzero(visible))[: recipe.segments_per_face]
        )

        scores = np.pad(self._teacher_scores(image, boxes, visible), ((0, 0), (0, _IS_ADDED.sum())))
        known = ~_IS_ADDED | (trust > 0)
        if random.random() < recipe.webcam_faces:
            image = filled(relit(replace(face, image=spoilt(face.image, random)))[0].image, hidden)
            known[ATTRIBUTES.index("Blurry")] = False
        if random.random() < _COLOURED_COVERS:
            image[hidden & ~face.outside] = random.integers(256, size=3) * (random.random() < 0.7)
        return image, boxes, visible, (scores + trust * (labels - scores)).astype(np.float32), known

    def _example(self, number: int) -> Batch:
        image, boxes, visible, targets, known = self.sample(number)
        full = self._full(full_input(image, self._architecture.full_size)[None])
        if self._segments is None:
            return Batch(full, full[:0], np.zeros_like(visible)[None], targets[None], known[None])
        # With no segment visible, one crop is run and dropped, so that the empty result has the right shape.
        crops = segment_inputs(image, boxes[visible] if visible.any() else boxes[:1], self._architecture.segment_side)
        features = self._segments(crops)[: visible.sum()]
        return Batch(full, features, visible[None], targets[None], known[None])
