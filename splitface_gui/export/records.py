"""Results as JSON Lines, as CSV or as a table for people to read."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from splitface_gui import __version__
from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.view import verdict
from splitface_gui.atomic import keep_beside, replacing
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.export.cells import as_text
from splitface_gui.model.reliability import Doubt
from splitface_gui.sources.frame import Frame

_FRAME_COLUMNS = ("source", "frame", "time", "error")
_FACE_COLUMNS = ("id", "left", "top", "right", "bottom", "dropped")
FIXED_COLUMNS = (*_FRAME_COLUMNS, *_FACE_COLUMNS, "inferred", "unreliable")
_DIGITS = 4
# The table hides the score of any other unreliable answer, since “can't tell” beside 0.98 reads as a contradiction.
_DOUBTS_WITH_SCORE = (Doubt.NONE, Doubt.CLOSE_CALL, Doubt.OPINION)

_TABLE_TITLE = r".+: (?:face \d+ at .+; dropped segments: .+|no face|could not be read)\r?\n"
# This recognises a file of results in any of the three formats, so that a later run may replace it.
SIGNATURE = "|".join(
    [
        ",".join([*_FRAME_COLUMNS, *_FACE_COLUMNS, "(?:inferred,)?unreliable,"]),
        r'{"source": ".*?", "frame": \d+, "time": [^,]+, "error": ',
        rf"{_TABLE_TITLE}(?:  .+\n|{_TABLE_TITLE})*+\Z",
    ]
)


@dataclass(frozen=True)
class Result:
    """One frame's reading, or the failure that ended a source."""

    source: str
    frame: Frame | None
    reading: Reading
    error: str | None = None
    compared: Mapping[str, Reading] = field(default_factory=dict)  # further readings of the same faces, by label


@dataclass(frozen=True)
class Contents:
    """What a file of results will hold."""

    model: str
    attributes: Sequence[str]
    compared: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the attributes of each `Result.compared`
    inferred: bool = False  # whether CSV has a column that lists the inferred answers
    judgemental: bool = False  # whether the table shows the judgemental attributes, which the other formats always have


Writer = Callable[[Result], None]


def _score(value: float) -> float:
    """Round a score without carrying it across 0.5."""
    return min(round(value, _DIGITS), 0.4999) if value < 0.5 else round(value, _DIGITS)


def _frame_fields(result: Result) -> dict[str, Any]:
    frame = result.frame
    index, time = (frame.index, round(frame.time or 0.0, 6)) if frame else (0, 0.0)
    return {"source": result.source, "frame": index, "time": time, "error": result.error}


def _compared_faces(result: Result, face: FaceReading) -> dict[str, FaceReading]:
    return {label: other for label, each in result.compared.items() for other in each.faces if other.id == face.id}


def _answers(face: FaceReading) -> dict[str, Any]:
    return {
        name: {
            "score": _score(score),
            "present": score >= 0.5,
            "reliable": reliable,
            "seen": seen,
            "reason": "" if reliable and seen else face.evidence.reason(index),
            "predictors": votes,
        }
        for index, (name, score, reliable, seen, votes) in enumerate(face.evidence.answers(_DIGITS))
    }


def _dropped(face: FaceReading) -> str:
    return " ".join(name for name, visible in face.segments.items() if not visible)


def _jsonl(file: TextIO, contents: Contents) -> Writer:
    def fields(result: Result, face: FaceReading) -> dict[str, Any]:
        compared = {label: _answers(other) for label, other in _compared_faces(result, face).items()}
        return {
            "id": face.id,
            "box": face.box,
            "points": face.points.round(1).tolist(),
            "segments": face.segments,
            "troubles": face.troubles,
            "attributes": _answers(face),
        } | ({"compared": compared} if compared else {})

    def write(result: Result) -> None:
        faces = [fields(result, face) for face in result.reading.faces]
        line = _frame_fields(result) | {"model": contents.model, "version": __version__, "faces": faces}
        file.write(json.dumps(line, check_circular=False) + "\n")

    return write


def _csv(file: TextIO, contents: Contents) -> Writer:
    # Programs take every column after `unreliable` for a score, so `inferred` comes before it.
    header = [*_FRAME_COLUMNS, *_FACE_COLUMNS, *(["inferred"] if contents.inferred else []), "unreliable"]
    titles = {}
    for name in contents.attributes:
        titles[name] = name
        # A model that was trained on folders named left and right must not repeat the box's columns.
        while titles[name] in header:
            titles[name] += "_score"
        header.append(titles[name])
    compared = [(label, name) for label, names in contents.compared.items() for name in names]
    header += [f"{label}:{name}" for label, name in compared]
    rows = csv.writer(file)
    rows.writerow(map(as_text, header))

    def cells(result: Result, face: FaceReading) -> list[Any]:
        answers = {title: face.attributes[name] for name, title in titles.items()}
        unreliable = as_text(" ".join(title for title, answer in answers.items() if not answer.reliable))
        inferred = as_text(" ".join(title for title, answer in answers.items() if answer.reliable and not answer.seen))
        others = _compared_faces(result, face)
        return [
            *(face.id, *face.box, _dropped(face), *[inferred] * contents.inferred, unreliable),
            *(_score(answer.score) for answer in answers.values()),
            *(_score(others[label].attributes[name].score) if label in others else "" for label, name in compared),
        ]

    def write(result: Result) -> None:
        start = [as_text(value) if isinstance(value, str) else value for value in _frame_fields(result).values()]
        faces = [cells(result, face) for face in result.reading.faces]
        rows.writerows(start + rest for rest in faces or [[""] * (len(header) - len(start))])

    return write


def _table(file: TextIO, contents: Contents) -> Writer:
    width = max(map(len, contents.attributes))

    def lines(result: Result) -> Iterable[str]:
        frame, title = result.frame, result.source
        if frame and frame.time is not None:
            title += f", frame {frame.index} at {frame.time:.3f} s"
        if not result.reading.faces:
            yield f"{title}: {'could not be read' if result.error else 'no face'}"
        for face in result.reading.faces:
            yield f"{title}: face {face.id} at {face.box}; dropped segments: {_dropped(face) or 'none'}"
            yield from (f"  ({trouble})" for trouble in face.troubles)
            doubts = dict(zip(face.attributes, face.evidence.doubts, strict=True))
            for name in shown(face.evidence.records.values(), contents.judgemental):
                answer = face.attributes[name]
                score = f"{answer.score:.2f}" if doubts[name] in _DOUBTS_WITH_SCORE else "   -"
                yield f"  {name:{width}}  {score}  {verdict(answer.present, answer.reliable, answer.seen)}"

    def write(result: Result) -> None:
        file.write("\n".join(lines(result)) + "\n")

    return write


WRITERS = {"table": _table, "jsonl": _jsonl, "csv": _csv}


def format_of(path: Path | None) -> str:
    return {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}.get(path.suffix.lower() if path else "", "table")


class _NothingReadError(Exception):
    """Raised to leave `replacing` without replacing the old file."""


@contextmanager
def results_file(path: Path, contents: Contents, kind: str | None = None) -> Iterator[Writer]:
    """Write results that replace `path` when the block ends or is cancelled, as by Ctrl+C.

    An old file stays if no frame was read. It also stays after a failure, and the rows so far are then kept beside it.
    """
    cancellation = None
    any_read = False
    size = 0  # in bytes, up to the end of the last whole result

    def write(result: Result) -> None:
        nonlocal any_read, size
        writer(result)
        file.flush()
        size = partial.stat().st_size
        any_read |= result.error is None

    with suppress(_NothingReadError), replacing(path) as partial:
        try:
            with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                writer = WRITERS[kind or format_of(path)](file, contents)
                yield write
        except Exception as error:
            if not any_read or partial == path:  # the latter is a pipe or a device
                raise
            with partial.open("rb+") as written:
                written.truncate(size)
            kept = keep_beside(path, partial, "unfinished")
            raise SplitFaceError(
                f"{path} is not finished ({describe(error)}). The rows so far are in {kept}"
            ) from error
        except BaseException as interruption:
            cancellation = interruption
        if not any_read and path.is_file():
            raise _NothingReadError
    if cancellation:
        raise cancellation
