"""Reading every test photo under every condition, by the code that `predict` uses."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.observer import Observer
from splitface_gui.analysis.reader import Reader
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.sighting import Sighting
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.datasets.splits import Dataset
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.sources.photo import read_photo
from splitface_gui.training.augmentation.webcam import DIM_WEBCAM

WHOLE, WEBCAM = "whole", "webcam"
CONDITIONS = (WHOLE, *PARTIAL_FACES, WEBCAM)
_EXAMPLES = 64  # faces whose evidence is kept, for the sheet of activation maps


class Outputs(NamedTuple):
    """Of all photos, under one condition."""

    found: np.ndarray  # (N,)
    logits: np.ndarray  # (N, 16, the model's attributes)
    visible: np.ndarray  # (N, 14)
    intact: np.ndarray  # (N, 14)


@dataclass(frozen=True)
class Measurement:
    dataset: Dataset
    attributes: list[str]  # those that the model and the data set share
    labels: np.ndarray  # (N, those attributes)
    outputs: dict[str, Outputs]  # by condition
    examples: list[Evidence]


def _key(name: str) -> str:
    return name.casefold().replace(" ", "_")


def _partial_mask(name: str) -> np.ndarray:
    left, top, right, bottom = np.concatenate(PARTIAL_FACES[name][[0, 2]]).astype(int).clip(0)
    return box_mask((left, top, right, bottom))


def measure(
    reader: Reader, dataset: Dataset, split_name: str, limit: int | None, progress: Callable[[float], None]
) -> Measurement:
    split, theirs = dataset.splits[split_name].sample(limit), [_key(name) for name in dataset.attributes]
    shared = [name for name in reader.model.attributes if _key(name) in theirs]
    if not len(split):
        raise SplitFaceError(
            f"{dataset.name} has no {split_name} photos on disk ({dataset.missing} listed are missing)"
        )
    if not shared:
        raise SplitFaceError(f"{dataset.name} labels none of the attributes that {reader.model.name} reads")
    masks, own = [_partial_mask(name) for name in PARTIAL_FACES], threading.local()

    def sighted(image: np.ndarray) -> list[Sighting]:
        own.sequence = getattr(own, "sequence", None) or FrameSequence(Observer())
        faces = {sighting.landmarks: sighting for sighting in own.sequence.observe(image)}
        return [faces[labelled_face(list(faces), size_of(image), dataset.centred)]] if faces else []

    def answered(faces: list[Sighting], mask: np.ndarray | None = None, in_frame: bool = False) -> Evidence | None:
        if not faces:
            return None
        if mask is not None and in_frame:
            mask = PictureMask(mask, ALIGNED_SIZE).render(faces[0].aligned.matrix, ALIGNED_SIZE)
        return own.sequence.answer(reader, [masked_face(faces[0], mask)], DEFAULT_COMMITTEE).faces[0].evidence

    def read(number: int, photo: Path) -> list[Evidence | None]:
        try:
            image = read_photo(photo)
        except SplitFaceError:
            return [None] * len(CONDITIONS)
        face = sighted(image)
        in_frame = size_of(image) == ALIGNED_SIZE  # CelebA's own frame, where `predict --mask` would put it
        painted = [answered(face, mask, in_frame) for mask in (None, *masks)]
        return [*painted, answered(sighted(DIM_WEBCAM(image, np.random.default_rng(number))))]

    count, shape = len(split), (len(PREDICTORS), len(reader.model.attributes))
    outputs = {
        name: Outputs(
            np.zeros(count, bool), np.zeros((count, *shape), np.float32), *np.zeros((2, count, len(SEGMENTS)), bool)
        )
        for name in CONDITIONS
    }
    examples: list[Evidence] = []
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for number, row in enumerate(pool.map(read, range(count), split.photos)):
            for each, evidence in zip(outputs.values(), row, strict=True):
                if evidence:
                    each.found[number], each.logits[number] = True, evidence.prediction.logits
                    each.visible[number], each.intact[number] = evidence.visible, evidence.intact
            if row[0] and len(examples) < _EXAMPLES:
                examples.append(row[0])
            progress((number + 1) / count)
    finally:
        pool.shutdown(cancel_futures=True)
    return Measurement(
        dataset, shared, split.labels[:, [theirs.index(_key(name)) for name in shared]], outputs, examples
    )
