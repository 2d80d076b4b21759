"""Training examples: faces that are given a movement, cropped, spoilt and covered, each with its targets."""

from dataclasses import replace

import numpy as np

from scripts.recipes.finetune.labels import ATTRIBUTES, LabelledPhotos
from scripts.recipes.finetune.sampling import Sampler
from scripts.recipes.finetune.warps import with_movement
from scripts.recipes.spoiling import Spoiler, blur, jpeg, smear
from splitface_gui.analysis.visibility import within_frame
from splitface_gui.face.alignment import AlignedFace, filled
from splitface_gui.face.light import relit
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, hidden_fractions, segment_boxes
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.training.augmentation.webcam import random_webcam
from splitface_gui.training.examples import Minibatch, Sample, flipped, jittered, minibatch, random_occlusion
from splitface_gui.training.recipe import Recipe

Random = np.random.Generator
_TIGHT_CROPS = 0.12  # UTKFace's photos are tight crops, so others get their borders, or a crop would mean old age
_FAINT = (0.15, 0.45)  # of a whole movement
_COLOURED_COVERS = 0.2  # of the covers. The rest are grey, as paint and sensed occluders are
_BLACK_COVERS = 0.3  # of the coloured ones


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


class Examples:
    """A stream of examples, addressed by number. `targets` has a probability or NaN for each photo and attribute."""

    def __init__(self, photos: LabelledPhotos, targets: np.ndarray, recipe: Recipe) -> None:
        self._photos, self._targets, self._recipe = photos, targets, recipe
        self._architecture = ARCHITECTURES[recipe.architecture]
        self._sampler = Sampler(photos, targets, round(recipe.epochs * len(photos)))
        self._tight = np.flatnonzero(photos.sources == "utkface")

    def __getitem__(self, numbers: range) -> Minibatch:
        return minibatch(map(self.sample, numbers), self._architecture)

    def _face(self, number: int, random: Random) -> tuple[AlignedFace, np.ndarray]:
        """An example's face before it is spoilt or covered, and its targets."""
        photos = self._photos
        index, pool = self._sampler[number]
        face, targets = photos[index], self._targets[index].copy()
        if pool.warp:
            strength = random.uniform(*_FAINT) if pool.faint else 1
            face = replace(face, image=with_movement(face.image, photos.mesh(index, face), pool.warp, random, strength))
            targets[ATTRIBUTES.index(pool.warp)] = not pool.faint
        if photos.sources[index] != "utkface" and random.random() < _TIGHT_CROPS:
            face = replace(face, outside=face.outside | photos[random.choice(self._tight)].outside)
        if random.random() < 0.5:
            face = flipped(face)
        if random.random() < 0.5:
            face = jittered(face, random)
        return face, targets

    def sample(self, number: int) -> Sample:
        recipe = self._recipe
        random = np.random.default_rng([recipe.seed, number])
        face, targets = self._face(number, random)
        if random.random() < recipe.webcam_faces:
            face = replace(face, image=spoilt(face.image, random))
            targets[ATTRIBUTES.index("Blurry")] = np.nan
        hidden = random_occlusion(face, recipe, random)
        image, boxes = filled(relit(face)[0].image, hidden), segment_boxes(face.points)
        if random.random() < _COLOURED_COVERS:
            image[hidden & ~face.outside] = random.integers(256, size=3) * (random.random() < 1 - _BLACK_COVERS)

        visible = within_frame(boxes, face.outside, hidden_fractions(boxes, hidden)) <= MAX_HIDDEN
        count = recipe.segments_per_face if self._architecture.segment_side else 0
        visible = np.isin(range(len(SEGMENTS)), random.permutation(np.flatnonzero(visible))[:count])
        return Sample(image, boxes, visible, np.nan_to_num(targets), ~np.isnan(targets))
