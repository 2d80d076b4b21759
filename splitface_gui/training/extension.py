"""Adding attributes to a model as new outputs. Its weights are frozen, so its own attributes do not change."""

import time
from typing import Any

import numpy as np
import torch

from splitface_gui.datasets.face_cache import FaceCache
from splitface_gui.datasets.splits import Dataset, attribute_key
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import AlignedFace
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import active, vote
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, GP, PREDICTORS
from splitface_gui.model.network import Network
from splitface_gui.model.weights import load_network, packed
from splitface_gui.training import advice, calibrate
from splitface_gui.training.examples import augmented, random_occlusion
from splitface_gui.training.learner import attribute_axis
from splitface_gui.training.linear_probe import Linear, cross_val_predict, platt, ridge, stratified_folds
from splitface_gui.training.progress import ProgressLog
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.validation import Scored, face_inputs, validation_mask
from splitface_gui.zoo.models import ModelFolder

MAX_PHOTOS = 5000  # their features are held in memory, and an output this small gains little from more
_FEATURES = 256  # the most that any output layer takes
_EXAMPLES = 400  # scarce faces are varied until there are about this many
_MAX_COPIES = 16
_PRIOR_FACES = 30  # the ridge penalty weighs as much as this many faces


def new_columns(dataset: Dataset, start: ModelFolder) -> list[int]:
    """The data set's attributes that the model lacks."""
    theirs = set(map(attribute_key, start.attributes))
    columns = [column for column, name in enumerate(dataset.attributes) if attribute_key(name) not in theirs]
    if not columns:
        raise SplitFaceError(
            f"{start.name} already reads every attribute that {dataset.name} labels, so there is none to add; "
            "to train them anew, do not keep its attributes"
        )
    return columns


def extended(start: ModelFolder, weights: np.ndarray, biases: np.ndarray) -> Network:
    """The model's network with more outputs, from (16, outputs, features) weights and (16, outputs) biases."""
    network: Network = architecture_of(start).network(len(start.attributes) + biases.shape[1])
    rows: dict[str, int | slice] = {"full_head": FULL, "fusion_head.3": GP, "segment_head": slice(FIRST_SEGMENT, None)}
    state = network.state_dict()
    for name, value in load_network(start).state_dict().items():
        if (axis := attribute_axis(name, value)) is None:
            state[name].copy_(value)
            continue
        old, new = state[name].split([len(start.attributes), biases.shape[1]], axis)
        old.copy_(value)
        layer, _, kind = name.rpartition(".")
        if layer not in rows:  # the part that the segments have in common
            new.zero_()
        else:
            given = weights[..., : value.shape[-1]] if kind == "weight" else biases
            new.copy_(torch.tensor(given[rows[layer]]))
    return network.eval()


def fit_output(features: np.ndarray, targets: np.ndarray, folds: np.ndarray, copies: int) -> tuple[Linear, np.ndarray]:
    """One predictor's output for one attribute, and each example's held-out logit. A face has `copies` examples."""
    weights = np.full(len(features), 1 / copies)

    def fit(rows: np.ndarray | slice) -> Linear:
        return ridge(features[rows], targets[rows], weights[rows], _PRIOR_FACES * copies / features.shape[1])

    outputs = cross_val_predict(fit, features, folds)[:, None]
    # Each fold is left out of its own scaling too, or the committee would favour the predictors that were lucky.
    logits = cross_val_predict(lambda rows: platt(outputs[rows], targets[rows], weights[rows]), outputs, folds)
    line, scaling = fit(slice(None)), platt(outputs, targets, weights)
    return Linear(scaling.weights * line.weights, float(scaling(np.array([line.bias])))), logits


class Extension:
    """Fits the new outputs to the features that the 8-bit runtime gives, and calibrates them by cross-validation."""

    def __init__(self, start: ModelFolder, faces: FaceCache, dataset: Dataset, recipe: Recipe) -> None:
        columns = new_columns(dataset, start)
        self.attributes = tuple(dataset.attributes[column] for column in columns)
        self.labels = faces.labels[:, columns]
        self.known = faces.known[:, columns]
        self._start = start
        self._faces = faces
        self._dataset = dataset
        self._recipe = recipe
        self._copies = int(np.clip(_EXAMPLES // len(faces), 2, _MAX_COPIES))
        for name, count in zip(self.attributes, calibrate.minority_count(self.labels, self.known), strict=True):
            if count < 2:
                raise SplitFaceError(f"{name} needs at least two faces with it and two without, besides the test split")

    def finish(self, progress: ProgressLog) -> tuple[bytes, dict[str, Any]]:
        """The weights and their record."""
        began = time.monotonic()
        features, visible = self._features(progress)
        weights, biases, logits = self._fit(features, visible, progress)
        whole, partial = (Scored(logits[:, copy], visible[:, copy], self.labels) for copy in (0, 1))
        kept = np.ones(biases.shape, bool)
        kept[GP:] = bool(architecture_of(self._start).segment_side)
        priors = calibrate.smoothed_fraction(self.labels, self.known)
        added = calibrate.calibrate(
            whole, partial, self.known, priors, np.zeros_like(priors), kept, np.zeros(kept.shape)
        )
        present = vote("weighted", whole.logits, whole.visible, added).scores >= 0.5
        for note in advice.on_cross_validation(self.attributes, present, self.labels, self.known):
            progress.note(note)
        progress.report("done", 1, accuracy=float(added.committee_accuracy.mean()))
        before = Calibration.of(self._start).to_json()
        arrays = {name: part for name, part in added.to_json().items() if name != "map_scales"}
        calibration = {name: np.hstack([before[name], part]).tolist() for name, part in arrays.items()}
        # The new attributes' maps can be measured only once the model is written.
        scales = {kind: known + [max(known)] * len(self.attributes) for kind, known in before["map_scales"].items()}
        return packed(extended(self._start, weights, biases)), {
            "attributes": self._start.attributes + self.attributes,
            "activation_ranges": self._start.activation_ranges,
            "calibration": calibration | {"map_scales": scales},
            "training": {
                "dataset": self._dataset.name,
                "training_faces": len(self._faces),
                "examples": len(self._faces) * self._copies,
                "minutes": round((time.monotonic() - began) / 60, 1),
                "device": "cpu",
                "started_from": self._start.sha256,
                "added": self.attributes,
            },
        }

    def _views(self, index: int) -> list[tuple[AlignedFace, np.ndarray]]:
        """Copies of a face with their hidden pixels: one whole, one with the validation mask, the rest augmented."""
        face = self._faces[index]
        random = np.random.default_rng([self._recipe.seed, index])
        views = [(face, face.outside), (face, face.outside | validation_mask(index))]
        while len(views) < self._copies:
            changed, _ = augmented(face, self._recipe, random)
            views.append((changed, random_occlusion(changed, self._recipe, random)))
        return views

    def _features(self, progress: ProgressLog) -> tuple[np.ndarray, np.ndarray]:
        """The (faces, copies, 16, features) inputs of the output layers, and (faces, copies, 14) visible flags.

        The runtime returns only logits, so the features are read through added outputs with identity weights.
        """
        architecture = architecture_of(self._start)
        identity = np.tile(np.eye(_FEATURES), (len(PREDICTORS), 1, 1))
        network = extended(self._start, identity, np.zeros(identity.shape[:2]))
        runtime = CpuRuntime(predictor_graphs(network, self._start.activation_ranges, architecture), architecture)
        report = progress.callback("reading faces")
        features = np.empty((len(self._faces), self._copies, len(PREDICTORS), _FEATURES), np.float32)
        visible = []
        for index in range(len(self._faces)):
            images, boxes, flags = map(np.stack, zip(*(face_inputs(*view) for view in self._views(index)), strict=True))
            features[index] = [each.logits[:, -_FEATURES:] for each in runtime.predict(images, boxes, flags)]
            visible.append(flags)
            report((index + 1) / len(self._faces))
        return features, np.stack(visible)

    def _fit(self, features: np.ndarray, visible: np.ndarray, progress: ProgressLog) -> list[np.ndarray]:
        """The weights, the biases, and held-out (faces, copies, 16, attributes) logits."""
        report = progress.callback("fitting")
        predictors = len(PREDICTORS) if architecture_of(self._start).segment_side else 1
        weights = np.zeros((len(PREDICTORS), len(self.attributes), _FEATURES))
        biases = np.zeros(weights.shape[:2])
        logits = np.zeros((*features.shape[:3], len(self.attributes)))
        targets = calibrate.platt_targets(self.labels, self.known)
        for column in range(len(self.attributes)):
            known = self.known[:, column]
            folds = stratified_folds(np.where(known, self.labels[:, column], -1), np.arange(len(known)))
            for row in range(predictors):
                faces, copies = np.nonzero(active(visible)[..., row] & known[:, None])
                if len(faces):
                    (weights[row, column], biases[row, column]), logits[faces, copies, row, column] = fit_output(
                        features[faces, copies, row], targets[faces, column], folds[faces], self._copies
                    )
            report((column + 1) / len(self.attributes))
        return [weights, biases, logits]
