"""What the session asks of the analysis thread, and what comes back."""

import functools
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.taught_head import fitting
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.analysis.sequence import FrameSequence

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    model: str = DEFAULT_MODEL
    device: str = "auto"
    landmarks: str = "mesh"
    sense_occlusion: bool = True
    sensor: str = OCCLUSION
    taught: tuple[str, ...] | None = None  # by default, all of the user's that fit the model
    edition: int = 0  # counts up when those change, since one that is taught again keeps its name

    # The libraries behind these take a while to import, and the window must not wait for them.
    def pipeline(self) -> "FacePipeline":
        from splitface_gui.analysis.face_pipeline import FacePipeline

        return FacePipeline(self.landmarks, self.sensor)

    def sequences(self, pipeline: "FacePipeline | None" = None) -> Callable[[], "FrameSequence"]:
        """Each call of the result starts a sequence. They share one observer, and so one thread."""
        from splitface_gui.analysis.sequence import FrameSequence

        return functools.partial(FrameSequence, pipeline or self.pipeline(), self.sense_occlusion)

    def classifier(self) -> "AttributeClassifier":
        from splitface_gui.analysis.classifier import AttributeClassifier

        if self.taught is None and (own := fitting(self.model)):
            try:
                return AttributeClassifier(self.model, self.device, own)
            except SplitFaceError as error:  # one damaged file must not keep the window from reading faces
                log.warning("Your taught attributes are left out: %s.", error)
        return AttributeClassifier(self.model, self.device, self.taught or ())


@dataclass(frozen=True)
class Request:
    source: int  # counts up with each source that is opened
    frame: Frame
    playing: bool
    paint: Paint
    committee: str
    setup: Setup
    slot: int
    compare: bool
    heatmap: tuple[str, str, str] | None  # the attribute, source and kind of the map to have ready
    face_box: tuple[float, ...] | None


@dataclass(frozen=True)
class Response:
    request: Request
    faces: dict[int, FaceReading]  # by seat, largest first
    placements: Placements
    slot: int | None  # the one asked for or, while that face is away, the largest face's
    # More readings of that face, each None unless there is paint, or Compare is on, or both:
    unpainted: Evidence | None
    rival: Evidence | None
    rival_unpainted: Evidence | None
    classifier: "AttributeClassifier"
    landmarks: str  # the back end in use, which may not be the one asked for
    seconds: float
    in_turns: bool  # time was short, so some of this is from the last few frames
    draft: bool  # the heatmap is still that of the last paint


@dataclass(frozen=True)
class Failure:
    request: Request
    message: str
    in_setup: bool  # the model or the device could not be loaded, so no frame will do better
