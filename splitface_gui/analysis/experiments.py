"""Testing an answer by hiding parts of the face and reading it again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from splitface_gui.analysis.comparison import Change, change, claim_of
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import FACE_BOX, SEGMENTS
from splitface_gui.model.calibration import logit
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.model.runtime import CropCache

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier

Box = tuple[int, int, int, int]
ProgressCallback = Callable[[float], None]
_PATCH, _STRIDE = 32, 16
_WIDTH, _HEIGHT = ALIGNED_SIZE
_PATCHES = [
    (left, top, left + _PATCH, min(top + _PATCH, FULL_BOX[3]))
    for top in range(FULL_BOX[1], FULL_BOX[3] - _STRIDE, _STRIDE)
    for left in range(FULL_BOX[0], FULL_BOX[2] - _STRIDE, _STRIDE)
]


def box_mask(*boxes: Box) -> np.ndarray:
    mask = np.zeros((_HEIGHT, _WIDTH), bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask


def hottest(heat: np.ndarray, present: bool) -> np.ndarray:
    """A mask of the tenth of the face box that argues most for the answer given."""
    support, face = heat if present else -heat, box_mask(FACE_BOX)
    return face & (support > np.quantile(support[face], 0.9))


@dataclass(frozen=True)
class Experiment:
    """Experiments on one attribute of one face. What already hides the face goes on hiding it."""

    classifier: "AttributeClassifier"
    evidence: Evidence
    attribute: int
    _crops: CropCache = field(default_factory=CropCache)

    @property
    def present(self) -> bool:
        return bool(self.evidence.scores[self.attribute] >= 0.5)

    def read(self, mask: np.ndarray | None = None) -> Evidence:
        """The face with this mask added to what hides it already."""
        before = self.evidence
        dropped = [name for name, visible in zip(SEGMENTS, before.visible, strict=True) if not visible]
        face = masked_face(before.detected, before.masked if mask is None else before.masked | mask, dropped)
        return self.classifier.answer([face], before.committee, self._crops).faces[0].evidence

    def score(self, mask: np.ndarray | None = None) -> float:
        return float(self.read(mask).scores[self.attribute])

    def _changes(self, patches: list[Box]) -> bool:
        """Whether hiding these patches flips the answer, or loses it to "can't tell"."""
        faces = self.evidence, self.read(box_mask(*patches))
        claims = (claim_of(face.scores[self.attribute], face.reliable[self.attribute]) for face in faces)
        return change(*claims) in (Change.LOST, Change.FLIPPED)

    def _logit_drops(self, progress: ProgressCallback) -> np.ndarray:
        """How far the committee's logit drops when each patch is hidden."""
        scores: list[float] = []
        for patch in _PATCHES:
            progress(len(scores) / len(_PATCHES))
            scores.append(self.score(box_mask(patch)))
        return logit(np.array(self.score())) - logit(np.array(scores))

    def sensitivity(self, progress: ProgressCallback) -> np.ndarray:
        """Occlusion sensitivity: for each aligned pixel, the mean drop over the patches that cover it."""
        covers = np.array([box_mask(patch) for patch in _PATCHES])
        return (np.tensordot(self._logit_drops(progress), covers, 1) / covers.sum(axis=0).clip(1)).astype(np.float32)

    def least_paint(self, progress: ProgressCallback) -> np.ndarray | None:
        """A small mask that changes the answer, by a greedy search, so a smaller one may exist.

        It hides the most telling patches until the answer changes, and then takes off each one that it can spare.
        """
        drops = self._logit_drops(lambda fraction: progress(0.6 * fraction))
        chosen: list[Box] = []
        for index in np.argsort(-drops if self.present else drops):
            progress(0.6 + 0.3 * len(chosen) / len(_PATCHES))
            chosen.append(_PATCHES[index])
            if self._changes(chosen):
                break
        else:
            return None
        for patch in reversed(chosen.copy()):
            progress(0.95)
            rest = [other for other in chosen if other != patch]
            if rest and self._changes(rest):
                chosen = rest
        return box_mask(*chosen)
