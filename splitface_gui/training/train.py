"""From a data set and a recipe to a model folder."""

import logging
from collections.abc import Callable
from pathlib import Path

import torch

from splitface_gui.datasets.face_cache import FaceCache, cached_faces
from splitface_gui.datasets.splits import Dataset
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.devices import choose_device
from splitface_gui.training.checkpoint import as_begun
from splitface_gui.training.processes import Processes, processes
from splitface_gui.training.progress import CHECKPOINT_FILE, PROGRESS_FILE, STOP_FILE, Progress
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.run import Run
from splitface_gui.training.sensor_stages import SensorStages
from splitface_gui.training.stages import Stages
from splitface_gui.zoo.models import ModelFolder, is_model, write_model

log = logging.getLogger(__name__)


def _faces(dataset: Dataset, name: str, limit: int, group: Processes, progress: Progress) -> FaceCache:
    split = dataset.splits[name].sample(limit or None)
    if group.is_first:
        faces = cached_faces(split, dataset.centred, progress.of(f"finding {name} faces"))
        log.info("%s: %d faces, and %d photos with none or unreadable.", name, len(faces), faces.not_found)
    group.from_first(torch.zeros(1))
    if not group.is_first:
        faces = cached_faces(split, dataset.centred)
    if not len(faces):
        raise SplitFaceError(
            f"{dataset.name} has no {name} faces: {len(split)} {name} photos are on disk, "
            f"and {dataset.missing} listed photos are missing"
        )
    return faces


def train(
    dataset: Dataset,
    recipe: Recipe,
    output: Path,
    start: ModelFolder | None = None,
    device: str = "auto",
    should_stop: Callable[[], bool] = lambda: False,
) -> None:
    """Resumes if `output` holds a checkpoint. Once `should_stop`, it saves one and raises KeyboardInterrupt."""
    if is_model(output):
        raise SplitFaceError(f"{output} already holds a model; choose another output, or delete it")
    if start and start.architecture != recipe.architecture:
        raise SplitFaceError(
            f"{start.name} is a {start.architecture} model, but the preset trains {recipe.architecture}"
        )
    output.mkdir(parents=True, exist_ok=True)
    recipe, progress = as_begun(recipe, output / CHECKPOINT_FILE), Progress(output, should_stop)
    with processes(choose_device(device)) as group:
        if group.is_first:
            (output / STOP_FILE).unlink(missing_ok=True)
            if not (output / CHECKPOINT_FILE).exists():
                (output / PROGRESS_FILE).unlink(missing_ok=True)
            log.info("%s: %d listed photos are missing.", dataset.name, dataset.missing)
        try:
            faces = _faces(dataset, "train", recipe.max_photos, group, progress)
            validation = _faces(dataset, "validation", recipe.max_photos // 4, group, progress)
            torch.manual_seed(recipe.seed)
            run = Run(dataset, faces, validation, recipe, start, output, group, progress)
            stages = SensorStages(run) if ARCHITECTURES[recipe.architecture].learner == "sensor" else Stages(run)
            stages.train()
            if group.is_first:
                weights, record = stages.finish()
                write_model(output, weights, architecture=recipe.architecture, **record)
                (output / CHECKPOINT_FILE).unlink()
        except torch.OutOfMemoryError as error:
            raise SplitFaceError("the GPU is out of memory; use a smaller batch, or --device cpu") from error
        finally:
            progress.close()
