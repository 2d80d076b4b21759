"""The second half of analysis: from sighted faces and a mask to their answers."""

import os
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from splitface_gui.analysis.evidence import Evidence, Sighting
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.visibility import MaskedFace, masked_faces
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import active, vote
from splitface_gui.model.devices import open_runtime
from splitface_gui.model.reliability import doubts
from splitface_gui.model.runtime import Prediction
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
        self.runtime = open_runtime(self.model, device)
        self.calibration = Calibration.of(self.model)

    def read(
        self,
        sightings: Sequence[Sighting],
        committee: str,
        mask: Mask | None = None,
        drop: Collection[str] = (),
        before: Reading | None = None,
        memory: float = 0,
    ) -> Reading:
        """`before` is a video's last reading, and `memory` the share of its logits to carry over."""
        past = {face.id: face.evidence for face in before.faces} if before else {}
        faces = masked_faces(sightings, mask, drop, {number: evidence.visible for number, evidence in past.items()})
        return self.answer(faces, committee, past, memory)

    def answer(
        self,
        masked: Sequence[MaskedFace],
        committee: str,
        past: Mapping[int, Evidence] | None = None,
        memory: float = 0,
    ) -> Reading:
        predictions: list[Prediction] = []
        for start in range(0, len(masked), _BATCH):
            inputs = ((face.seen, face.sighting.boxes, face.visible) for face in masked[start : start + _BATCH])
            predictions += self.runtime.predict(*map(np.stack, zip(*inputs, strict=True)))

        faces = []
        for (sighting, hidden, seen, visible, intact), prediction in zip(masked, predictions, strict=True):
            if memory and past and sighting.id in past:
                prediction = _steadied(prediction, visible, past[sighting.id], memory)
            scores, shares = vote(committee, prediction.logits, visible, self.calibration)
            evidence = Evidence(
                sighting=sighting,
                attributes=self.model.attributes,
                calibration=self.calibration,
                architecture=self.model.architecture,
                committee=committee,
                hidden=hidden,
                seen=seen,
                visible=visible,
                intact=intact,
                prediction=prediction,
                scores=scores,
                shares=shares,
                doubts=doubts(scores, prediction.logits, visible, intact, self.calibration),
            )
            left, top, right, bottom = sighting.landmarks.box.round().astype(int).tolist()
            faces.append(FaceReading(sighting.id, (left, top, right, bottom), sighting.landmarks.points, evidence))
        return Reading(tuple(faces))
