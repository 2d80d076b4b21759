"""Results as JSON Lines, CSV or a table to read. Each is written whole, so a file is valid after any of them."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.view import verdict
from splitface_gui.atomic import replacing
from splitface_gui.export.cells import as_text
from splitface_gui.model.reliability import MIN_CHANCE
from splitface_gui.sources.frame import Frame

# In CSV: those of a frame, then those of a face. The attributes' follow.
_FRAME_COLUMNS = ("source", "frame", "time", "error")
_FACE_COLUMNS = ("id", "left", "top", "right", "bottom", "dropped")
FIXED_COLUMNS = (*_FRAME_COLUMNS, *_FACE_COLUMNS, "inferred", "unreliable")
_DIGITS = 4
_CLOSE = MIN_CHANCE - 0.5


@dataclass(frozen=True)
class Result:
    """One frame's reading, or the failure that ended a source."""

    source: str
    frame: Frame | None
    reading: Reading
    error: str | None = None


Writer = Callable[[Result], None]


def _score(value: float) -> float:
    """Rounding must not carry a score across 0.5."""
    return min(round(value, _DIGITS), 0.4999) if value < 0.5 else round(value, _DIGITS)


def _place(result: Result) -> dict[str, Any]:
    frame = result.frame
    index, time = (frame.index, round(frame.time or 0.0, 6)) if frame else (0, 0.0)
    return {"source": result.source, "frame": index, "time": time, "error": result.error}


def _face(face: FaceReading) -> dict[str, Any]:
    attributes = {
        name: {
            "score": _score(score),
            "present": score >= 0.5,
            "reliable": reliable,
            "seen": seen,
            "predictors": voters,
        }
        for name, score, reliable, seen, voters in face.evidence.answers(_DIGITS)
    }
    points = face.points.round(1).tolist()
    return {"id": face.id, "box": face.box, "points": points, "segments": face.segments, "attributes": attributes}


def _dropped(face: FaceReading) -> str:
    return " ".join(name for name, visible in face.segments.items() if not visible)


def _jsonl(file: TextIO, attributes: Sequence[str]) -> Writer:
    def write(result: Result) -> None:
        file.write(json.dumps(_place(result) | {"faces": [_face(face) for face in result.reading.faces]}) + "\n")

    return write


def _csv(file: TextIO, attributes: Sequence[str], inferred: bool = False) -> Writer:
    """The column of `inferred` answers stands before `unreliable`, since all that follows that is a score."""
    rows = csv.writer(file)
    columns = [*_FACE_COLUMNS, *["inferred"] * inferred, "unreliable", *attributes]
    rows.writerow([*_FRAME_COLUMNS, *map(as_text, columns)])

    def cells(face: FaceReading) -> list[Any]:
        answers = face.attributes
        unreliable = as_text(" ".join(name for name in attributes if not answers[name].reliable))
        unseen = as_text(" ".join(name for name in attributes if answers[name].reliable and not answers[name].seen))
        scores = (_score(answers[name].score) for name in attributes)
        return [face.id, *face.box, _dropped(face), *[unseen] * inferred, unreliable, *scores]

    def write(result: Result) -> None:
        place = [as_text(value) if isinstance(value, str) else value for value in _place(result).values()]
        rows.writerows([place + row for row in [*map(cells, result.reading.faces)] or [[""] * len(columns)]])

    return write


def _table(file: TextIO, attributes: Sequence[str]) -> Writer:
    width = max(map(len, attributes))

    def lines(result: Result) -> Iterable[str]:
        frame, title = result.frame, result.source
        if frame and frame.time is not None:
            title += f", frame {frame.index} at {frame.time:.3f} s"
        if not result.reading.faces:
            yield f"{title}: {'could not be read' if result.error else 'no face'}"
        for face in result.reading.faces:
            yield f"{title}: face {face.id} at {face.box}; dropped segments: {_dropped(face) or 'none'}"
            yield from (f"  ({trouble})" for trouble in face.evidence.detected.troubles)
            for name in shown(face.evidence.records.values(), judgemental=True):
                answer = face.attributes[name]
                # “Can't tell” beside 0.98 would read as a contradiction.
                score = f"{answer.score:.2f}" if answer.reliable or abs(answer.score - 0.5) < _CLOSE else "   -"
                yield f"  {name:{width}}  {score}  {verdict(answer.present, answer.reliable, answer.seen)}"

    def write(result: Result) -> None:
        file.write("\n".join(lines(result)) + "\n")

    return write


WRITERS: dict[str, Callable[..., Writer]] = {"table": _table, "jsonl": _jsonl, "csv": _csv}


def format_of(path: Path | None) -> str:
    return {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}.get(path.suffix.lower() if path else "", "table")


class _NothingReadError(Exception):
    """Leaves the block that would have replaced the old file."""


@contextmanager
def results_file(path: Path, begin: Callable[[TextIO], Writer]) -> Iterator[Writer]:
    """Cancelled, as by Ctrl+C, it keeps the rows so far. After a failure, or with no frame read, an old file stays."""
    cancel = None
    read = False

    def write(result: Result) -> None:
        nonlocal read
        writer(result)
        file.flush()
        read |= result.error is None

    with suppress(_NothingReadError), replacing(path) as partial:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            writer = begin(file)
            try:
                yield write
            except Exception:
                raise
            except BaseException as interruption:
                cancel = interruption
        if not read and path.is_file():
            raise _NothingReadError
    if cancel:
        raise cancel
