"""A workspace as a JSON file."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splitface_gui import atomic
from splitface_gui.choices import ALL_VOTERS, MAP_KINDS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.segments import check_segments
from splitface_gui.model.committees import check_committee
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.workspace.paint import Paint, Stroke
from splitface_gui.workspace.workspace import Selection, Workspace

FORMAT = 2  # 1 has no covers, kind of map or face box
SUFFIX = ".splitface"


class Saved(NamedTuple):
    workspace: Workspace
    source: Path | None  # none for a camera or a stream: a file must not switch those on
    time: float | None  # in a video


def _fields(record: Stroke | Selection) -> dict[str, Any]:
    """A record's fields as they are stored. In the file, a face's slot is called its seat."""
    return {"seat" if name == "slot" else name: value for name, value in vars(record).items()}


def save_workspace(path: Path, saved: Saved) -> None:
    workspace, source = saved.workspace, saved.source and saved.source.resolve()
    if source and source.is_relative_to(path.resolve().parent):  # then the two can move together
        source = source.relative_to(path.resolve().parent)
    strokes = [_fields(stroke) | {"points": stroke.points.round(3).tolist()} for stroke in workspace.paint.strokes]
    record = {"format": FORMAT, "source": source and source.as_posix(), "time": saved.time}
    record |= _fields(workspace.selection)
    atomic.write_text(
        path, json.dumps(record | {"dropped": sorted(workspace.paint.dropped), "strokes": strokes}) + "\n"
    )


def _stroke(record: dict[str, Any]) -> Stroke:
    points, width = np.array(record["points"], float), float(record["width"])
    if points.shape[1:] != (2,) or not np.isfinite(points).all() or not 0 <= width < float("inf"):
        raise ValueError("a stroke's points or width are not numbers")
    slot = None if record["seat"] is None else int(record["seat"])
    return Stroke(points, width, bool(record["erases"]), slot, str(record.get("cover", "")))


def load_workspace(path: Path) -> Saved:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise SplitFaceError(f"written by a newer SplitFace (workspace format {record['format']})")
        check_segments(record["dropped"])
        check_committee(record["committee"])
        if record["heatmap"] not in (ALL_VOTERS, *PREDICTORS):
            raise SplitFaceError(f"no predictor named {record['heatmap']!r}")
        if (kind := record.get("map_kind", MAP_KINDS[0])) not in MAP_KINDS:
            raise SplitFaceError(f"no kind of heatmap named {kind!r}")
        box = tuple(map(float, record["face_box"])) if record.get("face_box") else None
        if box and (len(box) != 4 or not np.isfinite(box).all()):
            raise ValueError("its face box is not four numbers")
        paint = Paint(tuple(map(_stroke, record["strokes"])), frozenset(record["dropped"]))
        selection = Selection(
            follows=bool(record["follows"]),
            slot=int(record["seat"]),
            attribute=str(record["attribute"]),
            pinned=tuple(map(str, record["pinned"])),
            heatmap=record["heatmap"],
            committee=record["committee"],
            map_kind=kind,
            face_box=box,
        )
        time = None if record["time"] is None else float(record["time"])
        if not np.isfinite(time or 0):
            raise ValueError("its time is not a number")
        return Saved(Workspace(paint, selection), path.parent / record["source"] if record["source"] else None, time)
    except SplitFaceError as error:
        raise SplitFaceError(f"{path}: {error}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise SplitFaceError(f"{path}: not a workspace, or a damaged one ({error!r})") from error
