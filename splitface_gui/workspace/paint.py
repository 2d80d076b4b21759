"""Paint: strokes kept as geometry, so that they follow a face and cost the same on a photo of any size."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from splitface_gui.face import affine

# For each slot that has a face in it, the map from that face's aligned frame to the source frame.
Placements = Mapping[int, np.ndarray]
_SUBPIXEL = 3  # bits
_FAR = 2**26  # OpenCV's drawing overflows beyond this


@dataclass(frozen=True, eq=False)
class Stroke:
    points: np.ndarray  # (N, 2)
    width: float  # of the brush; zero fills the polygon
    erases: bool = False
    slot: int | None = None  # in the aligned frame of the face in this slot; with none, in the source frame
    cover: str = ""  # the name of a thing that can be dragged and resized, whose outline this is

    def moved(self, matrix: np.ndarray, slot: int | None) -> "Stroke":
        return replace(
            self, points=affine.apply(matrix, self.points), width=self.width * affine.scale_of(matrix), slot=slot
        )

    def in_frame(self, placements: Placements) -> "Stroke | None":
        """The stroke in the source frame, or None while its face is away."""
        if self.slot is None:
            return self
        return self.moved(placements[self.slot], None) if self.slot in placements else None


@dataclass(frozen=True)
class Paint:
    strokes: tuple[Stroke, ...] = ()
    dropped: frozenset[str] = frozenset()  # segments that the user switched off

    def __bool__(self) -> bool:
        return bool(self.strokes or self.dropped)

    def plus(self, *strokes: Stroke) -> "Paint":
        return replace(self, strokes=self.strokes + strokes)

    def placed(self, placements: Placements) -> "PlacedPaint":
        return PlacedPaint([placed for stroke in self.strokes if (placed := stroke.in_frame(placements))])


@dataclass(frozen=True)
class PlacedPaint:
    """Strokes in the source frame. This is a Mask."""

    strokes: list[Stroke]

    @property
    def erased(self) -> "PlacedPaint | None":
        """The eraser's strokes as a mask of their own. They rub out a wrong hatch as well as paint."""
        rubbed = [replace(stroke, erases=False) for stroke in self.strokes if stroke.erases]
        return PlacedPaint(rubbed) if rubbed else None

    def render(self, matrix: np.ndarray, size: affine.Size) -> np.ndarray:
        canvas = np.zeros(size[::-1], np.uint8)
        for stroke in (stroke.moved(matrix, None) for stroke in self.strokes):
            points = ((stroke.points - 0.5) * 2**_SUBPIXEL).round().clip(-_FAR, _FAR).astype(np.int32)
            ink = (int(not stroke.erases),)
            if stroke.width:
                path = np.vstack([points, points[-1:]])  # a single click is a line of no length
                cv2.polylines(canvas, [path], False, ink, min(max(1, round(stroke.width)), 30_000), shift=_SUBPIXEL)
            else:
                cv2.fillPoly(canvas, [points], ink, shift=_SUBPIXEL)
        return canvas.view(bool)


def outlines(mask: np.ndarray) -> list[np.ndarray]:
    """Polygons that cover a mask, with its holes filled."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [contour[:, 0] + 0.5 for contour in contours]
