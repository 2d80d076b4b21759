"""Making a trained network thinner: keep its most useful channels, then teach it to answer as it did before."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.model.architectures import ARCHITECTURES, architecture_of
from splitface_gui.model.backward import kept_layers
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, segment_inputs
from splitface_gui.model.int8 import Ranges
from splitface_gui.model.network import Network
from splitface_gui.model.resnet import Block, blocks_of
from splitface_gui.model.runtime import Activations
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network
from splitface_gui.training.examples import Examples
from splitface_gui.training.learner import Learner
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.stages import Stages
from splitface_gui.training.validation import score
from splitface_gui.zoo.models import THINNED_FROM, ModelFolder

_MEASURED_FACES = 96  # whole, and as many occluded
# Weights in the loss, beside the cross-entropy of the predictors' scores.
_VOTE = 6
_FEATURES = 0.03  # of their relative squared error


@contextmanager
def _outputs_of(layers: Sequence[nn.Module]) -> Iterator[list[list[Tensor]]]:
    """For each layer, all that it gives within the block."""
    outputs: list[list[Tensor]] = [[] for _ in layers]
    with ExitStack() as hooks:
        for layer, given in zip(layers, outputs, strict=True):
            hooks.enter_context(layer.register_forward_hook(lambda _, __, output, to=given: to.append(output)))
        yield outputs


def best_channels(covariance: Tensor, worth: Tensor, count: int) -> Tensor:
    """Greedily, those from which a linear map best restores all. `worth` weighs each channel's error."""
    left = covariance.clone()
    chosen: list[int] = []
    for _ in range(count):
        variances = left.diagonal().clamp(min=1e-9)
        gains = worth @ left.square() / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        left = left - left[:, best].outer(left[best]) / variances[best]
    return torch.tensor(sorted(chosen))


@torch.no_grad()
def thin(block: Block, width: int, inner: Tensor) -> None:
    """The second convolution reads each lost channel off the kept ones. `inner` is (samples, channels) between them."""
    first, second = block.convolutions
    covariance = inner.double().T.cov()
    kernel = nn.utils.fuse_conv_bn_eval(second.conv, second.norm).weight
    kept = best_channels(covariance, kernel.double().square().sum(dim=(0, 2, 3)), width)
    restoring = (covariance[:, kept] @ covariance[kept][:, kept].pinverse()).float()
    firsts = {name: value[kept] if value.dim() else value for name, value in first.state_dict().items()}
    seconds = second.state_dict()
    seconds["conv.weight"] = torch.einsum("oihw,ik->okhw", second.conv.weight, restoring)
    mean = inner.mean(dim=0)
    seconds["norm.running_mean"] -= second.conv.weight.sum(dim=(2, 3)) @ (mean - restoring @ mean[kept])
    block.resize(width)
    for layer, state in zip(block.convolutions, (firsts, seconds), strict=True):
        layer.load_state_dict(state)


class Lesson(NamedTuple):
    """A batch, with what the teacher made of it."""

    early: np.ndarray  # FULL's detail layer, up to which the two networks are the same
    crops: np.ndarray
    visible: np.ndarray
    logits: np.ndarray
    full_features: np.ndarray
    segment_features: np.ndarray  # pooled, as the two grids differ


class Lessons:
    """Addressed by number, as `Examples` are. The teacher runs in 8 bits, at a fraction of the pupil's cost."""

    def __init__(self, examples: Examples, teacher: ModelFolder, side: int) -> None:
        self._examples = examples
        self._teacher = teacher
        self._side = side
        network = load_network(teacher)
        names = {layer: name for name, layer in network.named_modules()}
        of_full, of_segments = architecture_of(teacher).detail_layers

        def reader(trunk: nn.Module, first: int, place: int) -> Callable[[Activations], np.ndarray]:
            """Of one layer's output, as numbers."""
            layer = list(trunk.children())[place]
            index = kept_layers(trunk, first).index(layer)
            scale = np.float32(teacher.activation_ranges[names[layer]][1] / 255)
            return lambda kept: kept[index] * scale

        self._early = reader(network.full_trunk, of_full, of_full)
        self._full = reader(network.full_trunk, of_full, -1)
        self._segment = reader(network.segment_trunks[0], of_segments, -1)

    def __getitem__(self, numbers: range) -> Lesson:
        scenes = [self._examples.scene(number) for number in numbers]
        runtime = CpuRuntime.of(self._teacher)
        read = [runtime.predict(each.image[None], each.boxes[None], each.visible[None])[0] for each in scenes]
        kept = [each.activations or {} for each in read]
        segments = [self._segment(layers) for each in kept for row, layers in each.items() if row != FULL]
        return Lesson(
            np.stack([self._early(each[FULL]) for each in kept]),
            np.concatenate([segment_inputs(each.image, each.boxes[each.visible], self._side) for each in scenes]),
            np.stack([each.visible for each in scenes]),
            np.stack([each.logits for each in read]),
            np.stack([self._full(each[FULL]) for each in kept]),
            np.array([features.mean(axis=(0, 1)) for features in segments], np.float32),
        )


def _relative_error(features: Tensor, wanted: Tensor) -> Tensor:
    return functional.mse_loss(features.float(), wanted) / wanted.var(dim=0).mean()


class Pupil(Learner):
    """Its loss is against the teacher alone. Labels are noisier, and the teacher has learnt what they hold."""

    def __init__(self, network: Network, priors: np.ndarray, recipe: Recipe, committee: Calibration) -> None:
        super().__init__(network, priors, recipe)
        layers = list(network.full_trunk.children())
        shared = ARCHITECTURES[recipe.architecture].detail_layers[0] + 1
        self.freeze([*network.early_layers(), *layers[:shared]])
        self._after_detail = layers[shared:]
        self._committee = [
            torch.tensor(part).float() for part in (committee.weights, committee.gains, committee.offsets)
        ]

    def _voted(self, logits: Tensor, visible: Tensor) -> Tensor:
        """By the teacher's `weighted` committee."""
        weights, gains, offsets = (part.to(logits.device) for part in self._committee)
        says = weights * functional.pad(visible, (FIRST_SEGMENT, 0), value=True)[:, :, None]
        return gains * (says * logits).sum(dim=1) / says.sum(dim=1) + offsets

    def forward(self, _share: float, *batch: Tensor) -> Tensor:
        early, crops, visible, wanted, full_wanted, segments_wanted = batch
        network = self.network
        full = network.full_branch(nn.Sequential(*self._after_detail)(early.permute(0, 3, 1, 2)))
        with _outputs_of([network.segment_trunks[0]]) as (trunk,):
            logits = network.with_segments(full, crops, visible)
        errors = functional.binary_cross_entropy_with_logits(logits, wanted.sigmoid(), reduction="none").mean(dim=2)
        # The vote has a term of its own, so that FULL makes up for what the smaller crops no longer show.
        voted, wanted_vote = (self._voted(each, visible) for each in (logits, wanted))
        loss = _VOTE * functional.binary_cross_entropy_with_logits(voted, wanted_vote.sigmoid())
        loss += errors[:, :FIRST_SEGMENT].mean()
        loss += _FEATURES * _relative_error(full.features.permute(0, 2, 3, 1), full_wanted)
        if len(crops) > 1:
            loss += errors[:, FIRST_SEGMENT:][visible].mean()
            loss += _FEATURES * _relative_error(trunk[0].mean(dim=(2, 3)), segments_wanted)
        return loss


class Thinning(Stages):
    """Trains a thinner network to imitate the model that the run starts from."""

    @property
    def _teacher(self) -> ModelFolder:
        assert self.run.start is not None
        return self.run.start

    def _begin(self) -> Learner:
        if not self.run.resumes:
            self._take_best_channels()
        return Pupil(self._network, self._priors, self.run.recipe, Calibration.of(self._teacher))

    def _take_best_channels(self) -> None:
        network = load_network(self._teacher)
        blocks = blocks_of(network)
        with _outputs_of([block.convolutions[0] for block in blocks]) as inners:
            for occluded in (False, True):
                score(TorchRuntime(network, self._architecture, "cpu"), self.run.faces, occluded, _MEASURED_FACES)
        for block, thinner, inner in zip(blocks, blocks_of(self._network), inners, strict=True):
            if thinner.width < block.width:
                thin(block, thinner.width, torch.cat(inner).permute(0, 2, 3, 1).flatten(0, 2))
        self._network.load_state_dict(network.state_dict())

    def train(self) -> None:
        run = self.run
        examples = Examples(run.faces, run.attributes, run.recipe)
        lessons = Lessons(examples, self._teacher, self._architecture.segment_side)
        run.descend(self._loop, lessons, "thinning", 1, self._accuracy)

    def finish(self) -> tuple[bytes, dict[str, Any]]:
        weights, record = super().finish()
        return weights, record | {"training": record["training"] | {THINNED_FROM: self._teacher.sha256}}

    def _ranges(self) -> Ranges:
        """Frozen layers keep theirs, and so give the very bytes that attributes were taught on."""
        frozen = {layer for part in self._learner.frozen for layer in part.modules()}
        theirs = self._teacher.activation_ranges
        kept = [name for name, layer in self._network.named_modules() if layer in frozen and name in theirs]
        return super()._ranges() | {name: theirs[name] for name in kept}
