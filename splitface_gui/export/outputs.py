"""Deciding whether a file may be written over."""

import mmap
import os
import re
from collections.abc import Iterable
from pathlib import Path

from splitface_gui.errors import WouldOverwriteError
from splitface_gui.sources.files import VIDEO_SUFFIXES
from splitface_gui.sources.photo import PHOTO_SUFFIXES

_OTHER_KINDS = PHOTO_SUFFIXES | VIDEO_SUFFIXES | {".lineup", ".splitface", ".toml", ".py", ".md", ".html", ".svg"}
# Binary content, a PDF, or one of our own JSON formats, which all begin with their version.
_NOT_RESULTS = re.compile(rb'\0|\A%PDF|\A\xff\xd8|\A\s*{\s*"format"')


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


def check_table_output(output: Path, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
    """A table may take the place of earlier results, but not of an input or a file of another kind."""
    check_not_input(output, inputs)
    if output.is_file():
        with output.open("rb") as file:
            start = file.read(4096)
        if start and (output.suffix.lower() in _OTHER_KINDS or _NOT_RESULTS.search(start)):
            raise WouldOverwriteError(f"the output would overwrite {output}, which is not a table of results")
