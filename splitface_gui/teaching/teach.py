"""Teaching an attribute: fit its heads, test them, and keep them with the examples."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.evaluation.uncertainty import wilson_interval
from splitface_gui.model.layer_digests import layer_digests
from splitface_gui.model.taught_head import TaughtHead
from splitface_gui.teaching import store
from splitface_gui.teaching.examples import MIN_EXAMPLES, Example, side_of
from splitface_gui.teaching.fitting import HeadFitter
from splitface_gui.teaching.takes import can_be_tested
from splitface_gui.teaching.validation import cross_validate, warnings_of
from splitface_gui.zoo.models import ModelFolder
from splitface_gui.zoo.taught import TaughtRecord


def fit_head(
    name: str, examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None] = lambda _: None
) -> TaughtHead:
    if model.imported:
        raise SplitFaceError(f"{model.name} is an imported model, so it cannot be taught; choose another model")
    counts = len(side_of(examples, True)), len(side_of(examples, False))
    if min(counts) < MIN_EXAMPLES:
        raise SplitFaceError(
            f"too few examples: {counts[0]} with it and {counts[1]} without; "
            f"each side needs at least {MIN_EXAMPLES}, and about 20 for a good result"
        )
    layers = layer_digests(model)
    fitter = HeadFitter(examples, model, lambda fraction: progress(fraction / 2))
    record = TaughtRecord(name, model.name, model.sha256, layers, fitter.occluder(), counts)
    right = None
    if can_be_tested(fitter.labels, fitter.takes):
        right = cross_validate(fitter, record, examples, model, lambda fraction: progress((1 + fraction) / 2))
        # The frames of one take are not independent, and the interval allows for that.
        interval = wilson_interval(np.bincount(fitter.takes, right), np.bincount(fitter.takes))
        record = replace(record, right=int(right.sum()), tested=len(right), interval=interval)
    head = fitter.fit(record, np.ones(len(examples), bool))
    return replace(head, record=replace(record, warnings=warnings_of(head, examples, right, fitter.separation())))


def teach(
    name: str, examples: Sequence[Example], model: ModelFolder, progress: Callable[[float], None] = lambda _: None
) -> TaughtHead:
    """Fit an attribute and store it with its examples, in the place of any of that name."""
    head = fit_head(name, examples, model, progress)
    store.save(head, examples)
    return head
