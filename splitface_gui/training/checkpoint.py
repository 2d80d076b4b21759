"""A run's state in one safetensors file, replaced atomically."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.training.recipe import Recipe

FORMAT = 2  # 1 has no Muon state
# The settings that the preset `best` had when checkpoints were of format 1.
_FORMAT_1_BEST: dict[str, Any] = {
    "batch": 32,
    "learning_rate": 0.0015,
    "small_until": 0.55,
    "partial_faces": 0.27,
    "painted_faces": 0.18,
    "webcam_faces": 0.2,
}
Optimisers = dict[str, torch.optim.Optimizer]  # by the prefix of their tensors' names


@dataclass
class Position:
    """How far a run has come."""

    examples: int = 0
    seconds: float = 0
    fraction: float = 0  # of the run, by examples or by time, whichever ends it first
    # A run keeps the format that it began in, because `resumed_recipe` reads the run's age from it.
    format: int = field(default_factory=lambda: FORMAT, compare=False)


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimisers: Optimisers, position: Position, run: dict[str, Any]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for prefix, optimiser in optimisers.items():
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{prefix}/{index}/{name}": value for name, value in state.items()}
    reached = {"examples": position.examples, "seconds": position.seconds, "share": position.fraction}
    record = json.dumps({"format": position.format, "position": reached, "run": run})
    with replacing(path) as partial:
        partial.write_bytes(
            save({name: value.cpu().contiguous() for name, value in tensors.items()}, {"splitface": record})
        )


def _record(path: Path) -> dict[str, Any]:
    """Read only the header. This also checks that the file is long enough for its tensors."""
    try:
        with safe_open(path, "pt") as file:
            record: dict[str, Any] = json.loads(file.metadata()["splitface"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SplitFaceError(f"{path}: the checkpoint is damaged ({error}); delete it to start again") from error
    if record["format"] > FORMAT:
        raise SplitFaceError(f"{path}: written by a newer SplitFace (checkpoint format {record['format']})")
    return record


def resumed_recipe(recipe: Recipe, path: Path) -> Recipe:
    """Undo what an upgrade has changed in a recipe since the checkpoint's run began, so that the run can resume.

    The shipped model that it started from may now be distilled, and the preset `best` may have other settings.
    """
    if not path.exists():
        return recipe
    record = _record(path)
    if (source := ARCHITECTURES[recipe.architecture].made_from) == record["run"].get("architecture"):
        recipe = replace(recipe, architecture=source)
    if not recipe.muon or record["format"] > 1:
        return recipe
    former = {name: value for name, value in _FORMAT_1_BEST.items() if record["run"].get(name) == value}
    return replace(recipe, muon=False, **former)


def load_checkpoint(path: Path, network: torch.nn.Module, optimisers: Optimisers, run: dict[str, Any]) -> Position:
    """Restore the network and the optimisers, if the checkpoint is of the run that `run` describes."""
    record = _record(path)
    if changed := [f"{name} was {value!r}" for name, value in record["run"].items() if run.get(name) != value]:
        raise SplitFaceError(
            f"{path.parent} holds an unfinished run with other settings ({', '.join(changed)}); "
            "repeat its settings to resume it, or choose another output"
        )
    # The file is not memory-mapped, because Windows could then not replace it while the optimiser holds its tensors.
    tensors = {tuple(name.split("/")): value for name, value in load(path.read_bytes()).items()}
    network.load_state_dict({key[1]: value for key, value in tensors.items() if key[0] == "network"})
    for prefix, optimiser in optimisers.items():
        _restore(optimiser, {key[1:]: value for key, value in tensors.items() if key[0] == prefix})
    reached = record["position"]
    return Position(reached["examples"], reached["seconds"], reached["share"], record["format"])


def _restore(optimiser: torch.optim.Optimizer, tensors: dict[tuple[str, ...], torch.Tensor]) -> None:
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    state: dict[int, dict[str, torch.Tensor]] = {}
    for (index, name), value in tensors.items():
        # The fused optimiser walks raw memory, so its moments must be laid out as their parameter is.
        like = torch.empty_like(parameters[int(index)]).copy_(value) if value.dim() else value
        state.setdefault(int(index), {})[name] = like
    optimiser.load_state_dict({"state": state, "param_groups": optimiser.state_dict()["param_groups"]})
