"""Model folders: weights, and a JSON file with everything else that running them needs."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from splitface_gui import atomic
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import SHIPPED_ZOO, data_folder

FORMAT = 1
DEFAULT_MODEL = "live"
RIVAL = "ordinary"  # the model that Compare sets beside the chosen one
OCCLUSION = "occlusion"  # the name of the model that senses occlusion, and how its architectures' names begin
THINNED_FROM = "thinned_from"  # in a record of training: the SHA-256 of the weights that these imitate
_RECORD, _WEIGHTS = "model.json", "weights.safetensors"


@dataclass(frozen=True, eq=False)
class ModelFolder:
    path: Path
    architecture: str
    attributes: tuple[str, ...]
    sha256: str  # of the weights
    training: dict[str, Any]  # how the weights were made
    activation_ranges: dict[str, list[float]]  # for int8, by layer
    calibration: dict[str, Any]  # validation figures, for the committees

    @property
    def name(self) -> str:
        return self.path.name

    def weights(self) -> bytes:
        """The safetensors file's content, verified."""
        path = self.path / _WEIGHTS
        if not path.is_file():
            raise SplitFaceError(f"{path}: the weights are missing")
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise SplitFaceError(f"{path}: the weights are damaged (their checksum differs from {_RECORD}'s)")
        return content

    def check(self) -> None:
        """Verify the weights, once."""
        if "_checked" not in vars(self):
            self.weights()
            vars(self)["_checked"] = True


def user_zoo() -> Path:
    return data_folder() / "models"


def default_output(data: Path, preset: str) -> Path:
    """Where a run goes unless the user names a folder."""
    return user_zoo() / f"{data.absolute().stem}-{Path(preset).stem}"


def is_model(folder: Path) -> bool:
    return (folder / _RECORD).is_file()


def model_paths() -> list[Path]:
    """The shipped models, then the user's."""
    return [folder for zoo in (SHIPPED_ZOO, user_zoo()) for folder in sorted(zoo.glob("*")) if is_model(folder)]


def name_of(folder: Path) -> str:
    """What `open_model` knows a folder by: its name, unless a shipped model has that too."""
    return (
        folder.name
        if next((path for path in model_paths() if path.name == folder.name), None) == folder
        else str(folder)
    )


def model_names(sensors: bool = False) -> list[str]:
    """Of the models that read attributes, or of the sensors. A damaged one is listed, to fail when it is chosen."""
    mark = f'"architecture": "{OCCLUSION}'.encode()
    return [name_of(path) for path in model_paths() if (mark in (path / _RECORD).read_bytes()) == sensors]


def open_model(model: str | os.PathLike[str]) -> ModelFolder:
    """A model by its name or its folder."""
    folder = next((path for path in model_paths() if path.name == model), Path(model))
    if not is_model(folder):
        names = ", ".join(model_names())
        raise SplitFaceError(f"{model}: not a folder with a {_RECORD}, nor one of the models ({names})")
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise SplitFaceError(f"{folder}: written by a newer SplitFace (model format {record['format']})")
        rest = (record[key] for key in ("sha256", "training", "activation_ranges", "calibration"))
        return ModelFolder(folder.resolve(), record["architecture"], tuple(record["attributes"]), *rest)
    except (ValueError, KeyError, TypeError) as error:
        raise SplitFaceError(f"{folder / _RECORD}: the file is damaged ({error!r})") from error


def write_model(folder: Path, weights: bytes, **record: Any) -> None:
    """The record goes last, so that a folder counts as a model only once it is whole."""
    with atomic.replacing(folder / _WEIGHTS) as partial:
        partial.write_bytes(weights)
    _write_record(folder, {"format": FORMAT, "sha256": hashlib.sha256(weights).hexdigest(), **record})


def rewrite_calibration(folder: Path, changes: dict[str, Any]) -> None:
    record = json.loads((folder / _RECORD).read_bytes())
    _write_record(folder, record | {"calibration": record["calibration"] | changes})


def _write_record(folder: Path, record: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    atomic.write_text(folder / _RECORD, "{\n" + ",\n".join(lines) + "\n}\n")
