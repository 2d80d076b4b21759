"""Writing a file so that a kill or a full disk leaves the old one whole."""

import itertools
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from splitface_gui.places import cache_folder, data_folder, settings_folder


def numbered(path: Path) -> Iterator[Path]:
    """Yield the path, and then its alternatives: `a.csv`, `a (2).csv`, `a (3).csv` and so on."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} ({number})")


def keep_beside(target: Path, partial: Path, remark: str) -> Path:
    """Move a file that cannot become `target` to a free name such as `a (remark).csv`, and return that."""
    wanted = target.with_stem(f"{target.stem[:50]} ({remark})")
    kept = next(path for path in numbered(wanted) if not os.path.lexists(path))
    shutil.move(partial, kept)
    return kept


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces `target` only if the block raises nothing."""
    if target.exists() and not target.is_file():
        yield target  # a pipe or a device is written directly, and a folder fails at once
        return
    target = target.resolve() if target.is_symlink() else target
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{uuid.uuid4().hex[:8]}{target.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        _replace(target, partial)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(target)
        raise
    finally:
        partial.unlink(missing_ok=True)


def _replace(target: Path, partial: Path) -> None:
    """Windows refuses to replace a file that a program such as Excel has open. The new file is then kept beside it."""
    try:
        partial.replace(target)
    except PermissionError as error:
        # In SplitFace's own folders, nobody would find the copy or delete it.
        if any(map(target.is_relative_to, (cache_folder(), data_folder(), settings_folder()))):
            raise
        kept = keep_beside(target, partial, "new")
        cause = f"it cannot be replaced, perhaps because another program has it open. The new file is {kept}"
        raise PermissionError(error.errno, cause, str(target)) from error


def write_text(target: Path, text: str) -> None:
    with replacing(target) as partial:
        partial.write_text(text, encoding="utf-8")
