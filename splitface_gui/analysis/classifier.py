"""The second half of analysis: from masked faces to their answers."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.parts import parts_seen
from splitface_gui.analysis.reading import FaceReading, Reading
from splitface_gui.analysis.taught_votes import attribute_records, judged, taught_votes, with_votes
from splitface_gui.analysis.troubles import trouble_margins
from splitface_gui.analysis.visibility import MaskedFace
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.face.alignment import INNER_FACE
from splitface_gui.model.architectures import BLACK_BOX, architecture_of
from splitface_gui.model.calibration import Calibration, logit, sigmoid
from splitface_gui.model.committees import vote
from splitface_gui.model.devices import open_runtime
from splitface_gui.model.reliability import ReliabilityRule
from splitface_gui.model.runtime import CropCache, Prediction
from splitface_gui.model.taught_head import TaughtHead, TaughtVote, load_taught, with_taught
from splitface_gui.zoo.models import ModelFolder, open_model

_BATCH = 8
_MIN_TO_INFER = 0.1 * np.count_nonzero(INNER_FACE)  # pixels of the face in view; with fewer, nothing is inferred


def _ema(now: Prediction, visible: np.ndarray, read: np.ndarray, before: Evidence, memory: float) -> Prediction:
    """Blend each predictor's outputs with its last ones. A segment that was not `read` keeps its last ones whole.

    Maps and logits are blended alike, so the CAMs stay exact.
    """
    last = before.prediction
    segment_memory = np.where(read, memory, 1) * (visible & before.visible)

    def blend(new: np.ndarray, old: np.ndarray, weight: np.ndarray | float) -> np.ndarray:
        return (new + weight * (old - new)).astype(np.float32)

    return Prediction(
        blend(now.logits, last.logits, np.r_[memory, memory, segment_memory][:, None]),
        blend(now.full_map, last.full_map, memory),
        blend(now.segment_maps, last.segment_maps, segment_memory[:, None, None, None]),
        now.activations and (last.activations or {}) | now.activations,
    )


class AttributeClassifier:
    """The one interface to a model: aligned faces go in, and named scores come out, with any votes and maps.

    SplitFace, the rival and a user's model differ only in their folder and their `Runtime`. A model without segments
    has FULL as its one voter. A classifier keeps nothing between calls, so threads may share it.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | ModelFolder,
        device: str,
        taught: Sequence[str | os.PathLike[str] | TaughtHead] = (),
    ) -> None:
        """`taught` attributes, given by name or file, follow the model's own."""
        self.model = model if isinstance(model, ModelFolder) else open_model(model)
        self.name = self.model.name
        self.architecture = BLACK_BOX if self.model.imported else architecture_of(self.model)
        self.taught = load_taught(taught, self.model)
        self.records = attribute_records(self.model, self.taught)
        self.attributes = tuple(self.records)
        self.runtime = open_runtime(self.model, device)
        calibration = Calibration.of(self.model)
        self.calibration = with_taught(calibration, self.taught)
        self._rule = ReliabilityRule(self.model.attributes, calibration.priors)

    def answer(
        self,
        masked: Sequence[MaskedFace],
        committee: str = DEFAULT_COMMITTEE,
        crops: CropCache | None = None,
        past: Mapping[int, Evidence] | None = None,
        memory: float = 0,
        resting: np.ndarray | None = None,
    ) -> Reading:
        """Read some faces. The last three arguments are for smoothing on video.

        `past` holds the last frame's evidence by id, and `memory` is the fraction of it to carry over. `resting` flags
        the segments that may keep their last outputs, to save time.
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
            votes: tuple[TaughtVote, ...] = ()
            if self.taught:
                votes = taught_votes(self.taught, self.model, face, prediction, read)
                prediction = with_votes(prediction, votes, self.model)
            if before:
                prediction = _ema(prediction, face.visible, read, before, memory)
                votes = tuple(
                    now._replace(maps=old.maps | now.maps) for now, old in zip(votes, before.taught_votes, strict=True)
                )
            faces.append(FaceReading.of(self._evidence(face, prediction, votes, committee)))
        return Reading(tuple(faces))

    def _evidence(
        self, face: MaskedFace, prediction: Prediction, votes: tuple[TaughtVote, ...], committee: str
    ) -> Evidence:
        scores, weights = vote(committee, prediction.logits, face.visible, self.calibration)
        odds = logit(scores)
        if committee != "weighted":
            # Only the weighted score is a probability. Its odds count as far as this committee clearly agrees.
            weighted = logit(vote("weighted", prediction.logits, face.visible, self.calibration).scores)
            odds = np.median([weighted, 4 * odds, np.zeros_like(odds)], axis=0)
        unjudged = Evidence(
            **face._asdict(),
            model=self.model,
            attributes=self.attributes,
            records=self.records,
            calibration=self.calibration,
            architecture=self.architecture,
            committee=committee,
            prediction=prediction,
            scores=scores,
            weights=weights,
            odds=odds,
            doubts=np.empty(0, int),
            seen=parts_seen(self.model.attributes, face.in_view),
            taught=self.taught,
            taught_votes=votes,
        )
        return self.judge(unjudged, odds)

    def judge(self, face: Evidence, odds: np.ndarray) -> Evidence:
        """The same evidence, with the rule for "can't tell" applied to these log odds."""
        names = self.model.attributes
        own, seen = odds[: len(names)], face.seen[: len(names)]
        if self.model.calibration:
            margins = trouble_margins(names, own, face.severities).max(axis=0)
            inferable = np.count_nonzero(INNER_FACE & ~face.hidden) >= _MIN_TO_INFER
            doubts = self._rule.doubts(own, seen, margins, bool(inferable))
        else:
            doubts = self._rule.uncalibrated_doubts(own)
        if self.taught:
            taught_seen, taught_doubts = judged(face.taught_votes, sigmoid(odds[len(names) :]))
            seen, doubts = np.r_[seen, taught_seen], np.r_[doubts, taught_doubts]
        return replace(face, odds=odds, seen=seen, doubts=doubts)
