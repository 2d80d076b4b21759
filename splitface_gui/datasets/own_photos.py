"""A user's own photos, with a CSV file of binary labels."""

import contextlib
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from splitface_gui.datasets.class_folders import photos_in
from splitface_gui.datasets.splits import (
    SPLIT_NAMES,
    SPLITS,
    Dataset,
    assemble,
    attribute_key,
    split_by_name,
    split_groups,
)
from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.sources.table import Table, read_rows, table_below

log = logging.getLogger(__name__)
_WORDS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_NUMBERS = {1.0: True, 0.0: False, -1.0: False}
_UNKNOWN = {"", "?", "na", "n/a", "#n/a", "nan", "null", "unknown"}
_ID_NAME = re.compile(r"|#|(.*[ _])?(id|index|idx)|row|no\.?|nr\.?|number|unnamed: \d+")
_PERSON_NAME = re.compile(r"(subject|person|identity|participant)[ _-]?(id|name|number|no\.?|nr\.?|#)?")


def _label(cell: str) -> bool | None:
    with contextlib.suppress(ValueError):
        return _NUMBERS.get(float(cell.replace("−", "-").replace(",", ".")))
    return _WORDS.get(cell.casefold())


def _is_photo(cell: str) -> bool:
    return Path(cell).suffix.lower() in PHOTO_SUFFIXES


def _table(path: Path) -> Table:
    """The header is the last row of several cells above the data, so titles are skipped. There may be none."""
    rows = read_rows(path)
    first_photo = next((line for line, cells in rows.items() if any(map(_is_photo, cells))), 0)
    # Where ids stand for the photos, only the labels show where the data begins. Otherwise y may name a column.
    names = {"", "y", "n"} if first_photo else {""}
    header = 0
    for line, cells in rows.items():
        values = {cell.casefold() for cell in cells} - names
        if line == first_photo or (header and any(_label(cell) is not None or cell in _UNKNOWN for cell in values)):
            break
        if len(cells) > 1:
            header = line
    if not header and not first_photo:
        raise SplitFaceError(f"{path}: found no header with columns between commas, semicolons or tabs")
    data = {line: cells for line, cells in rows.items() if line >= (header + 1 if header else first_photo)}
    if not data:
        raise SplitFaceError(f"{path}: there is a header, but no row for any photo")
    return table_below(path, rows.get(header, []), data)


def _photo_column(path: Path, columns: Sequence[Sequence[str]]) -> tuple[int, list[str]]:
    """Find the column that names the photos, and return it with their paths. The names may lack their suffixes."""
    counts = [sum(map(_is_photo, column)) for column in columns]
    files: dict[str, str] = {}
    if not any(counts):
        photos = photos_in(path.parent)
        stems = Counter(photo.stem for photo in photos)
        files = {photo.stem: photo.relative_to(path.parent).as_posix() for photo in photos if stems[photo.stem] == 1}
        counts = [len(files.keys() & set(column)) * (len(set(column)) > len(column) / 2) for column in columns]
    if not any(counts):
        raise SplitFaceError(f"{path}: no column holds the names of photo files, such as a.jpg")
    best = counts.index(max(counts))
    return best, [files.get(cell, cell).replace("\\", "/") for cell in columns[best]]


def _is_numbering(name: str, cells: Sequence[str]) -> bool:
    """Whether a column holds ids or measurements. A column of 0 and 1 with a stray 2 is labels with a typing error."""
    others = {cell for cell in cells if cell.isdecimal() and _label(cell) is None}
    distinct = len(set(cells)) == len(cells)
    if _ID_NAME.fullmatch(name) and (others or (name and distinct)):
        return True
    return len(others) >= 3 or (bool(others) and distinct and len(cells) >= 3 and all(map(str.isdecimal, cells)))


def _label_columns(path: Path, header: list[str], columns: dict[int, Sequence[str]]) -> dict[int, str]:
    """Choose the columns that hold labels, and name the attribute of each. The others hold ids or remarks."""
    names = {index: header[index].casefold() if header else "?" for index in columns}
    chosen = [
        index
        for index, cells in columns.items()
        if any(_label(cell) is not None for cell in cells) and not _is_numbering(names[index], cells)
    ]
    if not chosen:
        raise SplitFaceError(f"{path}: no column holds labels, which are 1 or 0, yes or no, or true or false")
    if others := [index for index in columns if index not in chosen and not _ID_NAME.fullmatch(names[index])]:
        titles = ", ".join(header[index] if header else f"column {index + 1}" for index in others)
        log.warning("%s: left out %s, which is not a column of yes and no.", path, titles)
    if not header:
        made = [f"{path.stem}_{number + 1}" for number in range(len(chosen))] if len(chosen) > 1 else [path.stem]
        log.warning("%s has no header, so its labels are named for the file: %s.", path, ", ".join(made))
        return dict(zip(chosen, made, strict=True))
    keys = Counter(attribute_key(header[index]) for index in chosen)
    if clash := [header[index] for index in chosen if not header[index] or keys[attribute_key(header[index])] > 1]:
        raise SplitFaceError(f"{path}: each column of labels needs a name of its own, and {clash[0]!r} is not")
    return {index: header[index] for index in chosen}


def _split_column(header: list[str], columns: Sequence[Sequence[str]]) -> int | None:
    if header:
        return next((index for index, name in enumerate(header) if name.casefold() == "split"), None)
    return next((index for index, cells in enumerate(columns) if cells[0].casefold() in SPLIT_NAMES), None)


def _person_column(header: list[str]) -> int | None:
    return next((index for index, name in enumerate(header) if _PERSON_NAME.fullmatch(name.casefold())), None)


def _person(cell: str) -> str:
    """Return one spelling for each person, and "" for an unknown one."""
    name = unicodedata.normalize("NFKC", " ".join(cell.split())).casefold()
    return "" if name in _UNKNOWN else name


def _split_by_person(path: Path, photos: list[str], people: list[str]) -> list[str]:
    """Keep each person's photos in one split. A photo of an unknown person is placed by its own name."""
    named = set(people) - {""}
    if 0 < len(named) < len(SPLITS):
        log.warning("%s has too few people to split by person, so the same people are in training and test.", path)
    split_of = split_groups(named) if len(named) >= len(SPLITS) else {}
    return [split_of.get(person) or split_by_name(photo) for photo, person in zip(photos, people, strict=True)]


def load_own_photos(path: Path) -> Dataset:
    """One column holds each photo's path from the file's folder. Optional columns name its split and its person."""
    table = _table(path)
    columns = list(zip(*table.rows.values(), strict=True))
    photo_column, photos = _photo_column(path, columns)
    split_column = _split_column(table.header, columns)
    person_column = _person_column(table.header)
    used = (photo_column, split_column, person_column)
    rest = {index: cells for index, cells in enumerate(columns) if index not in used and any(cells)}
    attributes = _label_columns(path, table.header, dict(rest))
    lines: dict[str, int] = {}
    labels = []
    for (line, cells), photo in zip(table.rows.items(), photos, strict=True):
        place = f"{path}, line {line}"
        if not (path.parent / photo).exists():  # pasted text brings no-break spaces
            photo = photo.replace("\xa0", " ")
        if lines.setdefault(photo, line) != line:
            raise SplitFaceError(f"{place}: {photo!r} is already on line {lines[photo]}")
        labels.append([_label(cells[column]) for column in attributes])
        for (column, name), label in zip(attributes.items(), labels[-1], strict=True):
            if label is None and cells[column].casefold() not in _UNKNOWN:
                allowed = "1 or 0, yes or no, true or false, or blank if unknown"
                raise SplitFaceError(f"{place}: {name} is {cells[column]!r}, but must be {allowed}")
        if split_column is not None and cells[split_column].casefold() not in SPLIT_NAMES:
            raise SplitFaceError(f"{place}: split is {cells[split_column]!r}, but must be train, validation or test")
    people = [""] * len(lines) if person_column is None else list(map(_person, columns[person_column]))
    if split_column is None:
        splits = _split_by_person(path, list(lines), people)
    else:
        splits = [SPLIT_NAMES[cell.casefold()] for cell in columns[split_column]]
    values = np.array(labels, float)
    paths = [path.parent / photo for photo in lines]
    names = list(attributes.values())
    dataset = assemble(path.name, names, paths, values == 1, splits, centred=False, blank=np.isnan(values))
    return replace(dataset, people={photo: person for photo, person in zip(paths, people, strict=True) if person})
