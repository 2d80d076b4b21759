"""From examples to heads: one for FULL, and one for each segment that holds the attribute's place and learns it."""

from collections.abc import Callable, Sequence

import numpy as np

from splitface_gui.analysis.taught_votes import cells_in_view
from splitface_gui.analysis.visibility import FACE_TO_EARS
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import segment_boxes
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration, sigmoid
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, PREDICTORS
from splitface_gui.model.taught_head import GridHead, ResemblanceHead, TaughtHead
from splitface_gui.teaching.block_ridge import block_ridge, flattened, sample_weights, separations
from splitface_gui.teaching.examples import Example
from splitface_gui.teaching.features import SPOTS, block_side, cells_in_frame, features_of, imputed, pooled, unpooled
from splitface_gui.teaching.takes import calibration_groups, takes_of
from splitface_gui.teaching.whitening import Whitening, load_whitenings
from splitface_gui.training.linear_probe import Linear, cross_val_predict, platt, stratified_folds
from splitface_gui.zoo.models import ModelFolder
from splitface_gui.zoo.taught import TaughtRecord

_PLACE_FLOOR = 0.4  # the place is where the sides' maps differ by more than this fraction of their largest difference
_MIN_PLACE_HELD = 0.3  # the fraction of the place that a segment's box must hold
_MIN_ACCURACY = 0.75  # for a segment to vote
_MAX_ACCURACY_GAP = 0.1  # between a voting segment and FULL
_MAX_SEGMENTS = 6  # more would cost time in each frame, and add nothing
_SEGMENTS_WEIGHT = 0.4  # of all segments together, beside FULL's 1
_OCCLUDER_GAP = 0.08  # with this much more of the place sensed on one side, the attribute is an occluder
_FEW_FACES = 4  # examples that are worth fewer independent faces than this are all much alike
_RESEMBLANCE_PENALTY = 0.3


class _Probe:
    """One predictor's features for all the examples, and how well cross-validation says that they can be learnt."""

    def __init__(
        self, grids: dict[str, np.ndarray], whitenings: dict[str, Whitening], labels: np.ndarray, takes: np.ndarray
    ) -> None:
        self.grids = grids
        self.whitenings = {}
        self.parts = []
        for name in grids:
            blocks = pooled(grids[name], block_side(name))
            if name in whitenings:
                self.whitenings[name] = whitenings[name]
            else:  # The variation within each side must stand for that between all faces.
                gap = blocks[labels].mean(axis=0) - blocks[~labels].mean(axis=0)
                self.whitenings[name] = Whitening.fit(name, blocks - labels[:, None, None] * gap)
            self.parts.append(self.whitenings[name].whitened(blocks))
        self._labels = labels
        self._takes = takes
        self._calibrate()

    def _fit(self, train: np.ndarray) -> Linear:
        return block_ridge([part[train] for part in self.parts], self._labels[train], self._takes[train])

    def _calibrate(self) -> None:
        labels = self._labels
        folds = stratified_folds(labels, calibration_groups(labels, self._takes))
        margins = cross_val_predict(self._fit, flattened(self.parts), folds)
        weights = sample_weights(labels, self._takes)
        # Platt's targets stop short of 0 and 1, so that a few examples cannot make a head sure.
        count = min(labels.sum(), (~labels).sum(), 50)
        targets = (count * labels + 1) / (count + 2)
        self.gain = float(platt(margins[:, None], targets, count * weights, intercept=False).weights[0])
        probs = sigmoid(self.gain * margins)
        cross_entropy = -(targets * np.log2(probs) + (1 - targets) * np.log2(1 - probs)) @ weights / 2
        self.information = max(1 - float(cross_entropy), 0)
        self.accuracy = float((margins[labels] > 0).mean() + (margins[~labels] < 0).mean()) / 2

    def head(self, train: np.ndarray) -> tuple[GridHead, np.ndarray]:
        """A head fitted to some of the examples, and the difference between their two sides' mean maps."""
        pieces = np.split(self.gain * self._fit(train).weights, [self.parts[0][0].size])
        weights = np.dstack(
            [
                unpooled(self.whitenings[name].folded(piece), block_side(name), grids.shape[1:3])
                for (name, grids), piece in zip(self.grids.items(), pieces, strict=False)
            ]
        )
        sides = np.zeros((2, len(train)), np.float32)
        labels = self._labels[train]
        sides[:, train] = sample_weights(labels, self._takes[train]) * np.stack([labels, ~labels])
        means = np.concatenate([np.tensordot(sides, grids, 1) for grids in self.grids.values()], axis=3)
        with_it, without = np.vecdot(means, weights)
        # Each cell is centred between the sides, so that hiding it favours neither.
        return GridHead(weights, -(with_it + without) / 2), with_it - without


class HeadFitter:
    """Chooses the voters and their gains from all the examples, and then fits heads to any subset of them."""

    def __init__(self, examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None]) -> None:
        self.labels = np.array([example.present for example in examples])
        self.takes = takes_of(examples)
        self._examples = examples
        self._model = model
        self._features = features_of(examples, model, lambda fraction: progress(0.7 * fraction))
        self._whitenings = load_whitenings(model)
        self._boxes = segment_boxes(np.mean([example.points for example in examples], axis=0))
        self._in_frame = cells_in_frame(examples, model, FULL, self._features[SPOTS].shape[1:])
        self._probes = {FULL: self._probe([PREDICTORS[FULL], SPOTS], self._in_frame)}
        self._place = _place_of(self._probes[FULL].head(np.ones(len(examples), bool))[1])
        self._add_segments(lambda fraction: progress(0.7 + 0.3 * fraction))
        self._resemblance = self._fit_resemblance()

    def _probe(self, names: Sequence[str], in_frame: np.ndarray) -> _Probe:
        grids = {name: imputed(self._features[name], in_frame) for name in names}
        return _Probe(grids, self._whitenings, self.labels, self.takes)

    def _cells_clear_of(self, pixels: np.ndarray) -> np.ndarray:
        return cells_in_view(pixels, self._boxes, FULL, self._place.shape, architecture_of(self._model).detail_offset)

    def _place_under(self, pixels: np.ndarray) -> float:
        """The fraction of the attribute's place that these pixels cover."""
        return 1 - float((self._place * self._cells_clear_of(pixels)).sum())

    def _add_segments(self, progress: Callable[[float], None]) -> None:
        voters = {}
        for row, (left, top, right, bottom) in enumerate(self._boxes, FIRST_SEGMENT):
            progress(row / len(PREDICTORS))
            box = np.zeros(ALIGNED_SIZE[::-1], bool)
            box[top:bottom, left:right] = True
            if (name := PREDICTORS[row]) in self._features and self._place_under(box) >= _MIN_PLACE_HELD:
                in_frame = cells_in_frame(self._examples, self._model, row, self._features[name].shape[1:])
                probe = self._probe([name], in_frame)
                if probe.accuracy >= max(_MIN_ACCURACY, self._probes[FULL].accuracy - _MAX_ACCURACY_GAP):
                    voters[row] = probe
        self._probes |= sorted(voters.items(), key=lambda each: -each[1].information)[:_MAX_SEGMENTS]

    def occluder(self) -> int:
        """See `TaughtRecord.occluder`."""
        sensed = np.array([self._place_under(example.sensed) for example in self._examples])
        gap = sensed[self.labels].mean() - sensed[~self.labels].mean()
        return int(np.sign(gap)) if abs(gap) >= _OCCLUDER_GAP else 0

    def separation(self) -> float:
        """How far apart the sides are in FULL's median block, for each channel. For two strangers it is about 1."""
        blocks = self._probes[FULL].parts[0]
        in_frame = pooled(self._in_frame, 2).mean(axis=(0, 2))
        apart = separations(blocks, self.labels, sample_weights(self.labels, self.takes))
        return float(np.median(apart[in_frame >= in_frame.max() / 2])) / blocks.shape[2]

    def _fit_resemblance(self) -> ResemblanceHead | None:
        """One-class ridge regression, for examples that are all much alike. It needs the model's own whitening.

        It reads the face alone, so that neither another wall nor the same wall behind a stranger misleads it.
        """
        if (whitening := self._whitenings.get(PREDICTORS[FULL])) is None:
            return None
        on_face = 1 - self._cells_clear_of(FACE_TO_EARS)[..., None]
        counted = pooled(self._in_frame * on_face, 2).mean(axis=0)
        design = flattened([self._probes[FULL].parts[0] * counted])
        kernel = design @ design.T
        scale = kernel.diagonal().mean() + 1e-6
        duals = np.linalg.solve(kernel / scale + _RESEMBLANCE_PENALTY * np.eye(len(kernel)), np.ones(len(kernel)))
        if duals.sum() >= _FEW_FACES:  # For n unrelated faces this sum is about n, and for copies of one it is 1.
            return None
        grids = self._probes[FULL].grids[PREDICTORS[FULL]]
        on_blocks = whitening.folded(duals.astype(np.float32) @ design / scale) * counted
        weights = unpooled(on_blocks, 2, grids.shape[1:3])
        bias = -unpooled(np.vecdot(on_blocks, whitening.mean), 2, grids.shape[1:3])[..., 0]
        return ResemblanceHead(weights, bias, np.vecdot(grids.mean(axis=0), weights) + bias)

    def _calibration(self) -> Calibration:
        """The heads' logits are calibrated already, for a face that is as likely to have the attribute as not."""
        accuracy = np.full((len(PREDICTORS), 1), 0.5)
        information = np.zeros_like(accuracy)
        for row, probe in self._probes.items():
            accuracy[row], information[row] = probe.accuracy, probe.information
        weights = _SEGMENTS_WEIGHT * information / max(information[FIRST_SEGMENT:].sum(), 1e-6)
        weights[FULL] = 1
        return Calibration(
            priors=np.array([0.5]),
            gains=np.ones(1),
            offsets=np.zeros(1),
            guessing=np.array([0.5]),
            committee_accuracy=accuracy[FULL],
            kept=np.isin(np.arange(len(PREDICTORS)), list(self._probes))[:, None],
            thresholds=np.full_like(accuracy, 0.5),
            accuracy=accuracy,
            information=information,
            weights=weights,
        )

    def fit(self, record: TaughtRecord, train: np.ndarray) -> TaughtHead:
        """The attribute as the examples flagged in `train` teach it."""
        fitted = {row: probe.head(train) for row, probe in self._probes.items()}
        heads = {row: head for row, (head, _) in fitted.items()}
        difference = fitted[FULL][1]
        peak = float(difference.max() / 2)
        return TaughtHead(record, heads, _place_of(difference), peak, self._calibration(), self._resemblance)


def _place_of(difference: np.ndarray) -> np.ndarray:
    place = (difference - _PLACE_FLOOR * difference.max()).clip(0)
    place = place if place.any() else np.ones_like(place)
    return place / place.sum()
