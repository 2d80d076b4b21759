"""CelebA, in the publishers' folders or as Kaggle's copy."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from splitface_gui.datasets.splits import SPLITS, Dataset, assemble
from splitface_gui.errors import SplitFaceError


def _find(folder: Path, stem: str) -> Path | None:
    places = (folder / inner / f"{stem}{suffix}" for inner in ("", "Anno", "Eval") for suffix in (".txt", ".csv"))
    return next((place for place in places if place.is_file()), None)


def _lines(path: Path) -> list[str]:
    """Read the lines that have several cells, which leaves out the count that the publishers put first."""
    lines = path.read_text(encoding="utf-8-sig").replace(",", " ").splitlines()
    return [line for line in lines if len(line.split(maxsplit=1)) > 1]


def is_celeba(folder: Path) -> bool:
    return _find(folder, "list_attr_celeba") is not None


def load_celeba(folder: Path) -> Dataset:
    labels_file, partition_file = _find(folder, "list_attr_celeba"), _find(folder, "list_eval_partition")
    if labels_file is None or partition_file is None:
        raise SplitFaceError(f"{folder}: CelebA needs both list_attr_celeba and list_eval_partition")
    candidates = (folder / "img_align_celeba" / "img_align_celeba", folder / "Img" / "img_align_celeba")
    images = next((place for place in candidates if place.is_dir()), folder / "img_align_celeba")
    on_disk = set(os.listdir(images)) if images.is_dir() else set()
    try:
        header, *lines = _lines(labels_file)
        attributes = [name for name in header.split() if name != "image_id"]
        partition = dict(map(str.split, _lines(partition_file)))
        # Many users have only some of the 202,599 photos, and parsing the others' rows would take seconds.
        rows = [line.split() for line in lines if line.split(maxsplit=1)[0] in on_disk]
        labels = np.array([[cell == "1" for cell in row[1:]] for row in rows], bool).reshape(len(rows), len(attributes))
        splits = [SPLITS[int(partition[row[0]])] for row in rows]
    except (ValueError, LookupError) as error:
        raise SplitFaceError(
            f"{folder}: {labels_file.name} or {partition_file.name} is damaged or cut short ({error})"
        ) from error
    dataset = assemble("CelebA", attributes, [images / row[0] for row in rows], labels, splits, centred=True)
    return replace(dataset, missing=dataset.missing + len(lines) - len(rows))
