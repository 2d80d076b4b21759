"""How far a taught attribute can be believed: its cross-validation, and warnings about its examples."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.taught_head import TaughtHead
from splitface_gui.teaching.examples import Example, side_of
from splitface_gui.teaching.fitting import HeadFitter
from splitface_gui.training.linear_probe import stratified_folds
from splitface_gui.zoo.models import ModelFolder
from splitface_gui.zoo.taught import TaughtRecord

_ENOUGH = 10  # examples on each side
_LEARNT = 0.6  # the least fraction of reliable, right answers, averaged over the two sides
_ALL_DIFFERENT = 0.65  # of `HeadFitter.separation`, which is up to 0.55 for one person in two moods
_OTHER_LIGHT = 0.6  # of `_light_gap`
# For Y, Cr and Cb. A still recording has next to no deviation, yet a camera's exposure drifts between recordings.
_MIN_DEVIATIONS = np.array([35, 4, 4])
_SAME_PHOTO = 18  # of `_difference`, which is up to 16 for a JPEG saved again, and about 40 with a small mole


def cross_validate(
    fitter: HeadFitter,
    record: TaughtRecord,
    examples: Sequence[Example],
    model: ModelFolder,
    progress: Callable[[float], None],
) -> np.ndarray:
    """Whether each example gets a reliable, right answer from heads that were fitted without its take.

    The answers come from the classifier that Explore uses, so "can't tell" counts as it would there.
    """
    folds = stratified_folds(fitter.labels, fitter.takes)
    right = np.zeros(len(examples), bool)
    for done, fold in enumerate(np.unique(folds)):
        train = folds != fold
        if len(np.unique(fitter.labels[train])) == 2:
            head = fitter.fit(record, train)
            classifier = AttributeClassifier(model, "cpu", [head])
            idle = [name for row, name in enumerate(PREDICTORS) if row not in head.heads]  # These need not be run.
            for index in np.flatnonzero(~train).tolist():
                progress(done / len(np.unique(folds)))
                (face,) = classifier.answer([masked_face(examples[index].detected(), None, drop=idle)]).faces
                present, doubt = face.evidence.scores[-1] >= 0.5, face.evidence.doubts[-1]
                right[index] = present == examples[index].present and not doubt
    return right


def _thumbnails(examples: Sequence[Example], present: bool, size: tuple[int, int]) -> np.ndarray:
    images = (example.image for example in side_of(examples, present))
    return np.array([cv2.resize(image, size, interpolation=cv2.INTER_AREA) for image in images])


def _light_gap(examples: Sequence[Example]) -> float:
    """How far the sides' light or colour differ over most of the picture, in standard deviations beyond chance.

    Activations miss such a difference.
    """
    one, other = (
        np.array([cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in _thumbnails(examples, side, (8, 10))], float)
        for side in (True, False)
    )
    deviation = np.sqrt((one.var(axis=0, ddof=1) + other.var(axis=0, ddof=1)) / 2)
    chance = deviation * np.sqrt(1 / len(one) + 1 / len(other)) / 2
    gap = np.abs(one.mean(axis=0) - other.mean(axis=0)) - chance
    return float(np.median(gap / deviation.clip(_MIN_DEVIATIONS), axis=(0, 1)).max())


def _difference(one: np.ndarray, other: np.ndarray) -> float:
    """The most that two thumbnails differ at any pixel, once the jitter of their landmarks is taken out."""
    greys = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (one, other))
    try:
        _, matrix = cv2.findTransformECC(next(greys), next(greys), np.eye(2, 3, dtype=np.float32))
    except cv2.error:  # They are too unlike to be registered.
        return np.inf
    moved = cv2.warpAffine(other, matrix, other.shape[1::-1], flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    return float(cv2.absdiff(cv2.blur(one, (3, 3)), cv2.blur(moved, (3, 3)))[8:-8, 8:-8].max())


def _on_both_sides(examples: Sequence[Example]) -> int:
    """How many of the examples with the attribute are also among those without, even if saved again or resized.

    Frames with a faint expression differ no more than such copies do, but they are closer still to their own side.
    """
    with_it, without = (_thumbnails(examples, side, (89, 109)) for side in (True, False))
    ours, theirs = (each[:, ::4, ::4].reshape(len(each), -1) for each in (with_it, without))
    across = cdist(ours, theirs)
    strays = across.min(axis=1) <= np.sort(cdist(ours, ours))[:, 1]
    pairs = zip(with_it[strays], without[across.argmin(axis=1)[strays]], strict=True)
    return sum(_difference(*pair) <= _SAME_PHOTO for pair in pairs)


def warnings_of(
    head: TaughtHead, examples: Sequence[Example], right: np.ndarray | None, separation: float
) -> tuple[str, ...]:
    """`right` is the result of `cross_validate`, or None if the attribute could not be tested."""
    labels = np.array([example.present for example in examples])
    warnings = []
    if count := _on_both_sides(examples):
        photos = "One photo is" if count == 1 else f"{count} photos are"
        warnings.append(f"{photos} on both sides; keep each only where it belongs.")
    if min(head.record.examples) < _ENOUGH:
        warnings.append("There are too few examples to rely on; give about 20 of each.")
    if right is None:
        warnings.append("It could not be tested: each side needs a second recording, or more varied photos.")
    elif (right[labels].mean() + right[~labels].mean()) / 2 < _LEARNT:
        warnings.append("On new examples it is often unsure or wrong; give more of them, or clearer ones.")
    if separation > _ALL_DIFFERENT or _light_gap(examples) > _OTHER_LIGHT:
        warnings.append(
            "The two sets differ in everything, so it may have learnt the person, the light or the background; "
            "use the same people and places in both."
        )
    if head.resemblance:
        warnings.append(
            "The examples are all much alike, so it will say “can't tell” of faces unlike them. "
            "To read other people, add examples of them."
        )
    return tuple(warnings)
