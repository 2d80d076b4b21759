"""Model folders: weights, and a JSON file with everything else that running them needs."""

import contextlib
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
OCCLUSION = "occlusion"  # the shipped occlusion sensor. Every sensor's architecture has a name that begins so
THINNED_FROM = "thinned_from"  # a key of `ModelFolder.training`: the SHA-256 of the distillation teacher's weights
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
    """The folder that training writes to, unless the user names one."""
    return user_zoo() / f"{data.absolute().stem}-{Path(preset).stem}"


def is_model(folder: Path) -> bool:
    return (folder / _RECORD).is_file()


def model_paths() -> list[Path]:
    """The shipped models, then the user's."""
    return [folder for zoo in (SHIPPED_ZOO, user_zoo()) for folder in sorted(zoo.glob("*")) if is_model(folder)]


def name_of(folder: Path) -> str:
    """What to pass to `open_model` for this folder: its name if that finds it, and otherwise its path."""
    return folder.name if _path_of(folder.name) == folder else str(folder)


def _path_of(model: str | os.PathLike[str]) -> Path:
    return next((path for path in model_paths() if path.name == model), Path(model))


def model_names(sensors: bool = False) -> list[str]:
    """The names of the models that read attributes, or of the occlusion sensors."""
    return [name_of(path) for path in model_paths() if _is_sensor(path) == sensors]


def _is_sensor(folder: Path) -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((folder / _RECORD).read_bytes())["architecture"]).startswith(OCCLUSION)
    return False  # a damaged model stays in the list, so that choosing it says what is wrong


def open_model(model: str | os.PathLike[str]) -> ModelFolder:
    """A model by its name or its folder."""
    folder = _path_of(model)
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
    """The JSON file is written last, so that a folder counts as a model only once it is complete."""
    with atomic.replacing(folder / _WEIGHTS) as partial:
        partial.write_bytes(weights)
    _write_record(folder, {"format": FORMAT, "sha256": hashlib.sha256(weights).hexdigest(), **record})


def rewrite_calibration(folder: Path, changes: dict[str, Any]) -> None:
    record = json.loads((folder / _RECORD).read_bytes())
    _write_record(folder, record | {"calibration": record["calibration"] | changes})


def _write_record(folder: Path, record: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    atomic.write_text(folder / _RECORD, "{\n" + ",\n".join(lines) + "\n}\n")
