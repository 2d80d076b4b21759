"""Distillation: a pruned copy of a network, the student, learns to answer as the original, its teacher, does."""

from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.recipes.live.channel_pruning import prune_channels
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import MIRRORED_SEGMENTS
from splitface_gui.model.architectures import ARCHITECTURES, Architecture, architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import weighted_logit
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, full_input, segment_inputs
from splitface_gui.model.int8 import Ranges
from splitface_gui.model.layers import Conv, normalised
from splitface_gui.model.network import Network
from splitface_gui.model.resnet import stems_of
from splitface_gui.model.weights import load_network
from splitface_gui.training.examples import Examples, Sample
from splitface_gui.training.learner import Learner
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.stages import Stages
from splitface_gui.zoo.models import THINNED_FROM, ModelFolder

_VOTE = 6  # the committee's weight in the loss. FULL and GP together have 1, and so have the segments
_DETAIL = 0.1  # the weight of the relative squared error of FULL's detail layer, which taught attributes read
_MIRRORED_PREDICTORS = np.r_[:FIRST_SEGMENT, FIRST_SEGMENT + MIRRORED_SEGMENTS]


def _detail_layer(model: ModelFolder) -> str:
    return f"full_trunk.{architecture_of(model).detail_layers[0]}"


def mirrored(sample: Sample) -> Sample:
    boxes = sample.boxes[MIRRORED_SEGMENTS]
    boxes[:, [0, 2]] = ALIGNED_SIZE[0] - boxes[:, [2, 0]]
    return sample._replace(image=cv2.flip(sample.image, 1), boxes=boxes, visible=sample.visible[MIRRORED_SEGMENTS])


class TeacherBatch(NamedTuple):
    """A batch of faces, each followed by its mirror image, with what the teacher made of them."""

    full: np.ndarray
    crops: np.ndarray
    visible: np.ndarray
    detail: np.ndarray  # FULL's detail layer
    logits: np.ndarray  # the mean over a face and its mirror image, which is right more often than either


class TeacherExamples:
    """Addressed by number, as `Examples` are. The teacher runs in 8 bits, at a fraction of the student's cost."""

    def __init__(self, examples: Examples, teacher: ModelFolder, student: Architecture) -> None:
        self._examples = examples
        self._teacher = teacher
        self._student = student
        self._scale = np.float32(teacher.activation_ranges[_detail_layer(teacher)][1] / 255)

    def __getitem__(self, numbers: range) -> TeacherBatch:
        samples = [each for sample in map(self._examples.sample, numbers) for each in (sample, mirrored(sample))]
        runtime = CpuRuntime.of(self._teacher)
        read = [runtime.predict(each.image[None], each.boxes[None], each.visible[None])[0] for each in samples]
        logits = np.stack([each.logits for each in read])
        of_mirror_images = logits[np.arange(len(logits)) ^ 1][:, _MIRRORED_PREDICTORS]
        side = self._student.segment_side
        return TeacherBatch(
            np.stack([full_input(each.image, self._student.full_size) for each in samples]),
            np.concatenate([segment_inputs(each.image, each.boxes[each.visible], side) for each in samples]),
            np.stack([each.visible for each in samples]),
            np.stack([each.activations[FULL][0] for each in read]) * self._scale,
            (logits + of_mirror_images) / 2,
        )


class Student(Learner):
    """Its loss is against the teacher alone. Labels are noisier, and the teacher has learnt what they hold."""

    def __init__(self, network: Network, priors: np.ndarray, recipe: Recipe, committee: Calibration) -> None:
        super().__init__(network, priors, replace(recipe, freeze_early_layers=False))
        layers = list(network.full_trunk.children())
        shared = ARCHITECTURES[recipe.architecture].detail_layers[0] + 1
        self._to_detail, self._after_detail = layers[:shared], layers[shared:]
        self.freeze(stems_of(network))
        # The first stage's normalisation has ImageNet's statistics, so a batch's own would change what it gives.
        self.frozen += [layer.norm for part in self._to_detail for layer in part.modules() if isinstance(layer, Conv)]
        parts = committee.kept * committee.weights, committee.gains, committee.offsets
        self._committee = [torch.tensor(part).float() for part in parts]

    def forward(self, _fraction: float, *batch: Tensor) -> Tensor:
        pixels, crops, visible, teacher_detail, teacher_logits = batch
        detail = nn.Sequential(*self._to_detail)(normalised(pixels))
        full = self.network.full_branch(nn.Sequential(*self._after_detail)(detail))
        logits = self.network.outputs(full, crops, visible).logits
        errors = functional.binary_cross_entropy_with_logits(logits, teacher_logits.sigmoid(), reduction="none").mean(
            dim=2
        )
        # The vote has a term of its own, so that FULL makes up for what the smaller crops no longer show.
        committee = [part.to(logits.device) for part in self._committee]
        voted, teacher_vote = (weighted_logit(each, visible, *committee) for each in (logits, teacher_logits))
        loss = _VOTE * functional.binary_cross_entropy_with_logits(voted, teacher_vote.sigmoid())
        variance = teacher_detail.flatten(0, 2)[::16].var(dim=0).mean()
        loss += _DETAIL * functional.mse_loss(detail.permute(0, 2, 3, 1).float(), teacher_detail) / variance
        of_segments = errors[:, FIRST_SEGMENT:][visible]
        return loss + errors[:, :FIRST_SEGMENT].mean() + of_segments.sum() / max(1, len(of_segments))


class Distillation(Stages):
    """Trains a thinner network to imitate the model that the run starts from."""

    @property
    def _teacher(self) -> ModelFolder:
        assert self.run.start is not None
        return self.run.start

    def _begin(self) -> Learner:
        if self._teacher.attributes != self.run.attributes:
            raise SplitFaceError(f"thinning {self._teacher.name} needs photos labelled with its own attributes")
        if not self.run.resumes:
            self._take_best_channels()
        return Student(self._network, self._priors, self.run.recipe, Calibration.of(self._teacher))

    def _take_best_channels(self) -> None:
        network = load_network(self._teacher)
        prune_channels(network, self._network, lambda: self._read_sample(network))
        self._network.load_state_dict(network.state_dict())

    def train(self) -> None:
        run = self.run
        examples = Examples(run.faces, run.attributes, run.recipe)
        batches = TeacherExamples(examples, self._teacher, self._architecture)
        run.fit(self._loop, batches, "thinning", 1, self._accuracy)

    def finish(self) -> tuple[bytes, dict[str, Any]]:
        weights, record = super().finish()
        return weights, record | {"training": record["training"] | {THINNED_FROM: self._teacher.sha256}}

    def _quantise(self) -> Ranges:
        """The detail layer keeps its range, since taught attributes read its bytes."""
        layer = _detail_layer(self._teacher)
        return super()._quantise() | {layer: self._teacher.activation_ranges[layer]}
