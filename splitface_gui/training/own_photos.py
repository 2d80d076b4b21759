"""A user's own photos, with a CSV file of binary labels."""

from pathlib import Path

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.table import read_table
from splitface_gui.training.dataset import Dataset, assemble, tenth

_PRESENT, _ABSENT = {"1", "+1", "1.0", "true", "yes", "y"}, {"0", "-1", "0.0", "-1.0", "false", "no", "n"}
_SPLIT_NAMES = {"train": "train", "validation": "validation", "val": "validation", "test": "test"}


def _label(cell: str, column: str, place: str) -> bool:
    value = cell.casefold().replace("−", "-")
    if value not in _PRESENT | _ABSENT:
        raise SplitFaceError(f"{place}: {column} is {cell!r}, but must be 1 or 0, yes or no, or true or false")
    return value in _PRESENT


def load_own_photos(path: Path) -> Dataset:
    """The first column holds each photo's path from the file's folder; an optional `split` column places it."""
    table = read_table(path)
    names = [name.casefold() for name in table.header]
    if clash := [table.header[index] for index, name in enumerate(names) if not name or name in names[:index]]:
        raise SplitFaceError(f"{path}: each column needs a name of its own, and {clash[0]!r} is not")
    split_column = names.index("split") if "split" in names else None
    columns = [index for index in range(1, len(names)) if index != split_column]
    if not columns or not table.rows:
        raise SplitFaceError(f"{path}: needs a column of photos, then columns of labels, and a row for each photo")

    lines: dict[str, int] = {}
    labels, splits = [], []
    for line, cells in table.rows.items():
        place, photo = f"{path}, line {line}", cells[0].replace("\\", "/")
        if lines.setdefault(photo, line) != line:
            raise SplitFaceError(f"{place}: {photo} is already on line {lines[photo]}")
        labels.append([_label(cells[column], table.header[column], place) for column in columns])
        if split_column is None:
            splits.append({0: "validation", 1: "test"}.get(tenth(photo), "train"))
        elif split := _SPLIT_NAMES.get(cells[split_column].casefold()):
            splits.append(split)
        else:
            raise SplitFaceError(f"{place}: split is {cells[split_column]!r}, but must be train, validation or test")
    attributes, photos = [table.header[column] for column in columns], [path.parent / photo for photo in lines]
    return assemble(path.name, attributes, photos, np.array(labels), splits, centred=False)
