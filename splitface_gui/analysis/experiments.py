"""Testing an answer by hiding parts of the face and reading it again."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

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


def hottest(heat: np.ndarray, present: bool, fraction: float = 0.1) -> np.ndarray:
    """The share of the face box that argues most for the answer given."""
    support, face = heat if present else -heat, box_mask(FACE_BOX)
    return face & (support > np.quantile(support[face], 1 - fraction))


@dataclass(frozen=True)
class Experiment:
    """On one attribute of one face. What already hides the face goes on hiding it."""

    classifier: "AttributeClassifier"
    evidence: Evidence
    attribute: int
    _crops: CropCache = field(default_factory=CropCache)

    @property
    def present(self) -> bool:
        return bool(self.evidence.scores[self.attribute] >= 0.5)

    def read(self, mask: np.ndarray | None = None, drop: Collection[str] = ()) -> Evidence:
        before = self.evidence
        dropped = [name for name, visible in zip(SEGMENTS, before.visible, strict=True) if not visible or name in drop]
        hidden = before.masked if mask is None else before.masked | mask
        face = masked_face(before.detected, hidden, dropped)
        return self.classifier.answer([face], before.committee, self._crops).faces[0].evidence

    def score(self, mask: np.ndarray | None = None, drop: Collection[str] = ()) -> float:
        return float(self.read(mask, drop).scores[self.attribute])

    def _flips(self, score: float) -> bool:
        return (score >= 0.5) != self.present

    def _falls(self, progress: ProgressCallback) -> np.ndarray:
        """How far the committee's logit falls when each patch is hidden."""
        scores: list[float] = []
        for patch in _PATCHES:
            progress(len(scores) / len(_PATCHES))
            scores.append(self.score(box_mask(patch)))
        return logit(np.array(self.score())) - logit(np.array(scores))

    def sensitivity(self, progress: ProgressCallback) -> np.ndarray:
        """For each aligned pixel, the mean fall over the patches that cover it."""
        covers = np.array([box_mask(patch) for patch in _PATCHES])
        return (np.tensordot(self._falls(progress), covers, 1) / covers.sum(axis=0).clip(1)).astype(np.float32)

    def least_paint(self, progress: ProgressCallback) -> np.ndarray | None:
        """A small mask that flips the answer: the most telling patches, less those it can spare. Greedy."""
        falls = self._falls(lambda fraction: progress(0.6 * fraction))
        chosen: list[Box] = []
        for index in np.argsort(-falls if self.present else falls):
            progress(0.6 + 0.3 * len(chosen) / len(_PATCHES))
            chosen.append(_PATCHES[index])
            if self._flips(self.score(box_mask(*chosen))):
                break
        else:
            return None
        for patch in reversed(chosen.copy()):
            progress(0.95)
            rest = [other for other in chosen if other != patch]
            if rest and self._flips(self.score(box_mask(*rest))):
                chosen = rest
        return box_mask(*chosen)

    def fewest_segments(self, progress: ProgressCallback) -> Sequence[str] | None:
        """A few segments whose dropping flips the answer. Greedy: each time, the one that moves it most."""
        left = [name for name, visible in zip(SEGMENTS, self.evidence.visible, strict=True) if visible]
        dropped: list[str] = []
        while left:
            scores = {}
            for name in left:
                progress(len(dropped) / (len(dropped) + len(left)))
                scores[name] = self.score(drop=[*dropped, name])
            best = (min if self.present else max)(scores, key=scores.__getitem__)
            dropped.append(best)
            left.remove(best)
            if self._flips(scores[best]):
                return dropped
        return None
