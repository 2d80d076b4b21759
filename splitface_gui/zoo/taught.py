"""Files of taught attributes: where the user's are kept, and what each says of itself."""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splitface_gui import atomic
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import data_folder
from splitface_gui.zoo.models import THINNED_FROM, ModelFolder, model_paths, open_model

if TYPE_CHECKING:
    import numpy as np

FORMAT = 1
SUFFIX = ".taught"
_KEY = "splitface.taught"


@dataclass(frozen=True)
class TaughtRecord:
    name: str
    model: str  # the name of the model that it was taught with
    sha256: str  # of that model's weights
    occluder: int  # 1 if the sensor takes it for a cover over the face, -1 if it takes its absence for one, or 0
    examples: tuple[int, int]  # with it, and without
    right: int  # of the `tested` examples, each judged by a head that saw none of its take
    tested: int
    interval: tuple[float, float]  # for the share that is right
    warnings: tuple[str, ...]

    def fits(self, model: ModelFolder) -> bool:
        """The weights that it was taught with do, and so do those thinned from them, which imitate its layer."""
        return self.sha256 in (model.sha256, model.training.get(THINNED_FROM))


def taught_folder() -> Path:
    return data_folder() / "taught"


def stored_path(name: str) -> Path:
    """Any name makes a file name that every disk accepts, and names that differ only in case make the same one."""
    folded = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    digest = hashlib.sha256(folded.encode(errors="replace")).hexdigest()[:8]
    return taught_folder() / f"{re.sub(r'[^a-z0-9]+', '-', folded)[:40].strip('-') or 'attribute'}-{digest}{SUFFIX}"


@contextmanager
def opened_arrays(path: Path) -> Iterator[Any]:
    """A safetensors file. What the block finds missing or misshapen in it is reported as damage."""
    from safetensors import SafetensorError, safe_open

    path.open("rb").close()  # the library's own errors for a missing file or a folder name neither
    try:
        with safe_open(path, "numpy") as file:
            yield file
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise SplitFaceError(f"{path}: not a taught attribute, or damaged ({error!r})") from error


def read_record(path: Path) -> TaughtRecord:
    with opened_arrays(path) as file:
        fields = json.loads((file.metadata() or {})[_KEY])
        if fields["format"] > FORMAT:
            raise SplitFaceError(f"{path}: written by a newer SplitFace (format {fields['format']})")
        with_it, without = map(int, fields["examples"])
        low, high = map(float, fields["interval"])
        return TaughtRecord(
            name=str(fields["name"]),
            model=str(fields["model"]),
            sha256=str(fields["sha256"]),
            occluder=int(fields["occluder"]),
            examples=(with_it, without),
            right=int(fields["right"]),
            tested=int(fields["tested"]),
            interval=(low, high),
            warnings=tuple(map(str, fields["warnings"])),
        )


def read_arrays(path: Path) -> dict[str, "np.ndarray"]:
    with opened_arrays(path) as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}


def write_taught(path: Path, record: TaughtRecord, arrays: Mapping[str, "np.ndarray"]) -> None:
    from safetensors.numpy import save

    content = save(dict(arrays), {_KEY: json.dumps({"format": FORMAT, **asdict(record)})})
    with atomic.replacing(path) as partial:
        partial.write_bytes(content)


def stored_paths() -> list[Path]:
    return sorted(path for path in taught_folder().glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_records() -> list[TaughtRecord]:
    """The user's, less any that cannot be read or was not put there by its name."""
    records = []
    for path in stored_paths():
        with suppress(SplitFaceError, OSError):
            if stored_path((record := read_record(path)).name) == path:
                records.append(record)
    return records


def fitting(model: str | os.PathLike[str]) -> tuple[str, ...]:
    """The names of the user's taught attributes that fit this model. One that cannot be opened has none."""
    try:
        folder = open_model(model)
    except SplitFaceError:
        return ()
    return tuple(record.name for record in stored_records() if record.fits(folder))


def find_taught(taught: str | os.PathLike[str]) -> Path:
    """A taught attribute's file, by its name or its path."""
    if isinstance(taught, str) and (stored := stored_path(taught)).is_file():
        return stored
    if os.path.isfile(taught):
        return Path(taught)
    names = ", ".join(record.name for record in stored_records())
    advice = f"yours are {names}" if names else "teach one with `splitface teach`"
    raise SplitFaceError(f"no taught attribute or file named {os.fspath(taught)!r}; {advice}")


def model_for(record: TaughtRecord, preferred: str) -> ModelFolder:
    """The model that it fits, or the `preferred` one if the user has none such."""
    for name in (preferred, *map(str, model_paths())):
        with suppress(SplitFaceError):
            if record.fits(model := open_model(name)):
                return model
    return open_model(preferred)


def check_fit(record: TaughtRecord, model: ModelFolder) -> None:
    if not record.fits(model):
        raise SplitFaceError(
            f"“{record.name}” was taught with the model {record.model} (weights {record.sha256[:8]}), and does not fit "
            f"{model.name} (weights {model.sha256[:8]}); use that model, or teach it again with this one"
        )
