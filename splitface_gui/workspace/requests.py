"""What the session asks of the analysis thread, and what comes back."""

import functools
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.errors import SplitFaceError
from splitface_gui.model.taught_head import fitting
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION, RIVAL

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.analysis.sequence import FrameSequence

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """Which networks read the faces, and where they run."""

    model: str = DEFAULT_MODEL
    device: str = "auto"
    landmarks: str = "mesh"
    sense_occlusion: bool = True
    sensor: str = OCCLUSION
    rival: str = RIVAL  # the model to compare with
    taught: tuple[str, ...] | None = None  # by default, all of the user's that fit the model
    edition: int = 0  # counts up when those change, since one that is taught again keeps its name

    # The libraries behind these take a while to import, and the window must not wait for them.
    def pipeline(self) -> "FacePipeline":
        from splitface_gui.analysis.face_pipeline import FacePipeline

        return FacePipeline(self.landmarks, self.sensor)

    def sequences(self, pipeline: "FacePipeline | None" = None) -> Callable[[], "FrameSequence"]:
        """Each call of the result starts a sequence. They share one pipeline, so one thread must run them all."""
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

    def rival_classifier(self) -> "AttributeClassifier":
        return Setup(self.rival, self.device, taught=()).classifier()


class MapKey(NamedTuple):
    """Which heatmap of the chosen face."""

    attribute: str
    kind: str
    predictor: str = ALL_VOTERS
    rival: bool = False


@dataclass(frozen=True)
class Request:
    source: int  # counts up with each source that is opened
    frame: Frame
    playing: bool
    live: bool  # the source is a camera or a stream
    paint: Paint
    committee: str
    setup: Setup
    slot: int
    compare: bool  # the rival reads the face too, once something hides it
    maps: tuple[MapKey, ...]  # those on show
    face_box: tuple[float, ...] | None

    def continues(self, earlier: "Request") -> bool:
        """Whether faces can be tracked on from the earlier request."""
        return (self.source, self.setup, self.face_box) == (earlier.source, earlier.setup, earlier.face_box)


@dataclass(frozen=True, eq=False)
class Response:
    request: Request
    classifier: "AttributeClassifier"
    landmarks: str  # the back end in use, which may not be the one asked for
    placements: Placements
    slot: int | None  # the one asked for or, while that face is away, the largest face's
    faces: Mapping[int, FaceReading] = field(default_factory=dict)  # by slot, largest first
    # More readings of the chosen face, made only while something hides it:
    unpainted: Evidence | None = None
    rival: Evidence | None = None
    rival_unpainted: Evidence | None = None
    maps: Mapping[MapKey, np.ndarray | None] = field(default_factory=dict)  # from -1 to 1; None if there is no such map
    seconds: float = 0
    in_turns: bool = False  # time was short, so some of this is from the last few frames
    draft: bool = False  # the maps are still those of the last response

    @property
    def evidence_by_slot(self) -> dict[int, Evidence]:
        return {slot: face.evidence for slot, face in self.faces.items()}

    @property
    def evidence(self) -> Evidence | None:
        """The chosen face's evidence."""
        return None if self.slot is None else self.faces[self.slot].evidence


@dataclass(frozen=True)
class Failure:
    request: Request
    message: str
    in_setup: bool  # the model or the device could not be loaded, so no frame will do better
