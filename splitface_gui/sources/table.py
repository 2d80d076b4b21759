"""CSV files as spreadsheets save them."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from splitface_gui.errors import SplitFaceError


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # by line number, each as long as the header


def read_rows(path: Path) -> dict[int, list[str]]:
    """UTF-8 with commas, semicolons or tabs, by line number. Cells are trimmed, and empty rows are skipped."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        return max((_lines(text, delimiter) for delimiter in ",;\t"), key=_wide_lines)
    except UnicodeDecodeError:
        raise SplitFaceError(f"{path}: not UTF-8 text; save it as “CSV UTF-8”") from None
    except csv.Error as error:
        raise SplitFaceError(f"{path}: not a CSV file ({error})") from None


def read_table(path: Path) -> Table:
    """The rows under a header. Titles above it are skipped."""
    lines = read_rows(path)
    start = next((number for number, cells in lines.items() if sum(map(bool, cells)) > 1), None)
    if start is None:
        raise SplitFaceError(f"{path}: found no header with columns between commas, semicolons or tabs")
    header = lines[start]
    margin = next(index for index, name in enumerate(header) if name)
    rows = {}
    for number, cells in lines.items():
        if number > start:
            if len(cells) > len(header) or any(cells[:margin]):
                raise SplitFaceError(f"{path}, line {number}: a cell lies outside the header's columns")
            rows[number] = (cells + [""] * (len(header) - len(cells)))[margin:]
    return Table(header[margin:], rows)


def _lines(text: str, delimiter: str) -> dict[int, list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    lines = {}
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines[reader.line_num] = cells
    return lines


def _wide_lines(lines: dict[int, list[str]]) -> tuple[int, int]:
    return sum(len(cells) > 1 for cells in lines.values()), sum(map(len, lines.values()))
