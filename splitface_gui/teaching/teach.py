"""From examples to a taught attribute: a head for FULL, and one for each segment that holds its place and learns it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.taught_votes import cells_in_view
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.segments import segment_boxes
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL, FULL_BOX, PREDICTORS
from splitface_gui.model.taught_head import GridHead, TaughtHead
from splitface_gui.teaching import shelf, trust
from splitface_gui.teaching.examples import MAX_EXAMPLES, Example, spread
from splitface_gui.teaching.features import SPOTS, Features, blocks, features_of, on_cells, pooling
from splitface_gui.teaching.ridge import fit_ridge, folds_of, held_out_margins, importances, separations
from splitface_gui.teaching.whitening import Whitening, shipped_whitenings
from splitface_gui.zoo.models import ModelFolder
from splitface_gui.zoo.taught import TaughtRecord

_PLACE_FLOOR = 0.4  # of the largest difference between the sides' maps; what is weaker is no part of the place
_HELD = 0.3  # of the place, which a segment's box must hold
_BEHIND = 0.1  # a segment whose accuracy is further below FULL's has no vote
_MIN_ACCURACY = 0.75  # nor has one below this
_MAX_SEGMENTS = 6  # more would cost time in each frame, and add nothing
_SEGMENTS_SAY = 0.4  # all together, beside FULL's 1
_SENSED = 0.08  # of the place: with this much more of it sensed on one side, the attribute is an occluder


class _Fitted(NamedTuple):
    head: GridHead
    difference: np.ndarray  # between the two sides' mean maps
    accuracy: float
    information: float


class _Fitter:
    def __init__(self, examples: Sequence[Example], features: Features, model: ModelFolder) -> None:
        self.labels = np.array([example.present for example in examples])
        self.takes = trust.takes_of(examples)
        self.importance = importances(self.labels, self.takes)
        self._features = features
        self._whitenings = shipped_whitenings(model)
        self._folds = folds_of(self.labels, trust.in_stretches(self.labels, self.takes))

    def parts(self, names: Sequence[str]) -> list[np.ndarray]:
        parts = []
        for name in names:
            plain = blocks(self._features[name], pooling(name))
            plain -= plain.mean(axis=0)
            if name not in self._whitenings:  # the examples must then stand for all faces
                means = np.stack([plain[~self.labels].mean(axis=0), plain[self.labels].mean(axis=0)])
                self._whitenings[name] = Whitening.of(name, plain - means[self.labels.astype(int)])
            parts.append(np.ascontiguousarray(self._whitenings[name].whitened(plain)))
        return parts

    def fit(self, names: Sequence[str], parts: list[np.ndarray]) -> _Fitted:
        margins = held_out_margins(parts, self.labels, self.takes, self._folds)
        gain, information = trust.gain_of(margins, self.labels, self.importance)
        grid = self._features[names[0]].shape[1:3]
        weights = [
            on_cells(gain * self._whitenings[name].before(each), pooling(name), grid)
            for name, each in zip(names, fit_ridge(parts, self.labels, self.importance).weights, strict=True)
        ]
        sides = np.stack([self.importance * self.labels, self.importance * ~self.labels])
        means = np.concatenate([np.tensordot(sides, self._features[name], 1) for name in names], axis=3)
        joined = np.concatenate(weights, axis=2)
        with_it, without = np.vecdot(means, joined)
        # Each cell is centred between the sides, so one that is hidden leans to neither.
        head = GridHead(joined, -(with_it + without) / 2)
        return _Fitted(head, with_it - without, trust.balanced_accuracy(margins, self.labels), information)

    def trial(self, parts: list[np.ndarray]) -> trust.CrossValidation:
        if not trust.can_be_tested(self.labels, self.takes):
            return trust.CrossValidation()
        margins = held_out_margins(parts, self.labels, self.takes, folds_of(self.labels, self.takes))
        return trust.trial_of(margins, self.labels, self.takes)


def _place_of(difference: np.ndarray) -> np.ndarray:
    place = (difference - _PLACE_FLOOR * difference.max()).clip(0)
    place = place if place.any() else np.ones_like(place)
    return place / place.sum()


def _calibration(fitted: dict[int, _Fitted], trial: trust.CrossValidation) -> Calibration:
    """The heads' logits are calibrated already, for a face that is as likely to have it as not."""
    accuracy = np.full((len(PREDICTORS), 1), 0.5)
    information = np.zeros_like(accuracy)
    kept = np.zeros(accuracy.shape, bool)
    for row, each in fitted.items():
        kept[row] = True
        accuracy[row] = each.accuracy
        information[row] = each.information
    weights = _SEGMENTS_SAY * information / max(information[FIRST_SEGMENT:].sum(), 1e-6)
    weights[FULL] = 1
    return Calibration(
        priors=np.array([0.5]),
        gains=np.ones(1),
        offsets=np.zeros(1),
        guessing=np.array([0.5]),
        committee_accuracy=np.array([trial.balanced if trial.tested else 0.5]),
        kept=kept,
        thresholds=np.full_like(accuracy, 0.5),
        accuracy=accuracy,
        information=information,
        weights=weights,
    )


def fit_head(
    name: str, examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None] = lambda _: None
) -> TaughtHead:
    offset = architecture_of(model).detail_offset
    features = features_of(examples, model, lambda fraction: progress(0.7 * fraction))
    fitter = _Fitter(examples, features, model)
    labels = fitter.labels
    names = PREDICTORS[FULL], SPOTS
    parts = fitter.parts(names)
    fitted = {FULL: fitter.fit(names, parts)}
    place = _place_of(fitted[FULL].difference)

    def fraction_in_view(hidden: np.ndarray) -> float:
        return float((place * cells_in_view(hidden, FULL_BOX, place.shape, offset)).sum())

    in_view = np.array([fraction_in_view(example.sensed) for example in examples])
    more_sensed = in_view[~labels].mean() - in_view[labels].mean()
    boxes = segment_boxes(np.mean([example.points for example in examples], axis=0))
    for row, (left, top, right, bottom) in enumerate(boxes, FIRST_SEGMENT):
        progress(0.8 + 0.2 * row / len(PREDICTORS))
        inside = np.zeros(ALIGNED_SIZE[::-1], bool)
        inside[top:bottom, left:right] = True
        if PREDICTORS[row] in features and 1 - fraction_in_view(inside) >= _HELD:
            segment = fitter.fit([PREDICTORS[row]], fitter.parts([PREDICTORS[row]]))
            if segment.accuracy >= max(_MIN_ACCURACY, fitted[FULL].accuracy - _BEHIND):
                fitted[row] = segment

    for row in sorted(fitted.keys() - {FULL}, key=lambda row: -fitted[row].information)[_MAX_SEGMENTS:]:
        del fitted[row]

    trial = fitter.trial(parts)
    usual_separation = float(np.median(separations(parts[0], labels, fitter.importance))) / parts[0].shape[2]
    light = trust.light_apart([example.image for example in examples], labels)
    record = TaughtRecord(
        name=name,
        model=model.name,
        sha256=model.sha256,
        occluder=int(np.sign(more_sensed)) if abs(more_sensed) >= _SENSED else 0,
        examples=(int(labels.sum()), int((~labels).sum())),
        right=trial.right,
        tested=trial.tested,
        interval=trial.interval,
        warnings=trust.warnings_of(labels, trial, usual_separation, light),
    )
    heads = {row: each.head for row, each in fitted.items()}
    return TaughtHead(record, heads, place, float(fitted[FULL].difference.max() / 2), _calibration(fitted, trial))


def teach(
    name: str, examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None] = lambda _: None
) -> TaughtHead:
    """Fit it, and keep it among the user's with its examples, in the place of any of that name."""
    sides = [spread([each for each in examples if each.present == side], MAX_EXAMPLES) for side in (True, False)]
    if min(map(len, sides)) < trust.MIN_EXAMPLES:
        raise SplitFaceError(
            f"too few examples: {len(sides[0])} with it and {len(sides[1])} without; "
            f"each side needs at least {trust.MIN_EXAMPLES}, and about 20 for a good result"
        )
    head = fit_head(name, sides[0] + sides[1], model, progress)
    shelf.keep(head, sides[0] + sides[1])
    return head
