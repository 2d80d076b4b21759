"""The second half of analysis: from sighted faces and a mask to their answers."""

import os
from collections.abc import Mapping, Sequence

import numpy as np

from splitface_gui.analysis.attributes import TAUGHT, Attribute, record_of
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.lighting import in_this_light
from splitface_gui.analysis.parts import seen
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.taught_votes import judged, taught_votes, with_votes
from splitface_gui.analysis.visibility import MaskedFace
from splitface_gui.face.alignment import INNER_FACE
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration, logit
from splitface_gui.model.committees import vote
from splitface_gui.model.devices import open_runtime
from splitface_gui.model.reliability import Doubt, doubts
from splitface_gui.model.runtime import CropCache, Prediction
from splitface_gui.model.taught_head import TaughtVote, load_taught, with_taught
from splitface_gui.zoo.models import open_model

_BATCH = 8


def _ema(now: Prediction, visible: np.ndarray, read: np.ndarray, before: Evidence, memory: float) -> Prediction:
    """Blend each predictor with its own past, which stands in whole for a segment that was not `read`.

    Maps and logits blend alike, so the CAMs stay exact.
    """
    segments = np.where(read, memory, 1) * (visible & before.visible)
    weights = np.r_[memory, memory, segments][:, None], memory, segments[:, None, None, None]
    logits, full_map, segment_maps = (
        (new + weight * (old - new)).astype(np.float32)
        for new, old, weight in zip(now[:3], before.prediction[:3], weights, strict=True)
    )
    return Prediction(
        logits, full_map, segment_maps, now.activations and (before.prediction.activations or {}) | now.activations
    )


class AttributeClassifier:
    """It keeps nothing between calls, so threads may share it."""

    def __init__(
        self, model: str | os.PathLike[str], device: str, taught: Sequence[str | os.PathLike[str]] = ()
    ) -> None:
        """`taught` attributes, given by name or file, follow the model's own."""
        self.model = open_model(model)
        self.architecture = architecture_of(self.model)
        self.taught = load_taught(taught, self.model)
        self.attributes = (*self.model.attributes, *(head.name for head in self.taught))
        self.records = {name: record_of(name) for name in self.model.attributes}
        self.records |= {head.name: Attribute(head.name, head.name, TAUGHT) for head in self.taught}
        self.runtime = open_runtime(self.model, device)
        self.calibration = with_taught(Calibration.of(self.model), self.taught)

    def answer(
        self,
        masked: Sequence[MaskedFace],
        committee: str,
        crops: CropCache | None = None,
        past: Mapping[int, Evidence] | None = None,
        memory: float = 0,
        resting: np.ndarray | None = None,
    ) -> Reading:
        """`past` holds the evidence of a video's last frame by id, and `memory` is the share of it to carry over.

        The 14 flags of `resting` mark segments that may keep their last outputs, to save time.
        """
        befores = [(past or {}).get(face.detected.id) for face in masked]
        reads = [
            face.visible & ~(resting & before.visible) if before and resting is not None else face.visible
            for face, before in zip(masked, befores, strict=True)
        ]
        predictions: list[Prediction] = []
        for start in range(0, len(masked), _BATCH):
            batch = masked[start : start + _BATCH]
            images = np.stack([face.image for face in batch])
            boxes = np.stack([face.detected.boxes for face in batch])
            predictions += self.runtime.predict(images, boxes, np.stack(reads[start : start + _BATCH]), crops)

        faces = []
        for face, prediction, before, read in zip(masked, predictions, befores, reads, strict=True):
            detected, hidden, image, visible = face[:4]
            votes: tuple[TaughtVote, ...] = ()
            if self.taught:
                votes = taught_votes(self.taught, self.model, face, prediction, read)
                prediction = with_votes(prediction, votes, self.model)
            if before:
                prediction = _ema(prediction, visible, read, before, memory)
                votes = tuple(
                    now._replace(maps=old.maps | now.maps) for now, old in zip(votes, before.taught_votes, strict=True)
                )
            scores, weights = vote(committee, prediction.logits, visible, self.calibration)
            own = len(self.model.attributes)
            odds = logit(vote("weighted", prediction.logits, visible, self.calibration).scores)
            odds = np.where((odds >= 0) == (scores >= 0.5), odds, 0)[:own]
            in_view = seen(self.model.attributes, detected.aligned.points, hidden)
            doubted = doubts(self.model.attributes, odds, self.calibration.priors[:own], in_view)
            if hidden[INNER_FACE].mean() > 0.9:  # too little is left to infer anything from
                doubted[~in_view] = Doubt.HIDDEN
            doubted = in_this_light(doubted, scores[:own], self.model.attributes, detected)
            if self.taught:
                taught_seen, taught_doubts = judged(votes, scores[own:])
                in_view, doubted = np.r_[in_view, taught_seen], np.r_[doubted, taught_doubts]
            evidence = Evidence(
                detected=detected,
                model=self.model,
                attributes=self.attributes,
                records=self.records,
                calibration=self.calibration,
                architecture=self.architecture,
                committee=committee,
                hidden=hidden,
                image=image,
                visible=visible,
                prediction=prediction,
                scores=scores,
                weights=weights,
                doubts=doubted,
                seen=in_view,
                masked=face.masked,
                taught=self.taught,
                taught_votes=votes,
            )
            left, top, right, bottom = detected.landmarks.box.round().astype(int).tolist()
            faces.append(FaceReading(detected.id, (left, top, right, bottom), detected.landmarks.points, evidence))
        return Reading(tuple(faces))
