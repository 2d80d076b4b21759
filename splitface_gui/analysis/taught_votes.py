"""What taught heads make of a face: their logits and maps, and whether their place is in view."""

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

_REACH = 0.7  # cells: the spread of what one cell looks at
_SPOILT = 1 / 3  # a cell with this share of that hidden has no say
_TOUCHED = 0.1  # of an attribute's place: with less of it sensed, the face is not read a second time
_SMALL_PATCH = 2500  # pixels; a hand or a mask covers more
_CLEAR = 1.0  # a logit
_SEEN = 0.5  # of an attribute's place
_INFERABLE = 0.25  # with less of it in view, there is no telling
_CONFIDENT = 0.7  # the probability that an answer must reach
_DECISIVE = 0.85  # and that an inferred answer must reach


@functools.lru_cache(maxsize=1024)
def _fields(cells: int, length: int, offset: float) -> np.ndarray:
    """(cells, length): how much each cell looks at each pixel along one axis."""
    distances = (np.arange(length) + 0.5) * cells / length - (np.arange(cells) + 0.5 - offset)[:, None]
    weights = np.exp(-0.5 * (distances / _REACH) ** 2)
    weights[weights < 1e-3] = 0
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def cells_in_view(hidden: np.ndarray, box: Sequence[int], grid: tuple[int, ...], offset: float) -> np.ndarray:
    """From 0 to 1 for each cell of a predictor's grid. It depends on nothing outside the predictor's box."""
    left, top, right, bottom = box
    inside = hidden[top:bottom, left:right]
    if not inside.any():
        return np.ones(grid, np.float32)
    fractions = (
        _fields(grid[0], bottom - top, offset) @ inside.astype(np.float32) @ _fields(grid[1], right - left, offset).T
    )
    return (1 - fractions / _SPOILT).clip(0)


def activations_of(
    model: ModelFolder, image: np.ndarray, boxes: np.ndarray, rows: Sequence[int]
) -> dict[int, Activations]:
    """FULL's and those of the segments among `rows`, from the CPU, whose runtime alone hands them out."""
    wanted = np.isin(np.arange(len(SEGMENTS)) + FIRST_SEGMENT, rows)
    (prediction,) = CpuRuntime.of(model).predict(image[None], boxes[None], wanted[None])
    assert prediction.activations is not None
    return prediction.activations


class _Look:
    """One face as the heads see it, with what was sensed either hidden or left in. Several heads share its work."""

    def __init__(
        self,
        model: ModelFolder,
        face: MaskedFace,
        hidden: np.ndarray,
        rows: Sequence[int],
        activations: dict[int, Activations] | None,
    ) -> None:
        self._model = model
        self._face = face
        self._hidden = hidden
        self._rows = rows
        self._activations = activations
        self._features: dict[int, np.ndarray] = {}
        self._in_view: dict[int, np.ndarray] = {}

    def _features_of(self, row: int) -> np.ndarray:
        if row not in self._features:
            image = self._face.relit
            if self._activations is None:
                self._activations = activations_of(
                    self._model, filled(image, self._hidden), self._face.detected.boxes, self._rows
                )
            grid = self._activations[row][0]
            grids = [grid, spots(image, self._hidden, grid.shape)] if row == FULL else [grid]
            self._features[row] = np.concatenate(grids, axis=2, dtype=np.float32)
        return self._features[row]

    def _cells(self, row: int, grid: tuple[int, ...]) -> np.ndarray:
        if row not in self._in_view:
            box = FULL_BOX if row == FULL else self._face.detected.boxes[row - FIRST_SEGMENT].tolist()
            self._in_view[row] = cells_in_view(self._hidden, box, grid, architecture_of(self._model).detail_offset)
        return self._in_view[row]

    def vote(self, head: TaughtHead) -> TaughtVote:
        maps = {
            row: each.map(self._features_of(row)) * self._cells(row, each.bias.shape)
            for row, each in head.heads.items()
            if row in self._rows
        }
        return TaughtVote(maps, self.in_view(head), self._hidden)

    def in_view(self, head: TaughtHead) -> float:
        return float((head.place * self._cells(FULL, head.place.shape)).sum())


def _vote(head: TaughtHead, usual: _Look, unsensed: _Look | None, small: bool) -> TaughtVote:
    """What was sensed over an attribute's place may be the very thing. If it looks so, it is not hidden.

    Of an attribute that is no occluder, only a `small` patch can be, and only on clear evidence.
    """
    side = head.record.occluder
    if unsensed and (side or small) and unsensed.in_view(head) - usual.in_view(head) > _TOUCHED:
        vote = unsensed.vote(head)
        evidence = vote.maps[FULL].sum()
        if side * evidence > 0 or (small and evidence > _CLEAR):
            return vote
    return usual.vote(head)


def taught_votes(
    heads: Sequence[TaughtHead], model: ModelFolder, face: MaskedFace, prediction: Prediction, read: np.ndarray
) -> tuple[TaughtVote, ...]:
    """`read` flags the segments that `prediction` has outputs of."""
    detected = face.detected
    rows = sorted({row for head in heads for row in head.heads if row == FULL or read[row - FIRST_SEGMENT]})
    usual = _Look(model, face, face.hidden, rows, prediction.activations)
    sensed = int(np.count_nonzero(detected.sensed))
    unsensed = _Look(model, face, face.masked, rows, None) if sensed else None
    return tuple(_vote(head, usual, unsensed, sensed <= _SMALL_PATCH) for head in heads)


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


def judged(votes: Sequence[TaughtVote], scores: np.ndarray, _: object = None) -> tuple[np.ndarray, np.ndarray]:
    """For each taught attribute, whether its place is seen, and its Doubt."""
    in_view = np.array([vote.in_view for vote in votes])
    confidence = np.maximum(scores, 1 - scores)
    seen = in_view >= _SEEN
    inferred = (in_view >= _INFERABLE) & (confidence >= _DECISIVE)
    return seen, np.select([~(seen | inferred), confidence < _CONFIDENT], [Doubt.HIDDEN, Doubt.CLOSE_CALL], Doubt.NONE)


def attribute_records(model: ModelFolder, heads: Sequence[TaughtHead]) -> dict[str, Attribute]:
    """The model's attributes and then the taught ones, by name. Where two have one name, the user's keeps it."""
    taught = {head.name: Attribute(head.name, head.name, TAUGHT) for head in heads}
    records = (
        each._replace(name=f"{each.name} (built-in)") if each.name in taught else each
        for each in map(record_of, model.attributes)
    )
    return {each.name: each for each in records} | taught
