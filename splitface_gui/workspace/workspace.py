"""What the user has painted and selected, with undo."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from psygnal import Signal

from splitface_gui.choices import ALL_VOTERS, DEFAULT_COMMITTEE, MAP_KINDS
from splitface_gui.drawing.covers import cover
from splitface_gui.face import affine
from splitface_gui.workspace.paint import Paint, Placements, Stroke

_FACE_CENTRE = np.array([89.0, 130.0])


def nearest_slot(point: np.ndarray, placements: Placements) -> int | None:
    return min(
        placements, key=lambda slot: np.hypot(*affine.apply(placements[slot], _FACE_CENTRE) - point), default=None
    )


@dataclass(frozen=True)
class Selection:
    follows: bool = True  # paint moves with its face; otherwise it stays put on the frame
    slot: int = 0  # of the chosen face
    attribute: str = "Smiling"
    pinned: tuple[str, ...] = ()
    heatmap: str = ALL_VOTERS  # or the predictor whose tile is enlarged
    committee: str = DEFAULT_COMMITTEE
    map_kind: str = MAP_KINDS[0]
    face_box: tuple[float, ...] | None = None  # in the frame, drawn by the user around a face that was not found


class Workspace:
    changed = Signal()
    dragged = Signal()  # only the stroke that is being made has changed

    def __init__(self, paint: Paint | None = None, selection: Selection | None = None) -> None:
        self.paint = paint or Paint()
        self.selection = selection or Selection()
        self._past: list[Paint] = []
        self._future: list[Paint] = []
        self._growing: Stroke | None = None  # the stroke that a drag is making

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def select(self, **choices: Any) -> None:
        self.selection = replace(self.selection, **choices)
        self.changed.emit()

    def commit(self, paint: Paint) -> None:
        """Replace the paint, as one step of undo."""
        if paint != self.paint:
            self._future = []
            self._shift([paint], self._past)

    def restore(self, saved: "Workspace") -> None:
        """Take a saved workspace's paint and selection. Undo brings the old paint back."""
        self.commit(saved.paint)
        self.select(**vars(saved.selection))

    def reset(self, selection: Selection) -> None:
        """No paint, and nothing to undo."""
        self.paint, self._past, self._future, self._growing = Paint(), [], [], None
        self.select(**vars(selection))

    def undo(self) -> None:
        self._shift(self._past, self._future)

    def redo(self) -> None:
        self._shift(self._future, self._past)

    def _shift(self, source: list[Paint], target: list[Paint]) -> None:
        """Take the paint from one stack, and put the old on the other. This ends any drag."""
        if source:
            target.append(self.paint)
            self.paint = source.pop()
            self._growing = None
            self.changed.emit()

    def toggle_segment(self, segment: str) -> None:
        self.commit(replace(self.paint, dropped=self.paint.dropped ^ {segment}))

    def toggle_pin(self, attribute: str) -> None:
        pinned = self.selection.pinned
        others = tuple(name for name in pinned if name != attribute)
        self.select(pinned=others if attribute in pinned else (*pinned, attribute))

    def begin_stroke(self, point: np.ndarray, width: float, erases: bool, placements: Placements) -> None:
        """The point and the width are in the source frame."""
        stroke = self._anchored(Stroke(point[None], width, erases), placements)
        self.commit(self.paint.plus(stroke))
        self._growing = stroke

    def extend_stroke(self, point: np.ndarray, placements: Placements) -> None:
        """Add a point to the stroke that is being made, within the same step of undo."""
        if not (last := self._growing) or last.slot not in (None, *placements):
            return
        if last.slot is not None:
            point = affine.apply(affine.invert(placements[last.slot]), point)
        self._grow(replace(last, points=np.vstack([last.points, point])))

    def _grow(self, stroke: Stroke) -> None:
        self._growing = stroke
        self.paint = replace(self.paint, strokes=(*self.paint.strokes[:-1], stroke))
        self.dragged.emit()

    def put_on(self, name: str, slot: int, placements: Placements) -> None:
        """Put one of the COVERS in its usual place on a face, in place of any cover that the face has."""
        others = tuple(each for each in self.paint.strokes if not each.cover or each.slot not in (slot, None))
        stroke = self._anchored(Stroke(cover(name).outline, 0, slot=slot, cover=name), placements)
        self.commit(replace(self.paint, strokes=(*others, stroke)))

    def pick_up(self, stroke: Stroke) -> None:
        """Begin to drag a cover, which comes to the top."""
        if stroke in self.paint.strokes:
            lifted = replace(stroke)
            self.commit(
                replace(self.paint, strokes=(*(each for each in self.paint.strokes if each is not stroke), lifted))
            )
            self._growing = lifted

    def drag(self, matrix: np.ndarray, placements: Placements) -> None:
        """Move or resize what was picked up, by a map of the source frame. Part of the same step of undo."""
        if self._growing and (placed := self._growing.in_frame(placements)):
            slot = self._growing.slot
            back = matrix if slot is None else affine.compose(affine.invert(placements[slot]), matrix)
            self._grow(placed.moved(back, slot))

    def fill(self, polygons: list[np.ndarray], slot: int, placements: Placements, afresh: bool = False) -> None:
        """Fill polygons of a face's aligned frame, on top of the paint or `afresh` in its place."""
        strokes = (self._anchored(Stroke(polygon, 0, slot=slot), placements) for polygon in polygons)
        self.commit((Paint() if afresh else self.paint).plus(*strokes))

    def set_follows(self, follows: bool, placements: Placements) -> None:
        """Attach all paint to its face, or to the frame, without moving it. The steps of undo change with it."""
        self.selection = replace(self.selection, follows=follows)
        self._growing = None

        def converted(paint: Paint) -> Paint:
            return replace(paint, strokes=tuple(self._anchored(stroke, placements) for stroke in paint.strokes))

        self.paint = converted(self.paint)
        self._past = list(map(converted, self._past))
        self._future = list(map(converted, self._future))
        self.changed.emit()

    def _anchored(self, stroke: Stroke, placements: Placements) -> Stroke:
        """The stroke attached to the nearest face if paint follows faces, and otherwise to the frame."""
        if not self.selection.follows:
            return stroke.in_frame(placements) or stroke
        if stroke.slot is None and (slot := nearest_slot(stroke.points.mean(axis=0), placements)) is not None:
            return stroke.moved(affine.invert(placements[slot]), slot)
        return stroke
