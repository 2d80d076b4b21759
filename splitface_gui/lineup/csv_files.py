"""A witness's answers, a gallery's comparisons and its ratings, as CSV files."""

import csv
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError
from splitface_gui.export.cells import as_text
from splitface_gui.export.outputs import check_not_input
from splitface_gui.lineup.attributes import ANSWER_NAMES, ATTRIBUTE_NAMES
from splitface_gui.lineup.clues import NOBODY, TOPICS, Clue
from splitface_gui.lineup.gallery import Gallery, PairLabel
from splitface_gui.lineup.inference import infer
from splitface_gui.lineup.parsing import NameIndex, answer_named, answers_about, attribute_named, clue_named, plain
from splitface_gui.lineup.ratings import fit_ratings
from splitface_gui.lineup.roster import Roster, name_key
from splitface_gui.sources.table import read_table

Row = Sequence[str | int | float]
Parsed = TypeVar("Parsed")
_CLUE = ("reference", "attribute", "answer")
_COMPARISON, _ORIGIN = ("person", *_CLUE), ("annotator", "source")
# An export as it was written. Once the user has added rows or columns to it, it is their file.
EXPORT_SIGNATURE = (
    r"person,(reference,attribute,answer,annotator|attribute,rating),source\r\n"
    r"(.*,(given|inferred|answered|hidden|model-labelled)\r\n)*+\Z"
)


def _read(
    path: Path, columns: Sequence[str], parse: Callable[..., Parsed], optional: Sequence[str] = ()
) -> dict[int, Parsed]:
    """Call `parse` with each row's cells as keywords, and return the results by line. Other columns are ignored."""
    table = read_table(path, columns)
    header = [plain(name) for name in table.header]
    for name in [*columns, *optional]:
        if header.count(name) > 1:
            raise SplitFaceError(f"{path}: two columns are named “{name}”")
        if name in columns and name not in header:
            found = ", ".join(table.header)
            raise SplitFaceError(
                f"{path}: no column is named “{name}”; the header needs {', '.join(columns)}, and has {found}"
            )
    indices = {name: header.index(name) for name in [*columns, *optional] if name in header}
    parsed = {}
    for line, cells in table.rows.items():
        try:
            parsed[line] = parse(**{name: cells[index] for name, index in indices.items()})
        except SplitFaceError as error:
            raise SplitFaceError(f"{path}, line {line}: {error}") from None
    return parsed


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Write a CSV file with a byte-order mark, without which Excel garbles accents."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def read_clues(path: Path, roster: Roster) -> list[Clue]:
    return list(_read(path, _CLUE, functools.partial(clue_named, NameIndex(roster.names))).values())


def write_clues(path: Path, roster: Roster, clues: Sequence[Clue]) -> None:
    rows: list[Row] = [_CLUE]
    for reference, topic, answer in clues:
        word = next(word for word, each in answers_about(topic).items() if each == answer)
        rows.append(("" if reference == NOBODY else roster.names[reference], TOPICS[topic], word))
    write_rows(path, rows)


def import_comparisons(path: Path, gallery: Gallery) -> str:
    """Import the whole file or none of it, and return a sentence that says what was done."""
    roster = gallery.roster()
    named, ids = functools.cache(NameIndex(roster.names).named), roster.ids.tolist()
    spellings = roster.annotator_spellings()

    def parse(
        person: str, reference: str, attribute: str, answer: str, annotator: str = "", source: str = ""
    ) -> PairLabel | None:
        if not answer or plain(source) == "inferred":
            return None
        if named(person) == named(reference):
            raise SplitFaceError(f"“{person}” is compared with themselves")
        # An export puts an apostrophe before a name that looks like a formula.
        who = (annotator[1:] if as_text(annotator[1:]) == annotator else annotator) or path.stem
        who = spellings.setdefault(name_key(who), who)
        first, second = ids[named(person)], ids[named(reference)]
        return PairLabel(first, second, who, attribute_named(attribute), answer_named(answer)).ordered()

    rows = _read(path, _COMPARISON, parse, _ORIGIN)
    labels: dict[tuple[int, int, str, int], tuple[int, PairLabel]] = {}
    for line, each in rows.items():
        if each is not None:
            earlier_line, earlier = labels.setdefault(each[:4], (line, each))
            if earlier != each:
                advice = "if two people answered, name them in an annotator column"
                raise SplitFaceError(f"{path}, line {line}: it contradicts line {earlier_line}; {advice}")
    gallery.record([each for _, each in labels.values()])
    skipped = len(rows) - len(labels)
    return f"Comparisons imported: {len(labels):,}." + (
        f" Skipped as blank, repeated or inferred: {skipped:,}." if skipped else ""
    )


def _comparisons(roster: Roster, source: str) -> Iterator[Row]:
    yield *_COMPARISON, *_ORIGIN
    given = source == "given"
    table = roster.given if given else infer(roster.given, len(roster))
    pairs, answers, annotators = table.pairs.tolist(), table.answers.tolist(), roster.annotators.tolist()
    for row, attribute in np.argwhere(roster.asked if given else table.known).tolist():
        names = (roster.names[person] for person in pairs[row])
        answer = ANSWER_NAMES[answers[row][attribute]]
        yield *names, ATTRIBUTE_NAMES[attribute], answer, annotators[row] if given else "", source


def _ratings(roster: Roster) -> Iterator[Row]:
    yield "person", "attribute", "rating", "source"
    ratings = fit_ratings(roster.automatic_ratings, roster.given)
    for (person, attribute), value in np.ndenumerate(ratings.values):
        rating = "" if np.isnan(value) else round(float(value), 3)
        yield roster.names[person], ATTRIBUTE_NAMES[attribute], rating, ratings.source(person, attribute)


def export(gallery: Gallery, what: str, path: Path) -> None:
    """Write the `given` comparisons, the `inferred` ones or the `ratings`."""
    check_not_input(path, [gallery.path])
    roster = gallery.roster()
    write_rows(path, _ratings(roster) if what == "ratings" else _comparisons(roster, what))
