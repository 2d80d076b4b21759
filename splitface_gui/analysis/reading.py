"""The one result type, which the window, the command line and every export show."""

import functools
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from splitface_gui.analysis.attributes import check_attributes
from splitface_gui.analysis.cam import predictor_box
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.errors import SplitFaceError
from splitface_gui.face import affine
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import PREDICTORS

_ANSWER_COLUMNS = ("score", "present", "reliable", "seen")


def check_frame(frame: object) -> None:
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8 or frame.shape[2:] != (3,) or not frame.size:
        raise SplitFaceError("a frame must be a (height, width, 3) array of uint8 RGB, as read_photo returns")


@dataclass(frozen=True)
class Answer:
    """One attribute of one face."""

    score: float  # from 0 to 1
    present: bool  # score ≥ 0.5
    reliable: bool  # false where the window says "can't tell"
    predictors: dict[str, float]  # the raw scores of those that voted, best ranked first
    seen: bool = True  # its part of the face is in view; a reliable answer that is not seen is inferred
    reason: str = ""  # a sentence on why it is unreliable or only inferred


@dataclass(frozen=True, eq=False)
class FaceReading:
    """One face. Coordinates are pixels of the upright frame."""

    id: int  # stays the same while a face is tracked through a video
    box: tuple[int, int, int, int]  # left, top, right, bottom
    points: np.ndarray = field(repr=False)  # (21, 2)
    evidence: Evidence = field(repr=False)  # for SplitFace's own views; not public API

    @classmethod
    def of(cls, evidence: Evidence) -> "FaceReading":
        landmarks = evidence.detected.landmarks
        left, top, right, bottom = landmarks.box.round().astype(int).tolist()
        return cls(evidence.detected.id, (left, top, right, bottom), landmarks.points, evidence)

    @functools.cached_property
    def segments(self) -> dict[str, bool]:
        """Whether each of the 14 is visible."""
        return dict(zip(SEGMENTS, self.evidence.visible.tolist(), strict=True))

    @functools.cached_property
    def attributes(self) -> dict[str, Answer]:
        return {
            name: Answer(score, score >= 0.5, reliable, voters, seen, self.evidence.reason(index))
            for index, (name, score, reliable, seen, voters) in enumerate(self.evidence.answers())
        }

    @property
    def troubles(self) -> tuple[str, ...]:
        """What is wrong with the picture of this face, such as "blurred" or "too dark"."""
        return self.evidence.troubles

    def heatmap(self, attribute: str, kind: str = "detail", predictor: str = ALL_VOTERS) -> np.ndarray:
        """float32 of the frame's height and width: above zero for the attribute, below it against.

        `kind` is "detail" or "cam". It is zero on hidden pixels, and everywhere for a predictor with no map.
        """
        evidence = self.evidence
        check_attributes([attribute], evidence.attributes)
        index = evidence.attributes.index(attribute)
        heat = heatmap(evidence, index, predictor, kind)
        if heat is None:
            return np.zeros(evidence.detected.frame_size[::-1], np.float32)
        # The rim goes too, or resampling would spread heat over the edge of what is hidden.
        hidden = cv2.dilate(evidence.hidden_from(index).view(np.uint8), np.ones((5, 5), np.uint8))
        heat = np.where(hidden, np.float32(0), heat)
        return self._in_frame(heat, cv2.INTER_LINEAR)

    def covered(self) -> np.ndarray:
        """A bool array of the frame's height and width: true where a hand, a mask or an object was sensed."""
        return self._in_frame(self.evidence.detected.sensed.view(np.uint8), cv2.INTER_NEAREST).view(bool)

    def partial_mask(self, kept: str) -> np.ndarray:
        """A mask of the frame that leaves one of the paper's partial faces: U12, U34, L12, L34, R12 or R34."""
        if kept not in PARTIAL_FACES:
            raise SplitFaceError(f"no partial face named {kept!r}; choose from {', '.join(PARTIAL_FACES)}")
        detected = self.evidence.detected
        polygon = affine.apply(affine.invert(detected.aligned.matrix), PARTIAL_FACES[kept])
        mask = np.zeros(detected.frame_size[::-1], np.uint8)
        return cv2.fillPoly(mask, [polygon.round().astype(np.int32)], (1,)).view(bool)

    def crop(self, predictor: str) -> np.ndarray:
        """RGB: the part of the aligned face that a segment or FULL is given, with hidden pixels grey."""
        if predictor not in (names := ("FULL", *SEGMENTS)):
            raise SplitFaceError(f"no segment named {predictor!r}; choose from {', '.join(names)}")
        left, top, right, bottom = predictor_box(self.evidence, PREDICTORS.index(predictor))
        return self.evidence.image[top:bottom, left:right].copy()

    def inputs(self) -> dict[str, np.ndarray]:
        """What `Analyzer.module()` and an exported ONNX file take, by name, as a batch of this one face."""
        evidence = self.evidence
        return {
            "faces": evidence.image[None].astype(np.float32),
            "boxes": evidence.detected.boxes[None].astype(np.float32),
            "visible": evidence.visible[None].copy(),
        }

    def _repr_png_(self) -> bytes:
        return Reading((self,))._repr_png_()

    def _in_frame(self, aligned: np.ndarray, interpolation: int) -> np.ndarray:
        detected = self.evidence.detected
        return affine.resample(aligned, affine.invert(detected.aligned.matrix), detected.frame_size, interpolation)


@dataclass(frozen=True, eq=False)
class Reading:
    """One frame."""

    faces: tuple[FaceReading, ...]  # largest first

    def rows(self) -> list[dict[str, Any]]:
        """One for each face and attribute, as `pandas.DataFrame` takes them."""
        return [
            {"face": face.id, "attribute": name} | {key: getattr(answer, key) for key in _ANSWER_COLUMNS}
            for face in self.faces
            for name, answer in face.attributes.items()
        ]

    def draw(
        self, frame: np.ndarray | None = None, *, heatmap: str | None = None, judgemental: bool = False
    ) -> np.ndarray:
        """RGB: the faces beside their answers. Given the `frame` that was read, it shows that and not only the faces.

        `heatmap` names an attribute whose map is laid over them.
        """
        from splitface_gui.drawing.reading_picture import reading_picture

        if frame is not None:
            check_frame(frame)
        for face in self.faces:
            check_attributes([] if heatmap is None else [heatmap], face.evidence.attributes)
            if frame is not None and affine.size_of(frame) != face.evidence.detected.frame_size:
                raise SplitFaceError("the frame to draw on is not of the size of the one that was read")
        return reading_picture([face.evidence for face in self.faces], frame, heatmap, judgemental)

    def _repr_png_(self) -> bytes:
        """What Jupyter shows."""
        from splitface_gui.drawing.reading_picture import as_png

        return as_png(self.draw())
