"""The user's taught attributes: keeping, renaming, sharing, importing and forgetting them.

Each is two files: the heads, which hold no picture, and beside them the examples, for teaching it again.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from splitface_gui.analysis.attributes import is_built_in
from splitface_gui.errors import SplitFaceError, WouldOverwriteError
from splitface_gui.export.records import FIXED_COLUMNS
from splitface_gui.model.taught_head import TaughtHead, read_head
from splitface_gui.teaching.examples import PREFIX, Example, as_arrays, from_arrays
from splitface_gui.zoo.taught import (
    SUFFIX,
    TaughtRecord,
    opened_arrays,
    read_arrays,
    read_record,
    stored_path,
    stored_records,
    taught_folder,
    write_taught,
)

MAX_NAME = 40  # characters


def _examples_path(name: str) -> Path:
    return stored_path(name).with_suffix(".examples")


def is_stored(name: str) -> bool:
    return stored_path(name).is_file()


def _stored(name: str) -> Path:
    if not is_stored(name):
        names = ", ".join(record.name for record in stored_records()) or "none"
        raise SplitFaceError(f"no taught attribute is named {name!r}; you have {names}")
    return stored_path(name)


def checked_name(name: str, taken: Sequence[str] = ()) -> str:
    """The name as it will be kept. `taken` are the model's own attributes."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name:
        raise SplitFaceError("the attribute needs a name")
    if len(name) > MAX_NAME or "," in name or not name.isprintable():
        raise SplitFaceError(f"an attribute's name has at most {MAX_NAME} printable characters, and no comma")
    if is_built_in(name) or name.casefold() in map(str.casefold, taken):
        raise SplitFaceError(f"the model already has an attribute named “{name}”; choose another name")
    if name in FIXED_COLUMNS:
        raise SplitFaceError(f"results already have a column named “{name}”; choose another name")
    return name


def check_free(name: str) -> None:
    if is_stored(name):
        raise SplitFaceError(f"you already have a taught attribute named “{name}”; rename or forget that one first")


def keep(head: TaughtHead, examples: Sequence[Example]) -> None:
    """The heads go last, so that an attribute is listed only once it is whole."""
    if examples:
        write_taught(_examples_path(head.name), head.record, as_arrays(examples))
    else:
        _examples_path(head.name).unlink(missing_ok=True)
    write_taught(stored_path(head.name), head.record, head.arrays())


def _examples_in(path: Path) -> list[Example]:
    with opened_arrays(path) as file:
        names = file.keys()
        arrays = {name: file.get_tensor(name) for name in names if name.startswith(PREFIX)}
        return from_arrays(arrays) if arrays else []


def has_examples(name: str) -> bool:
    """One that was shared without them has none."""
    return is_stored(name) and _examples_path(name).is_file()


def examples_of(name: str) -> list[Example]:
    return _examples_in(_examples_path(name)) if has_examples(name) else []


def forget(name: str) -> None:
    path = _stored(name)
    _examples_path(name).unlink(missing_ok=True)
    path.unlink()


def _renamed(head: TaughtHead, name: str) -> TaughtHead:
    return replace(head, record=replace(head.record, name=name))


def rename(name: str, new_name: str) -> TaughtHead:
    head = _renamed(read_head(_stored(name)), checked_name(new_name))
    moves = stored_path(head.name) != stored_path(name)
    if moves:
        check_free(head.name)
    keep(head, examples_of(name))
    if moves:
        forget(name)
    return head


def share(name: str, target: Path, with_examples: bool = False) -> None:
    """The file holds the examples' faces only if asked."""
    source = _stored(name)
    if target.suffix != SUFFIX:
        raise WouldOverwriteError(f"the file to share must be named FILE{SUFFIX}, not {target}")
    if target.resolve().parent == taught_folder().resolve():
        raise WouldOverwriteError(f"{target} is among your own taught attributes; choose another folder")
    examples = examples_of(name) if with_examples else []
    if with_examples and not examples:
        raise SplitFaceError(f"“{name}” came without its examples, so there are none to share")
    write_taught(target, read_record(source), read_arrays(source) | (as_arrays(examples) if examples else {}))


def import_file(source: Path, name: str | None = None) -> TaughtRecord:
    """Add a shared file to the user's own, under its own name or another."""
    head = read_head(source)
    head = _renamed(head, checked_name(head.name if name is None else name))
    check_free(head.name)
    keep(head, _examples_in(source))
    return head.record
