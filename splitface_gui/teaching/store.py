"""The user's taught attributes: saving, renaming, sharing, importing and forgetting them.

Each is two files: the heads, which hold no picture, and the examples, for teaching it again.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from splitface_gui.analysis.attributes import is_built_in
from splitface_gui.errors import SplitFaceError, WouldOverwriteError
from splitface_gui.export.outputs import check_replaceable
from splitface_gui.export.records import FIXED_COLUMNS
from splitface_gui.model.layer_digests import model_for
from splitface_gui.model.taught_head import TaughtHead, read_head
from splitface_gui.teaching.examples import PREFIX, Example, as_arrays, from_arrays
from splitface_gui.zoo.models import ModelFolder, open_model
from splitface_gui.zoo.taught import (
    EXAMPLES_SUFFIX,
    SUFFIX,
    TaughtRecord,
    find_stored,
    read_record,
    read_taught,
    reporting_damage,
    stored_path,
    taught_folder,
    write_taught,
)

MAX_NAME = 40  # characters
_SIGNATURE = r'(?s:.{8})\{"__metadata__":\{"splitface.taught"'  # how a file of any format begins
# Joiners, direction marks and emoji tags print nothing themselves, but belong in Persian words and in emoji.
_JOINERS = re.compile("[\u200c-\u200f\U000e0020-\U000e007f]")


@contextmanager
def locked(waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep other windows and commands from changing the attributes. `waiting` may raise, to give up the wait."""
    taught_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(taught_folder().with_suffix(".lock"), is_singleton=True)
    while True:
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
            break
        waiting()
    try:
        for partial in taught_folder().glob(".partial-*"):  # A killed writer left it, and it may hold faces.
            partial.unlink()
        yield
    finally:
        lock.release()


def _examples_path(name: str) -> Path:
    return stored_path(name).with_suffix(EXAMPLES_SUFFIX)


def is_stored(name: str) -> bool:
    return stored_path(name).is_file()


def _cleaned(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    printed = _JOINERS.sub("", name).strip()
    if not printed:
        raise SplitFaceError("the attribute needs a name")
    if len(name) > MAX_NAME or "," in name or not printed.isprintable():
        raise SplitFaceError(f"an attribute's name has at most {MAX_NAME} printable characters, and no comma")
    if name in FIXED_COLUMNS:
        raise SplitFaceError(f"results already have a column named “{name}”; choose another name")
    return name


def checked_name(name: str, taken: Sequence[str] = ()) -> str:
    """The name as it will be stored. A new attribute may not be named as a built-in one, or as one in `taken`."""
    name = _cleaned(name)
    if not is_stored(name) and (is_built_in(name) or name.casefold() in map(str.casefold, taken)):
        raise SplitFaceError(f"the model already has an attribute named “{name}”; choose another name")
    return name


def check_free(name: str) -> None:
    if is_stored(name):
        raise SplitFaceError(f"you already have a taught attribute named “{name}”; rename or forget that one first")


def save(head: TaughtHead, examples: Sequence[Example]) -> None:
    """The heads are written last, so that an attribute is listed only once it is whole."""
    with locked():
        if examples:
            write_taught(_examples_path(head.name), head.record, as_arrays(examples))
        else:
            _examples_path(head.name).unlink(missing_ok=True)
        write_taught(stored_path(head.name), head.record, head.arrays())


def _examples_in(path: Path) -> list[Example]:
    _, arrays = read_taught(path)
    with reporting_damage(path):
        return from_arrays(arrays) if any(name.startswith(PREFIX) for name in arrays) else []


def examples_of(name: str) -> list[Example]:
    """An attribute that was shared without its examples has none."""
    path = _examples_path(name)
    return _examples_in(path) if is_stored(name) and path.is_file() else []


def model_of(name: str) -> ModelFolder | None:
    """The model that a stored attribute stays with when it is taught again: one that it fits, or else its namesake."""
    for path in stored_path(name), _examples_path(name):  # Both hold its record, and one may be damaged.
        with suppress(SplitFaceError, FileNotFoundError):
            record = read_record(path)
            return model_for(record) or open_model(record.model)
    return None


def forget(name: str) -> None:
    """Delete an attribute and its faces, even if it is damaged or a kill left only its examples."""
    with locked():
        path = stored_path(name) if _examples_path(name).is_file() else find_stored(name)
        path.with_suffix(EXAMPLES_SUFFIX).unlink(missing_ok=True)
        path.unlink(missing_ok=True)


def _renamed(head: TaughtHead, name: str) -> TaughtHead:
    return replace(head, record=replace(head.record, name=name))


def rename(name: str, new_name: str) -> TaughtHead:
    with locked():
        head = _renamed(read_head(find_stored(name)), checked_name(new_name))
        moves = stored_path(head.name) != stored_path(name)
        if moves:
            check_free(head.name)
        save(head, examples_of(name))
        if moves:
            forget(name)
    return head


def share(name: str, target: Path, with_examples: bool = False) -> None:
    """Write an attribute to one file, which holds the examples' faces only if asked."""
    head = read_head(find_stored(name))
    if target.suffix != SUFFIX:
        raise WouldOverwriteError(f"the file to share must be named FILE{SUFFIX}, not {target}")
    if target.resolve().parent == taught_folder().resolve():
        raise WouldOverwriteError(f"{target} is among your own taught attributes; choose another folder")
    check_replaceable(target, _SIGNATURE)
    examples = examples_of(name) if with_examples else []
    if with_examples and not examples:
        raise SplitFaceError(f"“{name}” came without its examples, so there are none to share")
    write_taught(target, head.record, head.arrays() | (as_arrays(examples) if examples else {}))


def import_file(source: Path, name: str | None = None) -> TaughtRecord:
    """Add a shared file to the user's attributes. It may keep its own name even if a built-in one has that too."""
    head = read_head(source)
    head = _renamed(head, _cleaned(head.name) if name is None else checked_name(name))
    with locked():
        check_free(head.name)
        save(head, [replace(example, from_file=False) for example in _examples_in(source)])
    return head.record
