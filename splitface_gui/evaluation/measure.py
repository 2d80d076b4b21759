"""Reading every test photo under every condition, with the code that `predict` uses."""

import dataclasses
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.datasets.provenance import trained_on
from splitface_gui.datasets.splits import Dataset, Split, attribute_key
from splitface_gui.errors import SplitFaceError
from splitface_gui.evaluation.conditions import WHOLE, Condition
from splitface_gui.face.affine import size_of
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.committees import vote
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.sources.photo import read_photo

_MISTAKES = 8  # how many the report shows


class Outputs(NamedTuple):
    """What a model gave for all N photos under one condition."""

    found: np.ndarray  # (N,)
    logits: np.ndarray  # (N, 16, the model's attributes)
    visible: np.ndarray  # (N, 14)
    reliable: np.ndarray  # (N, the model's attributes), for the default committee
    seen: np.ndarray  # (N, the model's attributes)


class Mistake(NamedTuple):
    photo: Path
    attribute: str
    score: float
    image: np.ndarray  # as the networks saw it


def _frequencies(dataset: Dataset, tested: Split) -> np.ndarray:
    """How often each attribute is present in the training split, or in the tested photos if training has no label."""
    train, test = (
        np.ma.masked_array(split.labels, ~split.known).mean(axis=0) for split in (dataset.splits["train"], tested)
    )
    return np.where(np.ma.getmaskarray(train), test, train)


class Measurement:
    """One model's outputs for some photos of one data set, with their labels. `measure` fills in the outputs."""

    def __init__(
        self, classifier: AttributeClassifier, dataset: Dataset, split: Split, conditions: Sequence[Condition]
    ) -> None:
        model = classifier.model
        labelled = split.known.sum(axis=0)
        theirs = {attribute_key(name): column for column, name in enumerate(dataset.attributes) if labelled[column]}
        # Only the model's outputs that the data set labels are scored.
        self.columns = [column for column, name in enumerate(model.attributes) if attribute_key(name) in theirs]
        if not self.columns:
            raise SplitFaceError(
                f"on these photos, {dataset.name} labels none of the attributes that {model.name} reads; "
                f"its labels are {', '.join(dataset.attributes)}"
            )
        self.classifier = classifier
        self.dataset = dataset
        self.photos = split.photos
        self.conditions = {condition.name: condition for condition in conditions}
        self.attributes = [model.attributes[column] for column in self.columns]
        label_columns = [theirs[attribute_key(name)] for name in self.attributes]
        self.labels = split.labels[:, label_columns]
        self.known = split.known[:, label_columns]
        self.guesses = np.broadcast_to(_frequencies(dataset, split)[label_columns], self.labels.shape)
        # With no face to read, a model answers with its own priors. An uncalibrated one has none, and guesses.
        priors = classifier.calibration.priors[self.columns]
        self._priors = np.where(priors == 0.5, self.guesses, priors)
        self.trained_on = trained_on(model, dataset, split.photos)
        count = len(split)
        # The photos that are read under each condition. If it has a limit, they are spread evenly.
        self.rows = {
            each.name: np.linspace(0, count - 1, min(count, each.limit or count)).round().astype(int)
            for each in conditions
        }
        self.outputs = {
            name: Outputs(
                np.zeros(count, bool),
                np.zeros((count, len(PREDICTORS), len(model.attributes)), np.float32),
                np.zeros((count, len(SEGMENTS)), bool),
                *np.zeros((2, count, len(model.attributes)), bool),
            )
            for name in self.conditions
        }
        self.sensed = np.zeros(count)  # the fraction of each aligned face that occlusion sensing hid
        self.clearest: dict[str, Evidence] = {}  # for each attribute, the positive face with the highest score
        self.mistakes: list[Mistake] = []  # the most confident errors on whole faces, at most one for each photo
        # Nobody's face is captioned as "not Attractive", unless only judgemental attributes are tested.
        judgemental = np.array([classifier.records[name].judgemental for name in self.attributes])
        self._may_picture = ~judgemental | judgemental.all()

    def or_priors(self, scores: np.ndarray, answered: np.ndarray) -> np.ndarray:
        """The scores of the labelled attributes, with the model's priors for the photos that got no answer."""
        return np.where(answered[:, None], scores[:, self.columns], self._priors)

    def scores(self, condition: str = WHOLE, committee: str = DEFAULT_COMMITTEE, thresholds: bool = True) -> np.ndarray:
        """A committee's scores, in the shape of `labels`. Without `thresholds`, every predictor's is 0.5."""
        outputs = self.outputs[condition]
        calibration = self.classifier.calibration
        if not thresholds:
            calibration = dataclasses.replace(calibration, thresholds=np.full_like(calibration.thresholds, 0.5))
        return self.or_priors(vote(committee, outputs.logits, outputs.visible, calibration).scores, outputs.found)

    def add(self, row: int, condition: str, evidence: Evidence) -> None:
        outputs = self.outputs[condition]
        outputs.found[row] = True
        outputs.logits[row] = evidence.prediction.logits
        outputs.visible[row] = evidence.visible
        outputs.reliable[row] = evidence.reliable
        outputs.seen[row] = evidence.seen
        if condition == WHOLE:
            self.sensed[row] = evidence.detected.sensed.mean()
            self._keep_for_report(row, evidence)

    def _keep_for_report(self, row: int, evidence: Evidence) -> None:
        for n in np.flatnonzero(self.labels[row] & self.known[row]):
            name, column = self.attributes[n], self.columns[n]
            if evidence.scores[column] >= self.clearest.get(name, evidence).scores[column]:
                self.clearest[name] = evidence
        scores = evidence.scores[self.columns]
        wrong = ((scores >= 0.5) != self.labels[row]) & self.known[row] & self._may_picture
        if wrong.any():
            worst = np.where(wrong, np.abs(scores - 0.5), -1).argmax()
            mistake = Mistake(self.photos[row], self.attributes[worst], float(scores[worst]), evidence.image)
            self.mistakes = sorted([*self.mistakes, mistake], key=lambda each: -abs(each.score - 0.5))[:_MISTAKES]


def measure(
    measurements: Sequence[Measurement],
    sense_occlusion: bool = True,
    progress: Callable[[float], None] = lambda _: None,
) -> None:
    """Fill in the measurements of several models on the same photos and conditions. They share the face finding."""
    first = measurements[0]
    local = threading.local()

    def find(image: np.ndarray) -> DetectedFace | None:
        local.sequence = getattr(local, "sequence", None) or FrameSequence(FacePipeline(), sense_occlusion)
        faces = {detected.landmarks: detected for detected in local.sequence.detect(image)}
        return faces[labelled_face(list(faces), size_of(image), first.dataset.centred)] if faces else None

    def read(row: int) -> list[tuple[Measurement, str, Evidence]]:
        try:
            image = read_photo(first.photos[row])
        except SplitFaceError:
            return []
        if (whole := find(image)) is None:
            return []
        results = []
        for name, _, mask, alter, _ in first.conditions.values():
            if row not in first.rows[name]:
                continue
            if face := (find(alter(image, whole, np.random.default_rng(row))) if alter else whole):
                masked = [masked_face(face, mask(face) if mask else None)]
                for each in measurements:
                    reading = local.sequence.answer(each.classifier, masked, DEFAULT_COMMITTEE)
                    results.append((each, name, reading.faces[0].evidence))
        return results

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for row, results in enumerate(pool.map(read, range(len(first.photos)))):
            for measurement, condition, evidence in results:
                measurement.add(row, condition, evidence)
            progress((row + 1) / len(first.photos))
    finally:
        pool.shutdown(cancel_futures=True)
