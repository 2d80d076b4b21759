"""A gallery is one SQLite file. Every change is one transaction, so the file stays whole if the program is killed."""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, TRAITS, UNKNOWN
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.graph import missing_pairs
from splitface_gui.lineup.roster import Roster, name_key

FORMAT = 2
SUFFIX = ".lineup"
_APPLICATION_ID = int.from_bytes(b"SFLU")
_FLOAT = "<f4"
# Format 2 adds this table to format 1.
_LOOKS = """looks (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    scores BLOB NOT NULL,  -- 40 little-endian float32 logits, NaN if no face was found
    clarity BLOB NOT NULL,  -- 24 little-endian float32
    jpeg BLOB  -- the portrait of a person's second photo, for trials
)"""
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE);
CREATE TABLE portraits (person INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE, jpeg BLOB NOT NULL);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    model_ratings BLOB NOT NULL,  -- 24 little-endian float32, NaN where hidden
    UNIQUE (person, sha256)
);
CREATE TABLE pairs (
    first INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    second INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (first, second),
    CHECK (first < second)
);
CREATE TABLE comparisons (  -- only what people gave; what follows from it is never stored
    first INTEGER NOT NULL,
    second INTEGER NOT NULL,
    annotator TEXT NOT NULL,
    attribute INTEGER NOT NULL CHECK (attribute BETWEEN 0 AND 23),
    answer INTEGER NOT NULL CHECK (answer BETWEEN -1 AND 2),  -- the first has less, the same, more; unknown
    PRIMARY KEY (first, second, annotator, attribute),
    FOREIGN KEY (first, second) REFERENCES pairs ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE {_LOOKS};
COMMIT;
"""


class PairLabel(NamedTuple):
    """The first person has LESS, the SAME or MORE than the second. People are given by their database ids."""

    first: int
    second: int
    annotator: str
    attribute: int
    answer: int

    def ordered(self) -> "PairLabel":
        """Return the same comparison with the lower id first."""
        if self.first < self.second:
            return self
        answer = UNKNOWN if self.answer == UNKNOWN else -self.answer
        return PairLabel(self.second, self.first, self.annotator, self.attribute, answer)


class PhotoScores(NamedTuple):
    """One photo's trait logits and clarity, which `Roster` describes."""

    logits: np.ndarray
    clarity: np.ndarray


UNSCORED = PhotoScores(np.full(len(TRAITS), np.nan), np.full(NUM_ATTRIBUTES, np.nan))


def _blob(numbers: np.ndarray) -> bytes:
    return numbers.astype(_FLOAT).tobytes()


def _stacked(blobs: Sequence[bytes | None], missing: np.ndarray) -> np.ndarray:
    return np.frombuffer(b"".join(blob or _blob(missing) for blob in blobs), _FLOAT).reshape(-1, len(missing))


def sqlite_address(path: PurePath) -> str:
    """Return a URI for a file. Separators are escaped, or SQLite would refuse a UNC path's server as a host."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"  # This mode never creates the file.


class Gallery:
    """People are given by their database ids. No connection stays open, so threads and processes can share the file."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        if create and (not path.exists() or (path.is_file() and path.stat().st_size == 0)):
            with replacing(path) as partial:
                partial.touch()  # If this fails it names the cause, which SQLite would not.
                with self._plain_errors(), closing(sqlite3.connect(partial)) as database:
                    database.executescript(_SCHEMA)
        if not path.is_file():
            raise SplitFaceError(f"{path}: {'a folder, not a gallery' if path.is_dir() else 'no such gallery'}")
        with self._transaction() as database:
            kind, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if kind != _APPLICATION_ID:
            raise SplitFaceError(f"{path}: not a Line-up gallery")
        if version > FORMAT:
            raise SplitFaceError(f"{path}: written by a newer SplitFace (gallery format {version})")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            causes = {
                "SQLITE_NOTADB": "not a Line-up gallery",
                "SQLITE_CORRUPT": "the gallery is damaged",
                "SQLITE_BUSY": "another program is writing to the gallery; try again",
                "SQLITE_READONLY": "the gallery is read-only",
                "SQLITE_CONSTRAINT_FOREIGNKEY": "one of these people is no longer in the gallery",
            }
            raise SplitFaceError(f"{self.path}: {causes.get(getattr(error, 'sqlite_errorname', ''), error)}") from error

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        address = sqlite_address(self.path.resolve())
        with self._plain_errors(), closing(sqlite3.connect(address, uri=True)) as database, database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if database.execute("PRAGMA user_version").fetchone() == (1,):
                # A write migrates format 1. A read gets an empty temporary table, and so works on a read-only disk.
                database.execute(f"CREATE {'' if write else 'TEMP'} TABLE {_LOOKS}")
                if write:
                    database.execute(f"PRAGMA user_version = {FORMAT}")
            yield database

    def roster(self) -> Roster:
        with self._transaction() as database:
            people = database.execute("SELECT id, name FROM people ORDER BY id").fetchall()
            photos = database.execute(
                "SELECT id, person, model_ratings, scores, clarity"
                " FROM photos LEFT JOIN looks ON photo = id ORDER BY person, id"
            ).fetchall()
            labels = database.execute("SELECT * FROM comparisons ORDER BY first, second, annotator").fetchall()
        ids = np.array([person for person, _ in people], int)
        row_of: dict[tuple[int, int, str], int] = {}
        cells = [(row_of.setdefault(label[:3], len(row_of)), *label[3:]) for label in labels]
        rows, attributes, answers = np.array(cells, int).reshape(-1, 3).T
        pairs = np.searchsorted(ids, np.array([key[:2] for key in row_of], int).reshape(-1, 2))
        asked = np.zeros((len(row_of), NUM_ATTRIBUTES), bool)
        asked[rows, attributes] = True
        photo_ids, owners, ratings, scores, clarity = zip(*photos, strict=True) if photos else [()] * 5
        return Roster(
            ids=ids,
            names=[name for _, name in people],
            photo_ratings=_stacked(ratings, np.full(NUM_ATTRIBUTES, np.nan)),
            owners=np.searchsorted(ids, owners),
            photo_ids=np.array(photo_ids, int),
            photo_logits=_stacked(scores, UNSCORED.logits),
            photo_clarity=_stacked(clarity, UNSCORED.clarity),
            given=Comparisons.gather(pairs, rows, attributes, answers),
            annotators=np.array([key[2] for key in row_of], str),
            asked=asked,
        )

    def portrait(self, person: int) -> bytes:
        """Return a JPEG file's content, which is empty for someone who has been forgotten."""
        with self._transaction() as database:
            row = database.execute("SELECT jpeg FROM portraits WHERE person = ?", (int(person),)).fetchone()
        return row[0] if row else b""

    def second_portrait(self, person: int) -> tuple[int, bytes] | None:
        """Return the id and portrait of the person's second photo, if they have one."""
        with self._transaction() as database:
            query = "SELECT id, jpeg FROM looks JOIN photos ON photo = id WHERE person = ? AND jpeg NOT NULL"
            return database.execute(query, (int(person),)).fetchone()

    def unscored_people(self) -> list[int]:
        """List the people from format 1 whose portraits have not been scored yet."""
        with self._transaction() as database:
            query = "SELECT person FROM photos GROUP BY person HAVING min(id) NOT IN (SELECT photo FROM looks)"
            return [person for (person,) in database.execute(query)]

    def add_scores(self, scores: Mapping[int, PhotoScores]) -> None:
        """Store the scores of people's portraits, as those of their first photos."""
        with self._transaction(write=True) as database:
            database.executemany(
                "INSERT OR IGNORE INTO looks SELECT id, ?, ?, NULL FROM photos WHERE person = ? ORDER BY id LIMIT 1",
                [(*map(_blob, each), person) for person, each in scores.items()],
            )

    def checksums(self) -> dict[str, set[str]]:
        """Map the `name_key` of each person to the checksums of their photos."""
        people: dict[str, set[str]] = {}
        with self._transaction() as database:
            for key, sha256 in database.execute("SELECT key, sha256 FROM photos JOIN people ON people.id = person"):
                people.setdefault(key, set()).add(sha256)
        return people

    def add_photo(
        self, name: str, sha256: str, ratings: np.ndarray, portrait: bytes, scores: PhotoScores = UNSCORED
    ) -> None:
        """Add a photo, and its person if they are new. Only the portraits of a person's first two photos are kept."""
        with self._transaction(write=True) as database:
            database.execute("INSERT OR IGNORE INTO people (name, key) VALUES (?, ?)", (name, name_key(name)))
            (person,) = database.execute("SELECT id FROM people WHERE key = ?", (name_key(name),)).fetchone()
            database.execute("INSERT OR IGNORE INTO portraits VALUES (?, ?)", (person, portrait))
            query = "SELECT count(*), count(jpeg) FROM photos LEFT JOIN looks ON photo = id WHERE person = ?"
            photos, second_portraits = database.execute(query, (person,)).fetchone()
            added = database.execute(
                "INSERT OR IGNORE INTO photos VALUES (NULL, ?, ?, ?)", (person, sha256, _blob(ratings))
            )
            if added.rowcount:
                row = added.lastrowid, *map(_blob, scores), portrait if photos and not second_portraits else None
                database.execute("INSERT INTO looks VALUES (?, ?, ?, ?)", row)

    def plan(self) -> np.ndarray:
        """Extend the comparison graph to anyone who has too few pairs, and return all of its pairs."""
        with self._transaction(write=True) as database:
            people = [person for (person,) in database.execute("SELECT id FROM people ORDER BY id")]
            pairs = database.execute("SELECT * FROM pairs ORDER BY rowid").fetchall()
            added = missing_pairs(people, pairs)
            database.executemany("INSERT INTO pairs VALUES (?, ?)", added)
        return np.array(pairs + added, int).reshape(-1, 2)

    def record(self, labels: Sequence[PairLabel]) -> None:
        """Store all of the labels or none. Each replaces the same annotator's earlier answer to the same question."""
        ordered = [label.ordered() for label in labels]
        with self._transaction(write=True) as database:
            database.executemany(
                "INSERT OR IGNORE INTO pairs VALUES (?, ?)", dict.fromkeys(label[:2] for label in ordered)
            )
            database.executemany("INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?)", ordered)

    def retract(self, label: PairLabel) -> None:
        with self._transaction(write=True) as database:
            question = "(first, second, annotator, attribute) = (?, ?, ?, ?)"
            database.execute(f"DELETE FROM comparisons WHERE {question}", label.ordered()[:4])

    def forget(self, people: Sequence[int]) -> None:
        """Delete people with their portraits, ratings and comparisons, and leave no bytes of them in the file."""
        with self._transaction(write=True) as database:
            database.executemany("DELETE FROM people WHERE id = ?", [(int(person),) for person in people])
            database.commit()
            database.execute("VACUUM")
