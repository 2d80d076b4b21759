"""Which photos a model has learnt from, so that testing it on them can be noticed."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from splitface_gui.datasets.splits import Dataset
from splitface_gui.zoo.models import ModelFolder

LEARNT_FROM = "learnt_from"  # its key in a model's record of training


def _digest(photo: Path) -> str:
    """Hash a photo's content, so that it is recognised under any name."""
    try:
        return hashlib.sha256(photo.read_bytes()).hexdigest()[:12]
    except OSError:  # an unreadable photo was not trained on
        return ""


def _recorded(model: ModelFolder) -> dict[str, list[str]]:
    """A model without this record is known by its data set's name alone."""
    return model.training.get(LEARNT_FROM) or {"datasets": [model.training.get("dataset", "")], "photos": []}


def learnt_from(dataset: Dataset, photos: Iterable[Path], start: ModelFolder | None) -> dict[str, Any]:
    """Record the photos of a model that was trained from `start`. A published data set is recorded by name only."""
    before = _recorded(start) if start else {"datasets": [], "photos": []}
    names = {dataset.name} if dataset.published else set()
    digests = set() if dataset.published else set(map(_digest, photos)) - {""}
    record = {"datasets": sorted(names.union(before["datasets"])), "photos": sorted(digests.union(before["photos"]))}
    return {LEARNT_FROM: record}


def trained_on(model: ModelFolder, dataset: Dataset, photos: Sequence[Path]) -> np.ndarray:
    """Return a bool for each photo: whether the model was trained or calibrated on it."""
    record = _recorded(model)
    digests = set(record["photos"])
    named = dataset.name in record["datasets"]
    used = {*dataset.splits["train"].photos, *dataset.splits["validation"].photos} if named else set()
    return np.array([photo in used or (bool(digests) and _digest(photo) in digests) for photo in photos], bool)
