"""The `.taught` file format, and the folder that holds the user's taught attributes."""

import hashlib
import json
import os
import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from splitface_gui import atomic
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import data_folder

if TYPE_CHECKING:
    import numpy as np

FORMAT = 2  # version 1 has no `layers`, no checksum and no resemblance head
SUFFIX = ".taught"
EXAMPLES_SUFFIX = ".examples"
_KEY = "splitface.taught"
Arrays = Mapping[str, "np.ndarray"]


@dataclass(frozen=True)
class TaughtRecord:
    name: str
    model: str  # the name of the model that it was taught with
    sha256: str  # of that model's weights
    layers: tuple[str, ...]  # that model's `layer_digests`
    occluder: int  # 1 if the sensor takes the attribute for a cover, -1 if it takes its absence for one, else 0
    examples: tuple[int, int]  # how many have it, and how many do not
    right: int = 0  # how many of the `tested` examples got a reliable, right answer in cross-validation
    tested: int = 0
    interval: tuple[float, float] = (0, 1)  # the 95% interval of right / tested
    warnings: tuple[str, ...] = ()


def taught_folder() -> Path:
    return data_folder() / "taught"


def stored_path(name: str) -> Path:
    """Where an attribute is kept. Any name gives a valid file name, and letter case makes no difference."""
    folded = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    digest = hashlib.sha256(folded.encode(errors="replace")).hexdigest()[:8]
    return taught_folder() / f"{re.sub(r'[^a-z0-9]+', '-', folded)[:40].strip('-') or 'attribute'}-{digest}{SUFFIX}"


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Report whatever the block finds missing or misshapen as damage to this file."""
    from safetensors import SafetensorError

    try:
        yield
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise SplitFaceError(f"{path}: the file is damaged, or is not a taught attribute") from error


def _checksum(arrays: Arrays) -> int:
    return zlib.crc32(b"".join(arrays[name].tobytes() for name in sorted(arrays)))


def read_taught(path: Path) -> tuple[TaughtRecord, Arrays]:
    from safetensors import safe_open

    path.open("rb").close()  # The library's own errors for a missing file or a folder do not name the path.
    with reporting_damage(path), safe_open(path, "numpy") as file:
        fields = json.loads(file.metadata()[_KEY])
        if fields["format"] > FORMAT:
            raise SplitFaceError(f"{path}: written by a newer SplitFace (format {fields['format']})")
        arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        if "crc32" in fields and fields["crc32"] != _checksum(arrays):
            raise ValueError("wrong checksum")
        with_it, without = map(int, fields["examples"])
        low, high = map(float, fields["interval"])
        return TaughtRecord(
            name=str(fields["name"]),
            model=str(fields["model"]),
            sha256=str(fields["sha256"]),
            layers=tuple(fields.get("layers", ())),
            occluder=int(fields["occluder"]),
            examples=(with_it, without),
            right=int(fields["right"]),
            tested=int(fields["tested"]),
            interval=(low, high),
            warnings=tuple(map(str, fields["warnings"])),
        ), arrays


def read_record(path: Path) -> TaughtRecord:
    return read_taught(path)[0]


def write_taught(path: Path, record: TaughtRecord, arrays: Arrays) -> None:
    from safetensors.numpy import save

    fields = {"format": FORMAT, "crc32": _checksum(arrays), **asdict(record)}
    with atomic.replacing(path) as partial:
        partial.write_bytes(save(dict(arrays), {_KEY: json.dumps(fields)}))


def stored_paths() -> list[Path]:
    return sorted(path for path in taught_folder().glob(f"*{SUFFIX}") if not path.name.startswith("."))


def stored_name(path: Path) -> str:
    """What to call a file in the user's folder: its attribute's name, or the file's name if that cannot be read."""
    for each in path, path.with_suffix(EXAMPLES_SUFFIX):
        with suppress(SplitFaceError, OSError):
            if stored_path(name := read_record(each).name) == path:
                return name
    return path.name


def find_stored(name: str) -> Path:
    """The file of one of the user's attributes, by its `stored_name`."""
    paths = stored_paths()
    for path in paths:
        if path == stored_path(name) or path.name == name:
            return path
    advice = f"yours are {', '.join(map(stored_name, paths))}" if paths else "teach one with `splitface teach`"
    raise SplitFaceError(f"no taught attribute is named {name!r}; {advice}")


def find_taught(taught: str | os.PathLike[str]) -> Path:
    """A taught attribute's file, by its name or its path. A string is tried as a name first."""
    is_name = isinstance(taught, str) and stored_path(taught).is_file()
    return Path(taught) if os.path.isfile(taught) and not is_name else find_stored(os.fspath(taught))
