"""A user's own photos, with a CSV file of binary labels."""

import contextlib
import logging
from pathlib import Path

import numpy as np

from splitface_gui.datasets.splits import Dataset, assemble, tenth
from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.sources.table import Table, read_table

log = logging.getLogger(__name__)
_WORDS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_NUMBERS = {1.0: True, 0.0: False, -1.0: False}
_SPLIT_NAMES = {"train": "train", "validation": "validation", "val": "validation", "test": "test"}


def _label(cell: str) -> bool | None:
    with contextlib.suppress(ValueError):
        return _NUMBERS.get(float(cell.replace("−", "-").replace(",", ".")))
    return _WORDS.get(cell.casefold())


def _columns(path: Path, table: Table) -> tuple[int, int | None, list[int]]:
    """Those of the photos, of the split and of the labels. One with no label at all holds remarks."""
    names, cells = [name.casefold() for name in table.header], list(zip(*table.rows.values(), strict=True))
    if not cells:
        raise SplitFaceError(f"{path}: there is a header, but no row for any photo")
    counts = [sum(Path(cell).suffix.lower() in PHOTO_SUFFIXES for cell in column) for column in cells]
    if not any(counts):
        raise SplitFaceError(f"{path}: no column holds the names of photo files, such as a.jpg")
    photos, split = counts.index(max(counts)), names.index("split") if "split" in names else None
    others = [index for index in range(len(names)) if index not in (photos, split) and any(cells[index])]
    labels = [index for index in others if any(_label(cell) is not None for cell in cells[index])]
    if not labels:
        raise SplitFaceError(f"{path}: no column holds labels, which are 1 or 0, yes or no, or true or false")
    if remarks := [table.header[index] for index in others if index not in labels]:
        log.warning("%s: left out %s, with no yes or no in it.", path, ", ".join(remarks))
    if clash := [table.header[index] for index in labels if not names[index] or names.count(names[index]) > 1]:
        raise SplitFaceError(f"{path}: each column of labels needs a name of its own, and {clash[0]!r} is not")
    return photos, split, labels


def load_own_photos(path: Path) -> Dataset:
    """One column holds each photo's path from the file's folder; an optional `split` column places it."""
    table = read_table(path)
    photo_column, split_column, columns = _columns(path, table)
    lines: dict[str, int] = {}
    labels, splits = [], []
    for line, cells in table.rows.items():
        place, photo = f"{path}, line {line}", cells[photo_column].replace("\\", "/")
        if not (path.parent / photo).exists():  # pasted text brings no-break spaces
            photo = photo.replace("\xa0", " ")
        if lines.setdefault(photo, line) != line:
            raise SplitFaceError(f"{place}: {photo!r} is already on line {lines[photo]}")
        labels.append([_label(cells[column]) for column in columns])
        if None in labels[-1]:
            column = columns[labels[-1].index(None)]
            wrong = f"{table.header[column]} is {cells[column]!r}"
            raise SplitFaceError(f"{place}: {wrong}, but must be 1 or 0, yes or no, or true or false")
        if split_column is None:
            splits.append({0: "validation", 1: "test"}.get(tenth(photo), "train"))
        elif split := _SPLIT_NAMES.get(cells[split_column].casefold()):
            splits.append(split)
        else:
            raise SplitFaceError(f"{place}: split is {cells[split_column]!r}, but must be train, validation or test")
    attributes, photos = [table.header[column] for column in columns], [path.parent / photo for photo in lines]
    return assemble(path.name, attributes, photos, np.array(labels), splits, centred=False)
