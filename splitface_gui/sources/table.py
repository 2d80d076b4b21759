"""Reading CSV files as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from splitface_gui.errors import SplitFaceError

Rows = dict[int, list[str]]  # the cells of each row, by the line on which the row starts


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Rows  # all of one length


def _delimiter(text: str) -> str:
    """Choose the delimiter that occurs, outside quotes, on the most lines."""
    unquoted = re.sub(r'"[^"]*"', "", text)
    lines = unquoted.split("\n")
    return max(",;\t", key=lambda mark: (sum(mark in line.rstrip(",;\t ") for line in lines), unquoted.count(mark)))


def read_rows(path: Path) -> Rows:
    """Read UTF-8 text with commas, semicolons or tabs. Cells are trimmed, and empty rows are skipped."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SplitFaceError(f"{path}: not UTF-8 text; save it as “CSV UTF-8”") from None
    lines = [f"{line}\n" for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=_delimiter(text), skipinitialspace=True)
    rows = {}
    start = 0
    try:
        for row in reader:
            # An unclosed quote swallows the lines after it, so a row that spans lines must be strictly correct.
            if "\n" in "".join(row):
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows[start + 1] = cells
            start = reader.line_num
    except csv.Error as error:
        cause = 'a quote (") is not closed' if '"' in lines[start] else f"not a CSV file ({error})"
        raise SplitFaceError(f"{path}, line {start + 1}: {cause}") from None
    return rows


def table_below(path: Path, header: list[str], rows: Rows) -> Table:
    """Pad the rows to the width of the header, or of the longest row if there is no header."""
    width = len(header) or max(map(len, rows.values()))
    for line, cells in rows.items():
        if len(cells) > width:
            raise SplitFaceError(f"{path}, line {line}: a cell lies outside the header's columns")
    return Table(header, {line: cells + [""] * (width - len(cells)) for line, cells in rows.items()})


def read_table(path: Path, columns: Collection[str]) -> Table:
    """Read the rows below the header, which is the first row with the most of these lower-case column names."""
    rows = read_rows(path)
    wide = [line for line, cells in rows.items() if sum(map(bool, cells)) > 1]
    if not wide:
        raise SplitFaceError(f"{path}: found no header with columns between commas, semicolons or tabs")
    start = max(wide, key=lambda line: len({cell.casefold() for cell in rows[line]}.intersection(columns)))
    return table_below(path, rows[start], {line: cells for line, cells in rows.items() if line > start})
