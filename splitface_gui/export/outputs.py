"""Deciding whether a file may be written over."""

import mmap
import os
import re
from collections.abc import Iterable
from pathlib import Path

from splitface_gui.errors import WouldOverwriteError


def check_not_input(output: Path, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
    """Refuse an output that is one of the inputs, also through a link or in another letter case."""
    if output.exists() and any(name and os.path.exists(name) and output.samefile(name) for name in inputs):
        raise WouldOverwriteError(f"the output would overwrite the input {output}")


def check_replaceable(output: Path, signature: str, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
    """A command may replace an empty file or its own earlier results, and nothing else.

    `signature` is a regular expression that matches the start of those results, as any release wrote them.
    """
    check_not_input(output, inputs)
    if output.is_file() and output.stat().st_size:
        with output.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if not re.match(f"\ufeff(?:{signature})|(?:{signature})".encode(), content):
                raise WouldOverwriteError(
                    f"the output would overwrite {output}, which is not an earlier result of this command;"
                    " choose another name, or move that file"
                )
