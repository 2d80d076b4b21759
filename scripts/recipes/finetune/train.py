"""Fine-tune a model that reads CelebA's 40 attributes, so that it reads six more and suits other people too.

The same command resumes a stopped run. The layers that taught attributes read keep their weights and their ranges.
"""

import argparse
import dataclasses
import statistics
from pathlib import Path

import numpy as np
import torch
from torch import nn

from scripts.recipes.finetune.examples import Examples
from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES, CELEBA, LabelledPhotos
from scripts.recipes.finetune.learner import LateLearner
from scripts.recipes.finetune.movements import MOVEMENTS
from scripts.recipes.finetune.targets import earlier_scores, soft_targets
from scripts.recipes.live.channel_pruning import prune_channels
from scripts.recipes.released import celeba_only
from splitface_gui.datasets.provenance import LEARNT_FROM
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.calibration import Calibration, logit
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.devices import choose_device
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.int8 import Ranges, measuring_ranges
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network, packed
from splitface_gui.training.calibrate import calibrate, smoothed_fraction
from splitface_gui.training.gptq import gptq_rounding
from splitface_gui.training.loop import Loop
from splitface_gui.training.processes import Processes
from splitface_gui.training.progress import CHECKPOINT_FILE, ProgressLog
from splitface_gui.training.recipe import Recipe, load_recipe
from splitface_gui.training.train import write_trained
from splitface_gui.training.validation import score
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL, ModelFolder

_TRAINING_PRIOR = 0.05  # up to this share of the examples has each added attribute
# The added attributes are rare in photos, and common in front of a camera. Their scores are shifted to these priors.
_CAMERA_PRIORS = dict.fromkeys(MOVEMENTS, 0.25) | {"Wearing_Sunglasses": 0.1}
_PRUNING_FACES, _RANGE_FACES = 400, 96
_STEPS_BETWEEN_REPORTS = 20


def _learner(start: ModelFolder, recipe: Recipe, photos: LabelledPhotos) -> LateLearner:
    """The model's weights with untrained outputs added, pruned if the recipe's architecture is thinner."""
    architecture, source = ARCHITECTURES[recipe.architecture], load_network(start)
    network = architecture.network(len(ATTRIBUTES))
    if recipe.architecture != start.architecture:
        floats = TorchRuntime(source, architecture, "cpu")
        prune_channels(source, network, lambda: score(floats, photos, limit=_PRUNING_FACES))
    learner = LateLearner(network, np.full(len(ATTRIBUTES), _TRAINING_PRIOR), recipe)
    learner.start_from(source, start.attributes, ATTRIBUTES)
    return learner


def _train(loop: Loop, examples: Examples, epoch: int, progress: ProgressLog) -> None:
    losses = []
    for loss in loop.steps(examples, epoch, 1, progress.should_stop):
        losses.append(loss)
        if len(losses) == _STEPS_BETWEEN_REPORTS:
            progress.report("fine-tuning", loop.position.fraction, loss=statistics.fmean(losses))
            losses.clear()


def _quantise(learner: LateLearner, start: ModelFolder, recipe: Recipe, photos: LabelledPhotos) -> Ranges:
    """Round the trained layers' weights for the 8-bit runtime, and measure their ranges."""
    network, late = learner.network, nn.ModuleList(learner.late_layers)
    floats = TorchRuntime(network, ARCHITECTURES[recipe.architecture], "cpu")
    with gptq_rounding(late), measuring_ranges(network) as ranges:
        for occluded in (False, True):
            score(floats, photos, occluded, _RANGE_FACES)
    trained = set(late.modules())
    names = {name for name, layer in network.named_modules() if layer in trained}
    return {name: each if name in names else start.activation_ranges[name] for name, each in ranges.items()}


def _calibration(
    learner: LateLearner, ranges: Ranges, start: ModelFolder, recipe: Recipe, photos: LabelledPhotos
) -> Calibration:
    network = learner.network
    architecture = ARCHITECTURES[recipe.architecture]
    runtime = CpuRuntime(predictor_graphs(network, ranges, architecture), architecture)
    whole, partial = score(runtime, photos), score(runtime, photos, occluded=True)
    # The 40 are calibrated on CelebA alone, so that their accuracies stay comparable with guessing on it.
    added = np.isin(ATTRIBUTES, ADDED)
    known = photos.known & (added | (photos.sources == "celeba")[:, None])
    priors = smoothed_fraction(photos.labels, known)
    priors[: len(CELEBA)] = Calibration.of(start).priors
    kept, offsets = learner.kept.numpy(), added * (logit(priors) - logit(np.array(_TRAINING_PRIOR)))
    fitted = calibrate(whole, partial, known, priors, offsets, kept, np.zeros(kept.shape))
    shifted = np.array([_CAMERA_PRIORS.get(name, prior) for name, prior in zip(ATTRIBUTES, priors, strict=True)])
    return dataclasses.replace(fitted, priors=shifted, offsets=fitted.offsets + logit(shifted) - logit(priors))


def finetune(data: Path, recipe: Recipe, start: ModelFolder, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    photos, device = LabelledPhotos(data, "train"), choose_device("auto")
    targets = soft_targets(photos.ternary_labels, earlier_scores(photos, data), photos.sources == "celeba")
    torch.manual_seed(recipe.seed)
    learner = _learner(start, recipe, photos)
    run = {"start": start.sha256, "faces": len(photos)}
    loop = Loop(learner, recipe, Processes(torch.device(device)), output / CHECKPOINT_FILE, run)
    _train(loop, Examples(photos, targets, recipe), len(photos), ProgressLog(output))
    learner.cpu()

    validation = LabelledPhotos(data, "validation")
    ranges = _quantise(learner, start, recipe, photos)
    training = {
        "dataset": "CelebA",
        "training_faces": len(photos),
        "validation_faces": len(validation),
        "examples": loop.position.examples,
        "minutes": round(loop.position.seconds / 60, 1),
        "device": device,
        "started_from": start.sha256,
        "recipe": dataclasses.asdict(recipe),
        LEARNT_FROM: {"datasets": ["CelebA", "FFHQ", "LFWA", "UTKFace"], "photos": []},
    }
    record = {
        "architecture": recipe.architecture,
        "attributes": ATTRIBUTES,
        "activation_ranges": ranges,
        "calibration": _calibration(learner, ranges, start, recipe, validation).to_json(),
        "training": training,
    }
    write_trained(output, packed(learner.network), record, validation, validation.labels)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with celeba/, lfw/, utkface/, ffhq/ and teachers/")
    parser.add_argument("model", choices=(DEFAULT_MODEL, RIVAL), help="the shipped model to make")
    parser.add_argument("output", type=Path, help="the new model's folder")
    arguments = parser.parse_args()
    preset = load_recipe(str(Path(__file__).with_name(f"{arguments.model}.toml")))
    finetune(arguments.data, preset, celeba_only(arguments.model, arguments.data), arguments.output)
