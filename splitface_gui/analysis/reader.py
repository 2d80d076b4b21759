"""The second half of analysis: from sighted faces and a mask to their answers."""

import os
from collections.abc import Collection, Sequence

import numpy as np

from splitface_gui.analysis.evidence import Evidence, Sighting
from splitface_gui.analysis.masks import Mask
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.face.alignment import ALIGNED_SIZE, filled
from splitface_gui.face.segments import MAX_HIDDEN, SEGMENTS, below_eyes, check_segments, doubted, hidden_shares
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import active, vote
from splitface_gui.model.devices import open_runtime
from splitface_gui.model.reliability import doubts
from splitface_gui.model.runtime import Prediction
from splitface_gui.zoo.models import open_model

_MAX_HIDDEN_TO_RETURN = 0.10  # on video, a dropped segment must clear by this much, or it would flicker
_BATCH = 8
_EP = SEGMENTS.index("EP")


def _visible(sighting: Sighting, masked: np.ndarray, drop: Collection[str], before: Evidence | None) -> np.ndarray:
    """`masked` is what is painted or beyond the frame."""
    shares = hidden_shares(sighting.boxes, masked | sighting.sensed)
    # EP's box reaches down to where a real mask begins. What is sensed below the eyes is filled, but does not drop it.
    over_eyes = sighting.sensed & (np.arange(ALIGNED_SIZE[1]) < below_eyes(sighting.aligned.points))[:, None]
    shares[_EP] = hidden_shares(sighting.boxes, masked | over_eyes)[_EP]
    limits = MAX_HIDDEN if before is None else np.where(before.visible, MAX_HIDDEN, _MAX_HIDDEN_TO_RETURN)
    visible = (shares <= limits) & [name not in drop for name in SEGMENTS]
    confidence = sighting.landmarks.confidence
    return visible if confidence is None else visible & ~doubted(confidence)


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
        masks = [mask.render(sighting.aligned.matrix, ALIGNED_SIZE) if mask else None for sighting in sightings]
        return Reading(self.read_aligned(sightings, committee, masks, drop, before, memory))

    def read_aligned(
        self,
        sightings: Sequence[Sighting],
        committee: str,
        masks: Sequence[np.ndarray | None],
        drop: Collection[str] = (),
        before: Reading | None = None,
        memory: float = 0,
    ) -> tuple[FaceReading, ...]:
        """The same, with a mask in the aligned frame for each sighting."""
        check_segments(drop)
        past = {face.id: face.evidence for face in before.faces} if before else {}
        masked = [
            sighting.aligned.outside | (False if mask is None else mask)
            for sighting, mask in zip(sightings, masks, strict=True)
        ]
        hidden = [masked[n] | sighting.sensed for n, sighting in enumerate(sightings)]
        seen = [filled(sighting.aligned.image, hidden[n]) for n, sighting in enumerate(sightings)]
        visible = [_visible(sighting, masked[n], drop, past.get(sighting.id)) for n, sighting in enumerate(sightings)]
        inputs = seen, [sighting.boxes for sighting in sightings], visible
        predictions: list[Prediction] = []
        for start in range(0, len(sightings), _BATCH):
            predictions += self.runtime.predict(*(np.stack(part[start : start + _BATCH]) for part in inputs))

        faces = []
        for n, (sighting, prediction) in enumerate(zip(sightings, predictions, strict=True)):
            if memory and sighting.id in past:
                prediction = _steadied(prediction, visible[n], past[sighting.id], memory)
            scores, shares = vote(committee, prediction.logits, visible[n], self.calibration)
            evidence = Evidence(
                sighting=sighting,
                attributes=self.model.attributes,
                calibration=self.calibration,
                architecture=self.model.architecture,
                committee=committee,
                hidden=hidden[n],
                seen=seen[n],
                visible=visible[n],
                prediction=prediction,
                scores=scores,
                shares=shares,
                doubts=doubts(scores, prediction.logits, visible[n], self.calibration),
            )
            left, top, right, bottom = sighting.landmarks.box.round().astype(int).tolist()
            faces.append(FaceReading(sighting.id, (left, top, right, bottom), sighting.landmarks.points, evidence))
        return tuple(faces)
