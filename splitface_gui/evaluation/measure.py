"""Reading every test photo under every condition, by the code that `predict` uses."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.attributes import record_of, shown
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.datasets.provenance import trained_on
from splitface_gui.datasets.splits import ALL, Dataset, Split, attribute_key
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.reliability import Doubt
from splitface_gui.sources.photo import read_photo
from splitface_gui.training.augmentation.webcam import DIM_WEBCAM

WHOLE = "whole"
WEBCAM = "webcam"
CONDITIONS = (WHOLE, *PARTIAL_FACES, WEBCAM)
_EXAMPLES = 64  # faces whose evidence is kept, for the sheet of activation maps
_MISTAKES = 12


class Outputs(NamedTuple):
    """Of all photos, under one condition."""

    found: np.ndarray  # (N,)
    logits: np.ndarray  # (N, 16, the model's attributes)
    visible: np.ndarray  # (N, 14)
    reliable: np.ndarray  # (N, the model's attributes), for the default committee
    seen: np.ndarray  # the same shape


class Mistake(NamedTuple):
    photo: Path
    attribute: str
    score: float
    image: np.ndarray  # as the networks saw it


def chosen_photos(dataset: Dataset, split_name: str, limit: int | None) -> Split:
    split = dataset.split(split_name).sample(limit)
    if not len(split):
        others = sum(map(len, dataset.splits.values()))
        hint = f"; --split all tests the {others} that it has" if others else ""
        which = "" if split_name == ALL else f" {split_name}"
        raise SplitFaceError(
            f"{dataset.name} has no{which} photos on disk ({dataset.missing} listed are missing){hint}"
        )
    return split


class Measurement:
    """What one model makes of some photos of one data set. `measure` fills it."""

    def __init__(self, classifier: AttributeClassifier, dataset: Dataset, split: Split) -> None:
        model = classifier.model
        labelled = split.known.sum(axis=0)
        theirs = {attribute_key(name): column for column, name in enumerate(dataset.attributes) if labelled[column]}
        self.columns = [column for column, name in enumerate(model.attributes) if attribute_key(name) in theirs]
        if not self.columns:
            raise SplitFaceError(
                f"on these photos, {dataset.name} labels none of the attributes that {model.name} reads; "
                f"its labels are {', '.join(dataset.attributes)}"
            )
        self.classifier = classifier
        self.dataset = dataset
        self.photos = split.photos
        self.attributes = [model.attributes[column] for column in self.columns]
        shared = [theirs[attribute_key(name)] for name in self.attributes]
        self.labels = split.labels[:, shared]
        self.known = split.known[:, shared]
        self.trained_on = trained_on(model, dataset, split.photos)
        count = len(split)
        self.outputs = {
            name: Outputs(
                np.zeros(count, bool),
                np.zeros((count, len(PREDICTORS), len(model.attributes)), np.float32),
                np.zeros((count, len(SEGMENTS)), bool),
                *np.zeros((2, count, len(model.attributes)), bool),
            )
            for name in CONDITIONS
        }
        self.sensed = np.zeros(count)  # the share of each aligned face that the sensor hid
        self.examples: list[Evidence] = []
        self.mistakes: list[Mistake] = []  # the surest on whole faces, at most one for each photo
        # Nobody's face is captioned as "not Attractive", unless judgements are all that is tested.
        self._pictured = np.isin(
            self.attributes, shown(map(record_of, self.attributes), judgemental=False) or self.attributes
        )

    def add(self, number: int, row: Sequence[Evidence | None]) -> None:
        """A photo's evidence under each condition."""
        for outputs, evidence in zip(self.outputs.values(), row, strict=True):
            if evidence:
                outputs.found[number] = True
                outputs.logits[number] = evidence.prediction.logits
                outputs.visible[number] = evidence.visible
                outputs.reliable[number] = evidence.doubts == Doubt.NONE
                outputs.seen[number] = evidence.seen
        if whole := row[0]:
            self.sensed[number] = whole.detected.sensed.mean()
            self.examples = [*self.examples, whole][:_EXAMPLES]
            self._note_mistake(number, whole)

    def _note_mistake(self, number: int, evidence: Evidence) -> None:
        scores = evidence.scores[self.columns]
        wrong = ((scores >= 0.5) != self.labels[number]) & self.known[number] & self._pictured
        if wrong.any():
            column = np.where(wrong, np.abs(scores - 0.5), -1).argmax()
            mistake = Mistake(self.photos[number], self.attributes[column], float(scores[column]), evidence.image)
            self.mistakes = sorted([*self.mistakes, mistake], key=lambda each: -abs(each.score - 0.5))[:_MISTAKES]


def _partial_mask(name: str) -> np.ndarray:
    left, top, right, bottom = np.concatenate(PARTIAL_FACES[name][[0, 2]]).astype(int).clip(0)
    return box_mask((left, top, right, bottom))


def measure(measurements: Sequence[Measurement], sense_occlusion: bool, progress: Callable[[float], None]) -> None:
    """For several models on the same photos, whose faces are found once."""
    photos = measurements[0].photos
    centred = measurements[0].dataset.centred
    masks = [_partial_mask(name) for name in PARTIAL_FACES]
    own = threading.local()

    def sighted(image: np.ndarray) -> DetectedFace | None:
        own.sequence = getattr(own, "sequence", None) or FrameSequence(FacePipeline(), sense_occlusion)
        faces = {detected.landmarks: detected for detected in own.sequence.detect(image)}
        return faces[labelled_face(list(faces), size_of(image), centred)] if faces else None

    def answered(
        face: DetectedFace | None, mask: np.ndarray | None = None, in_frame: bool = False
    ) -> list[Evidence | None]:
        if face is None:
            return [None] * len(measurements)
        if mask is not None and in_frame:
            mask = PictureMask(mask, ALIGNED_SIZE).render(face.aligned.matrix, ALIGNED_SIZE)
        masked = [masked_face(face, mask)]
        return [
            own.sequence.answer(each.classifier, masked, DEFAULT_COMMITTEE).faces[0].evidence for each in measurements
        ]

    def read(number: int, photo: Path) -> list[list[Evidence | None]]:
        """By condition, then by model."""
        try:
            image = read_photo(photo)
        except SplitFaceError:
            return [answered(None)] * len(CONDITIONS)
        face = sighted(image)
        in_frame = size_of(image) == ALIGNED_SIZE  # CelebA's own frame, where `predict --mask` would put it
        painted = [answered(face, mask, in_frame) for mask in (None, *masks)]
        return [*painted, answered(sighted(DIM_WEBCAM(image, np.random.default_rng(number))))]

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for number, conditions in enumerate(pool.map(read, range(len(photos)), photos)):
            for measurement, row in zip(measurements, zip(*conditions, strict=True), strict=True):
                measurement.add(number, row)
            progress((number + 1) / len(photos))
    finally:
        pool.shutdown(cancel_futures=True)
