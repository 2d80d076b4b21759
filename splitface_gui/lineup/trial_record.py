"""The record of the user's trials. It names nobody, so it need not change when a person is forgotten."""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, get_type_hints

from splitface_gui.atomic import write_text
from splitface_gui.errors import SplitFaceError
from splitface_gui.export.outputs import check_not_input
from splitface_gui.lineup.attributes import UNKNOWN
from splitface_gui.lineup.csv_files import write_rows
from splitface_gui.lineup.trial import Trial
from splitface_gui.places import data_folder

FORMAT = 1


class TrialResult(NamedTuple):
    time: str  # ISO 8601
    gallery: str
    people: int
    mode: str  # one of MODES
    photo: str  # "another" photo of the target, or their only photo "altered"
    answers: int
    unknown: int  # how many of the answers were "don't know"
    rank: int

    @classmethod
    def of(cls, trial: Trial, gallery: str) -> "TrialResult":
        clues = trial.interview.clues
        return cls(
            time=datetime.now().astimezone().isoformat(timespec="seconds"),
            gallery=gallery.encode(errors="replace").decode(),
            people=len(trial.interview.posterior.probs),
            mode=trial.mode,
            photo="another" if trial.other_photo else "altered",
            answers=len(clues),
            unknown=sum(clue.answer == UNKNOWN for clue in clues),
            rank=trial.rank,
        )


def record_path() -> Path:
    return data_folder() / "lineup" / "trials.json"


def read_results() -> list[TrialResult]:
    path = record_path()
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise SplitFaceError(f"{path}: written by a newer SplitFace (trial format {record['format']})")
        kinds = get_type_hints(TrialResult)
        return [TrialResult(*(kind(trial[name]) for name, kind in kinds.items())) for trial in record["trials"]]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        raise SplitFaceError(f"{path}: the record of trials is damaged; move it away to begin a new one") from error


def add_result(result: TrialResult) -> None:
    """Append to the record. If the record cannot be read, this raises and leaves it as it is."""
    trials = [each._asdict() for each in (*read_results(), result)]
    write_text(record_path(), json.dumps({"format": FORMAT, "trials": trials}, indent=1) + "\n")


def export_results(path: Path) -> None:
    check_not_input(path, [record_path()])
    write_rows(path, [TrialResult._fields, *read_results()])
