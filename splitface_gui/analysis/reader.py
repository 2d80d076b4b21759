"""The second half of analysis: from sighted faces and a mask to their answers."""

import os
from collections.abc import Mapping, Sequence

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.lighting import in_this_light
from splitface_gui.analysis.parts import seen
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.visibility import MaskedFace
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import active, vote
from splitface_gui.model.devices import open_runtime
from splitface_gui.model.reliability import doubts
from splitface_gui.model.runtime import CropCache, Prediction
from splitface_gui.zoo.models import open_model

_BATCH = 8


def _steadied(now: Prediction, visible: np.ndarray, before: Evidence, memory: float) -> Prediction:
    """Blend each predictor with its own past. Maps and logits blend alike, so the maps stay exact."""
    segments = memory * (visible & before.visible)
    weights = (memory * active(visible & before.visible))[:, None], memory, segments[:, None, None, None]
    blend = (new + weight * (old - new) for new, old, weight in zip(now, before.prediction, weights, strict=True))
    return Prediction(*(part.astype(np.float32) for part in blend))


class Reader:
    """It keeps nothing between calls, so threads may share it."""

    def __init__(self, model: str | os.PathLike[str], device: str) -> None:
        self.model = open_model(model)
        self.architecture = architecture_of(self.model)
        self.runtime = open_runtime(self.model, device)
        self.calibration = Calibration.of(self.model)

    def answer(
        self,
        masked: Sequence[MaskedFace],
        committee: str,
        crops: CropCache | None = None,
        past: Mapping[int, Evidence] | None = None,
        memory: float = 0,
    ) -> Reading:
        """`past` holds the evidence of a video's last frame by id, and `memory` is the share of it to carry over."""
        predictions: list[Prediction] = []
        for start in range(0, len(masked), _BATCH):
            inputs = ((face.image, face.sighting.boxes, face.visible) for face in masked[start : start + _BATCH])
            images, boxes, flags = map(np.stack, zip(*inputs, strict=True))
            predictions += self.runtime.predict(images, boxes, flags, crops)

        faces = []
        for (sighting, hidden, image, visible, intact), prediction in zip(masked, predictions, strict=True):
            if memory and past and sighting.id in past:
                prediction = _steadied(prediction, visible, past[sighting.id], memory)
            scores, shares = vote(committee, prediction.logits, visible, self.calibration)
            doubted = doubts(scores, prediction.logits, visible, intact, self.calibration)
            evidence = Evidence(
                sighting=sighting,
                attributes=self.model.attributes,
                calibration=self.calibration,
                architecture=self.architecture,
                committee=committee,
                hidden=hidden,
                image=image,
                visible=visible,
                intact=intact,
                prediction=prediction,
                scores=scores,
                shares=shares,
                doubts=in_this_light(doubted, scores, self.model.attributes, sighting),
                seen=seen(self.model.attributes, sighting.aligned.points, hidden),
            )
            left, top, right, bottom = sighting.landmarks.box.round().astype(int).tolist()
            faces.append(FaceReading(sighting.id, (left, top, right, bottom), sighting.landmarks.points, evidence))
        return Reading(tuple(faces))
