"""Model folders: weights, and a JSON file with everything else that running them needs."""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from splitface_gui import atomic
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import SHIPPED_ZOO, data_folder

FORMAT = 2  # which added imported models. A trained model's folder is still written in format 1
DEFAULT_MODEL = "live"
RIVAL = "ordinary"  # the model that Compare sets beside the chosen one
OCCLUSION = "occlusion"  # the shipped occlusion sensor. Every sensor's architecture has a name that begins so
THINNED_FROM = "thinned_from"  # a key of `ModelFolder.training`: the SHA-256 of the distillation teacher's weights
IMPORTED = "imported"  # the architecture of a user's own classifier, which SplitFace can run but not look into
OUTPUT_KINDS = ("logits", "probabilities")
_RECORD, _WEIGHTS, _GRAPH = "model.json", "weights.safetensors", "model.onnx"


class Conventions(NamedTuple):
    """What an imported model takes and gives. It gets `(rgb / 255 - mean) / std`."""

    size: tuple[int, int]  # the width and height of its input
    mean: tuple[float, ...] = (0, 0, 0)
    std: tuple[float, ...] = (1, 1, 1)
    output_kind: str = "logits"

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Conventions":
        width, height = map(int, record["size"])
        mean, std = (tuple(map(float, record[key])) for key in ("mean", "std"))
        if not (len(mean) == len(std) == 3 and min(width, height, *std) > 0 and record["output_kind"] in OUTPUT_KINDS):
            raise ValueError("the conventions are not valid")
        return cls((width, height), mean, std, record["output_kind"])


@dataclass(frozen=True, eq=False)
class ModelFolder:
    path: Path
    architecture: str
    attributes: tuple[str, ...]
    sha256: str  # of the weights
    training: dict[str, Any]  # how the weights were made
    activation_ranges: dict[str, list[float]]  # for int8, by layer
    calibration: dict[str, Any]  # validation figures, for the committees
    conventions: Conventions | None = None  # only an imported model has them

    @property
    def imported(self) -> bool:
        return self.conventions is not None

    @property
    def name(self) -> str:
        return self.path.name

    def weights(self) -> bytes:
        """The content of the safetensors file, or of an imported model's ONNX file, verified."""
        path = self.path / (_GRAPH if self.imported else _WEIGHTS)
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
        if folder.suffix.lower() == ".onnx":
            raise SplitFaceError(f"{model}: an ONNX file must first be imported, with `splitface models import`")
        names = ", ".join(model_names())
        raise SplitFaceError(f"{model}: not a folder with a {_RECORD}, nor one of the models ({names})")
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise SplitFaceError(f"{folder}: written by a newer SplitFace (model format {record['format']})")
        common = folder.resolve(), record["architecture"], tuple(record["attributes"]), record["sha256"]
        if record["architecture"] == IMPORTED:
            return ModelFolder(*common, {}, {}, {}, Conventions.from_json(record))
        return ModelFolder(*common, record["training"], record["activation_ranges"], record["calibration"])
    except (ValueError, KeyError, TypeError) as error:
        raise SplitFaceError(f"{folder / _RECORD}: the file is damaged ({error!r})") from error


def write_model(folder: Path, weights: bytes, **record: Any) -> None:
    _write(folder / _WEIGHTS, weights, 1, record)


def write_imported(folder: Path, graph: bytes, attributes: Sequence[str], conventions: Conventions) -> None:
    _write(folder / _GRAPH, graph, 2, {"architecture": IMPORTED, "attributes": attributes, **conventions._asdict()})


def _write(path: Path, weights: bytes, version: int, record: dict[str, Any]) -> None:
    """The JSON file is written last, so that a folder counts as a model only once it is complete."""
    with atomic.replacing(path) as partial:
        partial.write_bytes(weights)
    record = {"format": version, "sha256": hashlib.sha256(weights).hexdigest(), **record}
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    atomic.write_text(path.parent / _RECORD, "{\n" + ",\n".join(lines) + "\n}\n")
