"""What one training run works with, whichever network it trains."""

import dataclasses
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from splitface_gui.datasets.face_cache import FaceCache
from splitface_gui.datasets.splits import Dataset
from splitface_gui.training.loop import Loop
from splitface_gui.training.processes import Processes
from splitface_gui.training.progress import CHECKPOINT_FILE, ProgressLog
from splitface_gui.training.recipe import Recipe
from splitface_gui.zoo.models import ModelFolder

_SECONDS_BETWEEN_LOSSES = 3
_CHECKS = 10  # how often a run is validated, although never twice within two minutes


@dataclass(frozen=True)
class Run:
    dataset: Dataset
    faces: FaceCache
    validation: FaceCache
    recipe: Recipe
    start: ModelFolder | None
    output: Path
    processes: Processes
    progress: ProgressLog

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.dataset.attributes

    @property
    def resumes(self) -> bool:
        return (self.output / CHECKPOINT_FILE).exists()

    def loop(self, learner: torch.nn.Module) -> Loop:
        """A resumed run may have another budget, but must otherwise be the same."""
        settings = dataclasses.asdict(self.recipe) | {"attributes": list(self.attributes), "faces": len(self.faces)}
        fixed = {name: value for name, value in settings.items() if name not in ("minutes", "epochs", "description")}
        return Loop(learner, self.recipe, self.processes, self.output / CHECKPOINT_FILE, fixed)

    def fit(self, loop: Loop, examples: Any, phase: str, until: float, accuracy: Callable[[], float]) -> None:
        """Train up to the fraction `until` of the run, and report on the way."""
        losses, checked_fraction = [], loop.position.fraction
        reported = checked = time.monotonic()
        for loss in loop.steps(examples, len(self.faces), until, self.progress.should_stop):
            losses.append(loss)
            fraction, now = loop.position.fraction, time.monotonic()
            if self.processes.is_main and (now - reported > _SECONDS_BETWEEN_LOSSES or fraction >= until):
                figures = {"loss": statistics.fmean(losses)}
                if fraction >= until or (fraction - checked_fraction > 1 / _CHECKS and now - checked > 120):
                    figures["accuracy"], checked_fraction, checked = accuracy(), fraction, now
                self.progress.report(phase, fraction, **figures)
                losses, reported = [], now

    def record(self, loop: Loop) -> dict[str, Any]:
        return {
            "dataset": self.dataset.name,
            "training_faces": len(self.faces),
            "validation_faces": len(self.validation),
            "examples": loop.position.examples,
            "minutes": round(loop.position.seconds / 60, 1),
            "device": self.processes.device.type,
            "started_from": self.start and self.start.sha256,
            "recipe": dataclasses.asdict(self.recipe),
        }
