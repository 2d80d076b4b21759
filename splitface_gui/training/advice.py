"""Warnings for the user of a training run: what the model will lose, and where the data is too scarce."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from splitface_gui.datasets.splits import attribute_key
from splitface_gui.training.calibrate import minority_count
from splitface_gui.training.run import Run
from splitface_gui.zoo.models import ModelFolder

_TO_CALIBRATE = 20  # faces with an attribute, and as many without
_FEW_STEPS = 100


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def on_calibration(attributes: Sequence[str], labels: np.ndarray, known: np.ndarray) -> Iterator[str]:
    """Warn of attributes for which the calibration faces have too few of either label."""
    counts = minority_count(labels, known)
    if scarce := [name for name, count in zip(attributes, counts, strict=True) if count < _TO_CALIBRATE]:
        yield (
            f"Too few faces to calibrate {_some(scarce)}: it takes {_TO_CALIBRATE} with and {_TO_CALIBRATE} without, "
            f"and calibration has {len(labels)} in all, so the scores are not true probabilities. "
            "Teach (`splitface teach`) is made for a few dozen photos."
        )


def on_shared(attributes: Sequence[str], added: Sequence[str], start: ModelFolder) -> Iterator[str]:
    if shared := [name for name in attributes if name not in added]:
        yield f"{start.name} already reads {_some(shared)}, and keeps its own answers; your labels there go unused."


def on_cross_validation(
    attributes: Sequence[str], present: np.ndarray, labels: np.ndarray, known: np.ndarray
) -> Iterator[str]:
    """Report the held-out predictions `present`, and warn if they are not clearly better than chance."""
    right = (present == labels) & known
    parts = map("{} {} of {}".format, attributes, right.sum(axis=0), known.sum(axis=0))
    yield f"Right in cross-validation: {', '.join(parts)}."
    sides = np.array([labels & known, ~labels & known])
    counts = sides.sum(axis=1)
    balanced = ((sides & right).sum(axis=1) / counts).mean(axis=0)
    # At chance, var(balanced) = (1 / n_yes + 1 / n_no) / 16. It is doubled because the folds share training faces.
    margin = 2 * np.sqrt(2 * (1 / counts).sum(axis=0) / 16)
    if weak := [name for name, clear in zip(attributes, balanced - 0.5 > margin, strict=True) if not clear]:
        yield (
            f"For {_some(weak)}, that could be luck. Either the faces are too few, or the model does not notice the "
            "thing, as with a small mark; Teach (`splitface teach`) looks closer."
        )


def on_run(run: Run) -> Iterator[str]:
    ours = set(map(attribute_key, run.attributes))
    if run.start and (lost := [name for name in run.start.attributes if attribute_key(name) not in ours]):
        yield (
            f"The new model will lose {len(lost)} of {run.start.name}'s {len(run.start.attributes)} attributes "
            f"({_some(lost)}). --keep-attributes keeps them and adds yours."
        )
    counts = minority_count(run.faces.labels, run.faces.known)
    if one_sided := [name for name, count in zip(run.attributes, counts, strict=True) if not count]:
        yield f"Nothing can be learnt of {_some(one_sided)}: the training faces need both yes and no."
    yield from on_calibration(run.attributes, run.validation.labels, run.validation.known)
    epochs_a_step = run.recipe.batch * run.processes.count / len(run.faces)
    if (steps := math.ceil(run.recipe.epochs / epochs_a_step)) < _FEW_STEPS:
        yield (
            f"This run has only {steps} {'step' if steps == 1 else 'steps'}, too few to learn much; "
            f"--epochs {math.ceil(_FEW_STEPS * epochs_a_step)} would give {_FEW_STEPS}."
        )
