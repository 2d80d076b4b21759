"""What the user has painted and selected, with undo."""

from dataclasses import dataclass, field, replace

import numpy as np

from splitface_gui.analysis.heatmap import ALL_VOTERS
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.face import affine
from splitface_gui.workspace.paint import Paint, Placements, Stroke

SELECTION = ("follows", "seat", "attribute", "pinned", "heatmap", "committee")
_FACE_CENTRE = np.array([89.0, 130.0])


def nearest_seat(point: np.ndarray, placements: Placements) -> int | None:
    return min(
        placements, key=lambda seat: np.hypot(*affine.apply(placements[seat], _FACE_CENTRE) - point), default=None
    )


@dataclass
class Workspace:
    paint: Paint = field(default_factory=Paint)
    follows: bool = True  # paint moves with its face; otherwise it stays put on the frame
    seat: int = 0  # of the chosen face
    attribute: str = "Smiling"
    pinned: list[str] = field(default_factory=list)
    heatmap: str = ALL_VOTERS  # or a predictor's name
    committee: str = DEFAULT_COMMITTEE
    _past: list[Paint] = field(default_factory=list)
    _future: list[Paint] = field(default_factory=list)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def commit(self, paint: Paint) -> None:
        """One step of undo."""
        if paint != self.paint:
            self._past.append(self.paint)
            self.paint, self._future = paint, []

    def restore(self, saved: "Workspace") -> None:
        """Undo brings the old paint back."""
        self.commit(saved.paint)
        for name in SELECTION:
            setattr(self, name, getattr(saved, name))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.paint)
            self.paint = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.paint)
            self.paint = self._future.pop()

    def toggle_segment(self, segment: str) -> None:
        self.commit(replace(self.paint, dropped=self.paint.dropped ^ {segment}))

    def toggle_pin(self, attribute: str) -> None:
        self.pinned = [name for name in self.pinned if name != attribute] + [attribute] * (attribute not in self.pinned)

    def begin_stroke(self, point: np.ndarray, width: float, erases: bool, placements: Placements) -> None:
        """The point and the width are in the source frame."""
        self.commit(self.paint.plus(self._anchored(Stroke(point[None], width, erases), placements)))

    def extend_stroke(self, point: np.ndarray, placements: Placements) -> None:
        """Part of the same step of undo."""
        if not self.paint.strokes:
            return
        *earlier, last = self.paint.strokes
        if last.seat is not None:
            if last.seat not in placements:
                return
            point = affine.apply(affine.invert(placements[last.seat]), point)
        self.paint = replace(self.paint, strokes=(*earlier, replace(last, points=np.vstack([last.points, point]))))

    def cover(self, polygons: list[np.ndarray], seat: int, placements: Placements, afresh: bool = False) -> None:
        """Fill polygons of a face's aligned frame, on top of the paint or `afresh` in its place."""
        strokes = (self._anchored(Stroke(polygon, 0, seat=seat), placements) for polygon in polygons)
        self.commit((Paint() if afresh else self.paint).plus(*strokes))

    def set_follows(self, follows: bool, placements: Placements) -> None:
        """Paint stays where it is now, in the history too."""
        self.follows = follows

        def converted(paint: Paint) -> Paint:
            return replace(paint, strokes=tuple(self._anchored(stroke, placements) for stroke in paint.strokes))

        self.paint = converted(self.paint)
        self._past, self._future = list(map(converted, self._past)), list(map(converted, self._future))

    def _anchored(self, stroke: Stroke, placements: Placements) -> Stroke:
        if not self.follows:
            return stroke.in_frame(placements) or stroke
        if stroke.seat is None and (seat := nearest_seat(stroke.points.mean(axis=0), placements)) is not None:
            return stroke.moved(affine.invert(placements[seat]), seat)
        return stroke
