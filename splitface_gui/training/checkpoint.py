"""A run's state in one safetensors file, replaced atomically."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError

FORMAT = 1


@dataclass
class Position:
    """How far a run has come."""

    examples: int = 0
    seconds: float = 0
    share: float = 0  # of the run, by examples or by time, whichever ends it first


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer, position: Position, run: dict[str, Any]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in state.items()}
    record = json.dumps({"format": FORMAT, "position": asdict(position), "run": run})
    with replacing(path) as partial:
        partial.write_bytes(
            save({name: value.cpu().contiguous() for name, value in tensors.items()}, {"splitface": record})
        )


def load_checkpoint(
    path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer, run: dict[str, Any]
) -> Position:
    """Restore the network and the optimiser, if the checkpoint is of the run that `run` describes."""
    try:
        with safe_open(path, "pt") as file:
            record = json.loads(file.metadata()["splitface"])
            tensors = {tuple(name.split("/")): file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SplitFaceError(f"{path}: the checkpoint is damaged ({error}); delete it to start again") from error
    if record["format"] > FORMAT:
        raise SplitFaceError(f"{path}: written by a newer SplitFace (checkpoint format {record['format']})")
    if changed := [f"{name} was {value!r}" for name, value in record["run"].items() if run.get(name) != value]:
        raise SplitFaceError(
            f"{path.parent} holds an unfinished run with other settings ({', '.join(changed)}); "
            "repeat its settings to resume it, or choose another output"
        )
    network.load_state_dict({key[1]: value for key, value in tensors.items() if key[0] == "network"})
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in tensors.items():
        if key[0] == "optimiser":
            # The fused optimiser walks raw memory, so its moments must be laid out as their parameter is.
            like = torch.empty_like(parameters[int(key[1])]).copy_(value) if value.dim() else value
            state.setdefault(int(key[1]), {})[key[2]] = like
    optimiser.load_state_dict({"state": state, "param_groups": optimiser.state_dict()["param_groups"]})
    return Position(**record["position"])
