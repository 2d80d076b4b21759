"""What taught heads make of a face: their logits and maps, and whether their answers are reliable."""

import functools
from collections.abc import Sequence

import numpy as np

from splitface_gui.analysis.attributes import TAUGHT, Attribute, record_of
from splitface_gui.analysis.visibility import MaskedFace
from splitface_gui.face.alignment import filled
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, FULL_BOX, PREDICTORS
from splitface_gui.model.reliability import Doubt
from splitface_gui.model.runtime import Activations, Prediction
from splitface_gui.model.spots import spots
from splitface_gui.model.taught_head import TaughtHead, TaughtVote, regridding
from splitface_gui.zoo.models import ModelFolder

_FIELD_SIGMA = 0.7  # cells: a cell's receptive field is taken to be a Gaussian this wide
_SPOILT = 1 / 3  # a cell with this fraction of its field hidden has no vote
_TOUCHED = 0.1  # with less than this fraction of an attribute's place sensed, the face is not read a second time
_SMALL_PATCH = 2500  # pixels; a hand or a mask covers more
_CLEAR_LOGIT = 1.0
_SEEN = 0.5  # the fraction of its place that must be in view for an attribute to count as seen
_INFERABLE = 0.25  # and for it to be inferred
_CONFIDENT = 0.7  # the probability that an answer must reach
_DECISIVE = 0.85  # and that an inferred answer must reach
_FAMILIAR = 0.5  # the least resemblance to examples that are all much alike


@functools.lru_cache(maxsize=1024)
def _receptive_fields(cells: int, length: int, offset: float) -> np.ndarray:
    """(cells, length): each pixel's weight in each cell's receptive field, along one axis."""
    distances = (np.arange(length) + 0.5) * cells / length - (np.arange(cells) + 0.5 - offset)[:, None]
    weights = np.exp(-0.5 * (distances / _FIELD_SIGMA) ** 2)
    weights[weights < 1e-3] = 0
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def cells_in_view(hidden: np.ndarray, boxes: np.ndarray, row: int, grid: tuple[int, ...], offset: float) -> np.ndarray:
    """How far each cell of a predictor's grid is in view, from 0 to 1. Nothing outside the predictor's box counts."""
    left, top, right, bottom = FULL_BOX if row == FULL else boxes[row - FIRST_SEGMENT].tolist()
    inside = hidden[top:bottom, left:right]
    if not inside.any():
        return np.ones(grid[:2], np.float32)
    down, across = _receptive_fields(grid[0], bottom - top, offset), _receptive_fields(grid[1], right - left, offset)
    return (1 - down @ inside.astype(np.float32) @ across.T / _SPOILT).clip(0)


def activations_of(
    model: ModelFolder, image: np.ndarray, boxes: np.ndarray, rows: Sequence[int]
) -> dict[int, Activations]:
    """Run FULL, and the segments among `rows`, on the CPU."""
    wanted = np.isin(np.arange(len(SEGMENTS)) + FIRST_SEGMENT, rows)
    return CpuRuntime.of(model).predict(image[None], boxes[None], wanted[None])[0].activations


class _HeadInputs:
    """One face's features with some pixels hidden. They are computed when first needed, and shared by all heads."""

    def __init__(
        self,
        model: ModelFolder,
        face: MaskedFace,
        hidden: np.ndarray,
        rows: Sequence[int],
        activations: dict[int, Activations] | None = None,
    ) -> None:
        self._model = model
        self._image = face.relit
        self._boxes = face.detected.boxes
        self._hidden = hidden
        self._rows = rows
        self._activations = activations
        self._features: dict[int, np.ndarray] = {}
        self._in_view: dict[int, np.ndarray] = {}

    def _features_of(self, row: int) -> np.ndarray:
        if self._activations is None:
            self._activations = activations_of(self._model, filled(self._image, self._hidden), self._boxes, self._rows)
        if row not in self._features:
            grid = self._activations[row][0]
            grids = [grid, spots(self._image, self._hidden, grid.shape)] if row == FULL else [grid]
            self._features[row] = np.concatenate(grids, axis=2, dtype=np.float32)
        return self._features[row]

    def _cells(self, row: int, grid: tuple[int, ...]) -> np.ndarray:
        if row not in self._in_view:
            offset = architecture_of(self._model).detail_offset
            self._in_view[row] = cells_in_view(self._hidden, self._boxes, row, grid, offset)
        return self._in_view[row]

    def vote(self, head: TaughtHead) -> TaughtVote:
        maps = {
            row: each.map(self._features_of(row)) * self._cells(row, each.bias.shape)
            for row, each in head.heads.items()
            if row in self._rows
        }
        resemblance = head.resemblance.score(self._features[FULL], self._in_view[FULL]) if head.resemblance else 1
        return TaughtVote(maps, self.in_view(head), self._hidden, resemblance)

    def in_view(self, head: TaughtHead) -> float:
        return float((head.place * self._cells(FULL, head.place.shape)).sum())


def _vote(head: TaughtHead, usual: _HeadInputs, with_cover: _HeadInputs | None, small: bool) -> TaughtVote:
    """A cover sensed over an attribute's place may be the attribute itself, so it stays in if it reads as that.

    For an attribute that is no occluder, the cover must be `small`, and the logit clearly positive.
    """
    side = head.record.occluder
    if with_cover and (side or small) and with_cover.in_view(head) - usual.in_view(head) > _TOUCHED:
        vote = with_cover.vote(head)
        logit = vote.maps[FULL].sum()
        if side * logit > 0 or (small and logit > _CLEAR_LOGIT):
            return vote
    return usual.vote(head)


def taught_votes(
    heads: Sequence[TaughtHead], model: ModelFolder, face: MaskedFace, prediction: Prediction, read: np.ndarray
) -> tuple[TaughtVote, ...]:
    """Each attribute's vote on a face. `read` flags the segments that `prediction` has outputs for."""
    rows = sorted({row for head in heads for row in head.heads if row == FULL or read[row - FIRST_SEGMENT]})
    usual = _HeadInputs(model, face, face.hidden, rows, prediction.activations)
    sensed = int(np.count_nonzero(face.detected.sensed))
    with_cover = _HeadInputs(model, face, face.masked, rows) if sensed else None
    return tuple(_vote(head, usual, with_cover, sensed <= _SMALL_PATCH) for head in heads)


def with_votes(prediction: Prediction, votes: Sequence[TaughtVote], model: ModelFolder) -> Prediction:
    """The model's outputs, with a further attribute for each vote."""
    architecture = architecture_of(model)
    logits = np.zeros((len(PREDICTORS), len(votes)), np.float32)
    full_map = np.zeros((len(votes), *prediction.full_map.shape[1:]), np.float32)
    segment_maps = np.zeros((len(SEGMENTS), len(votes), *prediction.segment_maps.shape[2:]), np.float32)
    for column, vote in enumerate(votes):
        for row, grid in vote.maps.items():
            logits[row, column] = grid.sum()
            coarse = full_map[column] if row == FULL else segment_maps[row - FIRST_SEGMENT, column]
            offsets = architecture.detail_offset, architecture.map_offsets[row != FULL]
            down, across = (regridding(*sizes, *offsets) for sizes in zip(grid.shape, coarse.shape, strict=True))
            coarse[:] = down @ grid @ across.T * coarse.size  # a CAM's mean is the logit
    return Prediction(
        np.concatenate([prediction.logits, logits], axis=1),
        np.concatenate([prediction.full_map, full_map]),
        np.concatenate([prediction.segment_maps, segment_maps], axis=1),
        prediction.activations,
    )


def judged(votes: Sequence[TaughtVote], scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each taught attribute, whether its place is seen, and its Doubt."""
    in_view = np.array([vote.in_view for vote in votes])
    confidence = np.maximum(scores, 1 - scores)
    seen = in_view >= _SEEN
    inferred = (in_view >= _INFERABLE) & (confidence >= _DECISIVE)
    unfamiliar = np.array([vote.resemblance < _FAMILIAR for vote in votes])
    causes = [~(seen | inferred), unfamiliar, confidence < _CONFIDENT]
    return seen, np.select(causes, [Doubt.HIDDEN, Doubt.UNFAMILIAR, Doubt.CLOSE_CALL], Doubt.NONE)


def attribute_records(model: ModelFolder, heads: Sequence[TaughtHead]) -> dict[str, Attribute]:
    """The model's attributes and then the taught ones, by name. Where two have one name, the user's keeps it."""
    taught = {head.name: Attribute(head.name, head.name, TAUGHT) for head in heads}
    records = (
        each._replace(name=f"{each.name} (built-in)") if each.name in taught else each
        for each in map(record_of, model.attributes)
    )
    return {each.name: each for each in records} | taught
