"""Train the shipped `live` weights: the preset `best` from ImageNet with warm restarts, and then distillation.

The same command resumes a stopped run.
"""

import argparse
import dataclasses
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scripts.recipes.live.distillation import Distillation
from splitface_gui.cli.train import stop_requests
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.training.recipe import Recipe, load_recipe
from splitface_gui.training.stages import Stages
from splitface_gui.training.train import train
from splitface_gui.zoo.models import ModelFolder, is_model, open_model

# A row for each cycle of the learning rate. As the rate's peak falls, the pictures grow and more of them are partial.
_SETTINGS = ("epochs", "learning_rate", "small_until", "segments_per_face", "partial_faces")
_CYCLES = (
    (1.75, 0.004, 0.72, 3, 0.33),
    (3, 0.0025, 0.65, 4, 0.38),
    (1.9, 0.0014, 0, 4, 0.48),
    (5, 0.0014, 0, 4, 0.55),
)


def schedule() -> list[Recipe]:
    changes: list[dict[str, Any]] = [dict(zip(_SETTINGS, row, strict=True)) for row in _CYCLES]
    cycles = [dataclasses.replace(load_recipe("best"), seed=seed, **change) for seed, change in enumerate(changes)]
    return [*cycles, load_recipe(str(Path(__file__).with_name("distillation.toml")))]


def train_cycles(data: Path, recipes: Sequence[Recipe], output: Path, start: ModelFolder | None = None) -> None:
    """The last cycle's model is `output`, and the others' are folders in it."""
    dataset = load_dataset(data)
    folders = [*(output / f"cycle-{number}" for number in range(1, len(recipes))), output]
    with stop_requests() as should_stop:
        for recipe, folder in zip(recipes, folders, strict=True):
            if not is_model(folder):
                distils = start and (start.architecture, recipe.architecture) == ("live", "slim")
                train(dataset, recipe, folder, start, "auto", should_stop, Distillation if distils else Stages)
            start = open_model(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("output", type=Path, help="the model's folder")
    parser.add_argument("--thin", metavar="MODEL", help="only distil this model, of the architecture live")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        teacher = open_model(arguments.thin) if arguments.thin else None
        train_cycles(arguments.celeba, schedule()[-1:] if teacher else schedule(), arguments.output, teacher)
    except (SplitFaceError, OSError) as error:
        sys.exit(describe(error))
    except KeyboardInterrupt:
        sys.exit(130)
