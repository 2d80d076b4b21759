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
from splitface_gui.lineup.attributes import ANSWER_NAMES, ATTRIBUTE_NAMES
from splitface_gui.lineup.clues import NOBODY, TOPICS, Clue
from splitface_gui.lineup.comparisons import Comparisons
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


def _read(
    path: Path, columns: Sequence[str], parse: Callable[..., Parsed], optional: Sequence[str] = ()
) -> dict[int, Parsed]:
    """What `parse` makes of each row's cells, by line. Columns come in any order, and others are ignored."""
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
    places = {name: header.index(name) for name in [*columns, *optional] if name in header}
    parsed = {}
    for line, cells in table.rows.items():
        try:
            parsed[line] = parse(**{name: cells[place] for name, place in places.items()})
        except SplitFaceError as error:
            raise SplitFaceError(f"{path}, line {line}: {error}") from None
    return parsed


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """With a byte-order mark, without which Excel garbles accents."""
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
    """All of the file or none of it. Returns a line that says what was done."""
    roster = gallery.roster()
    named, ids = functools.cache(NameIndex(roster.names).named), roster.ids.tolist()
    spellings = roster.annotator_spellings()

    def vote(
        person: str, reference: str, attribute: str, answer: str, annotator: str = "", source: str = ""
    ) -> PairLabel | None:
        if not answer or plain(source) == "inferred":
            return None
        if named(person) == named(reference):
            raise SplitFaceError(f"“{person}” is compared with themselves")
        who = (annotator[1:] if as_text(annotator[1:]) == annotator else annotator) or path.stem
        who = spellings.setdefault(name_key(who), who)
        first, second = ids[named(person)], ids[named(reference)]
        return PairLabel(first, second, who, attribute_named(attribute), answer_named(answer)).ordered()

    rows = _read(path, _COMPARISON, vote, _ORIGIN)
    votes: dict[tuple[int, int, str, int], tuple[int, PairLabel]] = {}
    for line, each in rows.items():
        if each is not None:
            earlier_line, earlier = votes.setdefault(each[:4], (line, each))
            if earlier != each:
                advice = "if two people answered, name them in an annotator column"
                raise SplitFaceError(f"{path}, line {line}: it contradicts line {earlier_line}; {advice}")
    gallery.record([each for _, each in votes.values()])
    skipped = len(rows) - len(votes)
    return f"Comparisons imported: {len(votes):,}." + (
        f" Skipped as blank, repeated or inferred: {skipped:,}." if skipped else ""
    )


def _comparison_rows(
    names: list[str], comparisons: Comparisons, cells: np.ndarray, annotators: list[str], source: str
) -> Iterator[Row]:
    yield *_COMPARISON, *_ORIGIN
    pairs, answers = comparisons.pairs.tolist(), comparisons.answers.tolist()
    for row, attribute in np.argwhere(cells).tolist():
        first, second = pairs[row]
        yield (
            names[first],
            names[second],
            ATTRIBUTE_NAMES[attribute],
            ANSWER_NAMES[answers[row][attribute]],
            annotators[row],
            source,
        )


def _given(roster: Roster) -> Iterator[Row]:
    return _comparison_rows(roster.names, roster.given, roster.asked, roster.annotators.tolist(), "given")


def _inferred(roster: Roster) -> Iterator[Row]:
    inferred = infer(roster.given, len(roster))
    return _comparison_rows(roster.names, inferred, inferred.known, [""] * len(inferred), "inferred")


def _ratings(roster: Roster) -> Iterator[Row]:
    yield "person", "attribute", "rating", "source"
    ratings = fit_ratings(roster.automatic_ratings, roster.given)
    for (person, attribute), value in np.ndenumerate(ratings.values):
        rating = "" if np.isnan(value) else round(float(value), 3)
        yield roster.names[person], ATTRIBUTE_NAMES[attribute], rating, ratings.source(person, attribute)


def export(gallery: Gallery, what: str, path: Path) -> None:
    """`what` is given, inferred or ratings."""
    if path.exists() and path.samefile(gallery.path):
        raise SplitFaceError(f"{path}: that is the gallery itself; name another file")
    write_rows(path, {"given": _given, "inferred": _inferred, "ratings": _ratings}[what](gallery.roster()))
