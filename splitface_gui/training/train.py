"""From a data set and a recipe to a model folder."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from splitface_gui.datasets.face_cache import FaceCache, cached_faces
from splitface_gui.datasets.provenance import learnt_from
from splitface_gui.datasets.splits import Dataset, Split, joined
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import ARCHITECTURES, architecture_of, family_of
from splitface_gui.model.devices import choose_device
from splitface_gui.training import advice
from splitface_gui.training.checkpoint import as_begun
from splitface_gui.training.distillation import Distillation
from splitface_gui.training.extension import MAX_PHOTOS, Extension, new_columns
from splitface_gui.training.map_scales import add_map_scales
from splitface_gui.training.processes import Processes, processes
from splitface_gui.training.progress import CHECKPOINT_FILE, PROGRESS_FILE, STOP_FILE, ProgressLog
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.run import Run
from splitface_gui.training.sensor_stages import SensorStages
from splitface_gui.training.stages import Stages
from splitface_gui.zoo.models import ModelFolder, is_model, write_model

log = logging.getLogger(__name__)


def _faces(dataset: Dataset, name: str, split: Split, group: Processes, progress: ProgressLog) -> FaceCache:
    lacking = f"{dataset.name} has no {name} faces: {len(split)} {name} photos are on disk"
    lacking += f", and {dataset.missing} listed photos are missing"
    if not len(split):
        raise SplitFaceError(lacking)
    if group.is_first:
        faces = cached_faces(split, dataset.centred, progress.of(f"finding {name} faces"))
        log.info("%s: %d faces, and %d photos with none or unreadable.", name, len(faces), faces.not_found)
    group.from_first(torch.zeros(1))
    if not group.is_first:
        faces = cached_faces(split, dataset.centred)
    if not len(faces):
        raise SplitFaceError(lacking)
    return faces


def _splits(dataset: Dataset, limit: int) -> tuple[Split, Split]:
    """Those for training and validation. If no photo is for validation, every tenth training photo is."""
    training = dataset.splits["train"]
    validation = dataset.splits["validation"]
    if not len(validation) and len(training) > 1:
        spared = np.linspace(0, len(training) - 1, max(min(2, len(training) // 2), len(training) // 10)).astype(int)
        log.info("%s has no validation photos, so %d training photos serve for that.", dataset.name, len(spared))
        validation = training.take(spared)
        training = training.take(np.delete(np.arange(len(training)), spared))
    return training.sample(limit or None), validation.sample(limit // 4 or None)


def _begin(dataset: Dataset, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    (output / STOP_FILE).unlink(missing_ok=True)
    if not (output / CHECKPOINT_FILE).exists():
        (output / PROGRESS_FILE).unlink(missing_ok=True)
    if dataset.missing:
        log.info("%s: %d listed photos are missing.", dataset.name, dataset.missing)


def _check_free(output: Path) -> None:
    if is_model(output):
        raise SplitFaceError(f"{output} already holds a model; choose another output, or delete it")


def _write(output: Path, architecture: str, made: tuple[bytes, dict[str, Any]], provenance: dict[str, Any]) -> None:
    weights, record = made
    write_model(output, weights, architecture=architecture, **record | {"training": record["training"] | provenance})


def _is_made_from(start: ModelFolder | None, recipe: Recipe) -> bool:
    return start is not None and start.architecture == ARCHITECTURES[recipe.architecture].made_from


def _fitted_to(start: ModelFolder | None, recipe: Recipe, dataset: Dataset) -> Recipe:
    """A preset for an architecture also trains the models that were made from it."""
    if start is None:
        if source := ARCHITECTURES[recipe.architecture].made_from:
            raise SplitFaceError(f"{recipe.architecture} needs --start-from, with a model of the architecture {source}")
        return recipe
    if start.imported:
        raise SplitFaceError(f"{start.name} is an imported model, so it cannot be trained further")
    if _is_made_from(start, recipe):
        if start.attributes and start.attributes != dataset.attributes:
            raise SplitFaceError(f"thinning {start.name} needs photos that are labelled with its own attributes")
        return recipe
    if recipe.architecture not in (start.architecture, family_of(start.architecture)):
        raise SplitFaceError(
            f"{start.name} has the architecture {start.architecture}, but the preset trains {recipe.architecture}"
        )
    return replace(recipe, architecture=start.architecture)


def train(
    dataset: Dataset,
    recipe: Recipe,
    output: Path,
    start: ModelFolder | None = None,
    device: str = "auto",
    should_stop: Callable[[], bool] = lambda: False,
) -> None:
    """Resumes if `output` holds a checkpoint.

    Once `should_stop`, it raises KeyboardInterrupt: after the step under way and a checkpoint, or at once while it
    finds faces, prunes or calibrates, which a resumed run does again.
    """
    _check_free(output)
    recipe = as_begun(_fitted_to(start, recipe, dataset), output / CHECKPOINT_FILE)
    progress = ProgressLog(output, should_stop)
    senses = ARCHITECTURES[recipe.architecture].learner == "sensor"
    with processes(choose_device(device)) as group:
        if group.is_first:
            _begin(dataset, output)
        try:
            training, held_out = _splits(dataset, recipe.max_photos)
            faces = _faces(dataset, "train", training, group, progress)
            validation = _faces(dataset, "validation", held_out, group, progress)
            torch.manual_seed(recipe.seed)
            run = Run(dataset, faces, validation, recipe, start, output, group, progress)
            for note in advice.on_run(run) if group.is_first and not senses else ():
                progress.tell(note)
            provenance = {} if senses else learnt_from(dataset, training.photos + held_out.photos, start)
            stages = SensorStages(run) if senses else Distillation(run) if _is_made_from(start, recipe) else Stages(run)
            stages.train()
            if group.is_first:
                _write(output, recipe.architecture, stages.finish(), provenance)
                (output / CHECKPOINT_FILE).unlink()
                if not senses:
                    add_map_scales(output, validation)
        except torch.OutOfMemoryError as error:
            raise SplitFaceError("the GPU is out of memory; use a smaller batch, or --device cpu") from error
        finally:
            progress.close()


def add_attributes(
    dataset: Dataset, recipe: Recipe, output: Path, start: ModelFolder, should_stop: Callable[[], bool] = lambda: False
) -> None:
    """Write `start` with the data set's new attributes added. It is short, and has no checkpoint."""
    _check_free(output)
    if (output / CHECKPOINT_FILE).exists():
        raise SplitFaceError(f"{output} holds an unfinished run; choose another output")
    architecture_of(start)
    added = [dataset.attributes[column] for column in new_columns(dataset, start)]
    _begin(dataset, output)
    progress = ProgressLog(output, should_stop)
    try:
        for note in advice.on_shared(dataset.attributes, added, start):
            progress.tell(note)
        offered = joined([dataset.splits["train"], dataset.splits["validation"]])
        split = offered.sample(min(MAX_PHOTOS, recipe.max_photos or MAX_PHOTOS))
        if len(split) < len(offered):
            progress.tell(f"Using {len(split)} of the {len(offered)} photos, spread evenly.")
        faces = _faces(dataset, "train", split, Processes(torch.device("cpu")), progress)
        extension = Extension(start, faces, dataset, recipe)
        for note in advice.on_calibration(extension.attributes, extension.labels, extension.known):
            progress.tell(note)
        _write(output, start.architecture, extension.finish(progress), learnt_from(dataset, split.photos, start))
        add_map_scales(output, faces, extension.labels)
    finally:
        progress.close()
