"""All that a picture of Explore shows, fixed at one moment so that any thread may draw it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.workspace.paint import PlacedPaint
from splitface_gui.workspace.requests import Response
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.workspace import Selection


@dataclass(frozen=True)
class Scene:
    image: np.ndarray
    faces: Mapping[int, Evidence]  # by seat
    slot: int | None
    paint: PlacedPaint
    selection: Selection  # whose attribute is the one to map
    opacity: float  # of the heatmap; zero hides it
    segments: bool
    highlight: str | None = None

    @property
    def chosen(self) -> Evidence | None:
        return None if self.slot is None else self.faces[self.slot]

    @property
    def mapped(self) -> AttributeView | None:
        """The answer whose heatmap is on show."""
        face = self.chosen
        shown = face and self.opacity and self.selection.attribute in face.attributes
        return AttributeView(face, self.selection.attribute) if face and shown else None


def scene_of(session: Session, image: np.ndarray) -> Scene:
    settings = session.settings
    return Scene(
        image=image,
        faces={slot: face.evidence for slot, face in session.response.faces.items()} if session.response else {},
        slot=session.slot,
        paint=session.paint.placed(session.placements),
        selection=replace(session.selection, attribute=session.attribute or ""),
        opacity=settings.show_heatmap * settings.heatmap_opacity / 100,
        segments=settings.show_segments,
        highlight=session.highlight,
    )


def scene_as_read(session: Session, response: Response) -> Scene:
    """The frame and the paint that the answers are of, though the canvas may have moved on."""
    return replace(
        scene_of(session, response.request.frame.image), paint=response.request.paint.placed(response.placements)
    )
