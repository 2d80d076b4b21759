"""On a camera or a stream, paint goes soon after its face has left, so that it never lands on the next person."""

from collections.abc import Mapping
from dataclasses import replace

from splitface_gui.workspace.paint import Paint

LINGER = 3  # seconds


class PaintExpiry:
    def __init__(self) -> None:
        self._last_seen: dict[int, tuple[int | None, float]] = {}  # for each painted slot, its track's id and when

    def remaining(self, paint: Paint, tracks: Mapping[int, int], now: float) -> Paint:
        """`tracks` has the id of the face in each slot. A face that is back in time keeps its paint, under any id."""
        painted = {stroke.slot for stroke in paint.strokes if stroke.slot is not None}
        before = {slot: self._last_seen.get(slot, (tracks.get(slot), now)) for slot in painted}
        gone = {
            slot
            for slot, (track, then) in before.items()
            if now - then > LINGER and (slot not in tracks or tracks[slot] != track)
        }
        self._last_seen = {slot: (tracks[slot], now) if slot in tracks else before[slot] for slot in painted - gone}
        return replace(paint, strokes=tuple(stroke for stroke in paint.strokes if stroke.slot not in gone))
