"""From a data set and a recipe to a model folder."""

import logging
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from splitface_gui.datasets.face_cache import FaceCache, Faces, cached_faces
from splitface_gui.datasets.provenance import learnt_from
from splitface_gui.datasets.splits import Dataset, Split, joined
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import ARCHITECTURES, architecture_of, family_of
from splitface_gui.model.devices import choose_device
from splitface_gui.training import advice
from splitface_gui.training.checkpoint import resumed_recipe
from splitface_gui.training.extension import MAX_PHOTOS, Extension, new_columns
from splitface_gui.training.map_scales import measure_map_scales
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
    if group.is_main:
        faces = cached_faces(split, dataset.centred, progress.callback(f"finding {name} faces"))
        log.info("%s: %d faces, and %d photos with none or unreadable.", name, len(faces), faces.not_found)
    group.broadcast(torch.zeros(1))
    if not group.is_main:
        faces = cached_faces(split, dataset.centred)
    if not len(faces):
        raise SplitFaceError(lacking)
    return faces


def _splits(dataset: Dataset, limit: int) -> tuple[Split, Split]:
    """The training and validation photos. If the data set has none for validation, it gets every tenth."""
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


def write_trained(output: Path, weights: bytes, record: dict[str, Any], faces: Faces, labels: np.ndarray) -> None:
    """Measure the heatmaps' scales on a draft first, so that `output` never holds a model that is not complete."""
    if record["attributes"]:
        with tempfile.TemporaryDirectory() as draft:
            write_model(Path(draft), weights, **record)
            record["calibration"]["map_scales"] = measure_map_scales(Path(draft), faces, labels)
    write_model(output, weights, **record)


def _for_start(recipe: Recipe, start: ModelFolder | None, stages: type[Stages]) -> Recipe:
    """Check that the recipe can start from this model. A preset for `live` also trains a `slim` model, and so on."""
    source = ARCHITECTURES[recipe.architecture].made_from
    if start is None:
        if source:
            raise SplitFaceError(f"{recipe.architecture} needs --start-from, with a model of the architecture {source}")
        return recipe
    if start.imported:
        raise SplitFaceError(f"{start.name} is an imported model, so it cannot be trained further")
    if start.architecture == source:
        if start.attributes and stages is Stages:
            raise SplitFaceError("to thin a model, run: python -m scripts.recipes.live.train DATA OUT --thin MODEL")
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
    stages: type[Stages] = Stages,
) -> None:
    """Train a model, or resume its run if `output` holds a checkpoint.

    When `should_stop` returns true, it ends the current step, saves a checkpoint and raises KeyboardInterrupt. While it
    finds faces, prunes or calibrates, it raises at once, and a resumed run repeats that part.
    """
    _check_free(output)
    recipe = resumed_recipe(_for_start(recipe, start, stages), output / CHECKPOINT_FILE)
    progress = ProgressLog(output, should_stop)
    is_sensor = ARCHITECTURES[recipe.architecture].learner == "sensor"
    with processes(choose_device(device)) as group:
        if group.is_main:
            _begin(dataset, output)
        try:
            training, held_out = _splits(dataset, recipe.max_photos)
            faces = _faces(dataset, "train", training, group, progress)
            validation = _faces(dataset, "validation", held_out, group, progress)
            torch.manual_seed(recipe.seed)
            run = Run(dataset, faces, validation, recipe, start, output, group, progress)
            for note in advice.on_run(run) if group.is_main and not is_sensor else ():
                progress.note(note)
            provenance = {} if is_sensor else learnt_from(dataset, training.photos + held_out.photos, start)
            trainer = SensorStages(run) if is_sensor else stages(run)
            trainer.train()
            if group.is_main:
                weights, record = trainer.finish()
                record["training"] |= provenance
                write_trained(
                    output, weights, {"architecture": recipe.architecture} | record, validation, validation.labels
                )
                (output / CHECKPOINT_FILE).unlink()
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
            progress.note(note)
        offered = joined([dataset.splits["train"], dataset.splits["validation"]])
        split = offered.sample(min(MAX_PHOTOS, recipe.max_photos or MAX_PHOTOS))
        if len(split) < len(offered):
            progress.note(f"Using {len(split)} of the {len(offered)} photos, spread evenly.")
        faces = _faces(dataset, "train", split, Processes(torch.device("cpu")), progress)
        extension = Extension(start, faces, dataset, recipe)
        for note in advice.on_calibration(extension.attributes, extension.labels, extension.known):
            progress.note(note)
        weights, record = extension.finish(progress)
        record["training"] |= learnt_from(dataset, split.photos, start)
        write_trained(output, weights, {"architecture": start.architecture} | record, faces, extension.labels)
    finally:
        progress.close()
