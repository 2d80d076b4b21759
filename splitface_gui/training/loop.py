"""Gradient descent against a budget of examples or minutes, resumable at any step."""

import itertools
import math
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import DataLoader

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.layers import Conv
from splitface_gui.training.checkpoint import Optimisers, Position, load_checkpoint, save_checkpoint
from splitface_gui.training.muon import Muon
from splitface_gui.training.processes import Processes
from splitface_gui.training.recipe import Recipe

_WARM_UP = 0.02
_MUON_ANGLE = 3  # radians for each unit of the learning rate, so that one setting serves both optimisers
_SECONDS_BETWEEN_CHECKPOINTS = 60


def lr_schedule(recipe: Recipe, fraction: float) -> float:
    """The factor on the learning rates: constant, or a short rise and then a straight fall to zero."""
    return min(0.05 + fraction / _WARM_UP, (1 - fraction) / (1 - _WARM_UP)) if recipe.anneal else 1


def _optimisers(learner: torch.nn.Module, recipe: Recipe) -> Optimisers:
    """AdamW, and Muon for the normalised convolutions if the recipe asks."""
    trained = [parameter for parameter in learner.parameters() if parameter.requires_grad]
    kernels = {layer.conv.weight for layer in learner.modules() if isinstance(layer, Conv) and recipe.muon}
    groups: list[dict[str, Any]] = [
        {"params": [parameter for parameter in trained if parameter.dim() > 1 and parameter not in kernels]},
        {"params": [parameter for parameter in trained if parameter.dim() == 1], "weight_decay": 0},
    ]
    adam = torch.optim.AdamW(groups, recipe.learning_rate, (0.9, 0.99), weight_decay=recipe.weight_decay, fused=True)
    for_muon = [parameter for parameter in trained if parameter in kernels]
    return {"optimiser": adam} | ({"muon": Muon(for_muon, _MUON_ANGLE * recipe.learning_rate)} if for_muon else {})


def set_memory_format(learner: torch.nn.Module, device_type: str) -> None:
    """Channels-last is faster, but on Apple's GPU BatchNorm's backward pass crashes on it or gives wrong gradients."""
    for layer in learner.modules():
        if isinstance(layer, torch.nn.Conv2d):
            if device_type == "mps":  # pictures arrive channels-last, and a convolution would pass that on
                layer.register_forward_pre_hook(lambda _, inputs: inputs[0].contiguous())
            else:
                layer.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def _ignore_ctrl_c(_worker: int) -> None:
    """Ctrl+C reaches the loader's workers too, and they must live until the main process has ended its step."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class Loop:
    """Trains a module whose `forward` takes the fraction of the run done and a batch, and returns the loss."""

    def __init__(
        self, learner: torch.nn.Module, recipe: Recipe, processes: Processes, checkpoint: Path, run: dict[str, Any]
    ) -> None:
        self._learner = learner.to(processes.device)
        set_memory_format(learner, processes.device.type)
        self._recipe = recipe
        self._processes = processes
        self._checkpoint = checkpoint
        self._run = run
        self._optimisers = _optimisers(learner, recipe)
        self.position = (
            load_checkpoint(checkpoint, learner, self._optimisers, run) if checkpoint.exists() else Position()
        )
        self._wrapped = processes.wrap(learner)
        self._precision = processes.precision()
        self._scaler = torch.GradScaler(processes.device.type, enabled=self._precision == torch.float16)

    def save(self) -> None:
        if self._processes.is_main:
            save_checkpoint(self._checkpoint, self._learner, self._optimisers, self.position, self._run)

    def steps(self, examples: Any, epoch: int, until: float, should_stop: Callable[[], bool]) -> Iterator[float]:
        """Train up to the fraction `until`, and yield each step's loss. `examples[range]` is a batch.

        A checkpoint follows the last step, the step during which a stop is asked for, and the first step to end a
        minute or more after the previous checkpoint.
        """
        recipe = self._recipe
        position = self.position
        saved = clock = time.monotonic()
        for batch in self._batches(examples, should_stop) if position.fraction < until else ():
            loss = self._step(batch)
            position.examples += recipe.batch * self._processes.count
            position.seconds += time.monotonic() - clock
            clock = time.monotonic()
            by_time = position.seconds / (60 * recipe.minutes) if recipe.minutes else 0
            fraction = min(1, max(position.examples / (recipe.epochs * epoch), by_time))
            position.fraction, stop = self._processes.broadcast(torch.tensor([fraction, float(should_stop())])).tolist()
            ending = stop or position.fraction >= until
            if ending or clock - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                self.save()
                saved = clock
            yield loss
            if stop:
                raise KeyboardInterrupt
            if ending:
                return

    def _batches(self, examples: Any, should_stop: Callable[[], bool]) -> Iterator[Any]:
        size = self._recipe.batch
        processes = self._processes
        starts = itertools.count(self.position.examples + processes.rank * size, size * processes.count)
        numbers = (range(start, start + size) for start in starts)
        try:
            yield from DataLoader(
                examples, None, sampler=numbers, num_workers=processes.loaders, worker_init_fn=_ignore_ctrl_c
            )
        except (RuntimeError, OSError, EOFError):
            if not should_stop():
                raise
            self.save()  # Ctrl+C has killed a worker that was still starting
            raise KeyboardInterrupt from None

    def _step(self, batch: tuple[torch.Tensor, ...]) -> float:
        device = self._processes.device
        torch.manual_seed(hash((self._recipe.seed, self.position.examples, self._processes.rank)))
        self._wrapped.train()
        with torch.autocast(device.type, self._precision, enabled=self._precision is not None):
            loss = self._wrapped(self.position.fraction, *(part.to(device) for part in batch))
        if not math.isfinite(value := loss.item()):
            raise SplitFaceError("the loss is no longer a number; try a lower learning_rate")
        self._learner.zero_grad()
        self._scaler.scale(loss).backward()
        for optimiser in self._optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = optimiser.defaults["lr"] * lr_schedule(self._recipe, self.position.fraction)
            self._scaler.step(optimiser)
        self._scaler.update()
        return value
