"""CelebA, in the publishers' folders or as Kaggle's copy."""

from pathlib import Path

import numpy as np

from splitface_gui.datasets.splits import SPLITS, Dataset, assemble
from splitface_gui.errors import SplitFaceError


def _find(folder: Path, stem: str) -> Path | None:
    places = (folder / inner / f"{stem}{suffix}" for inner in ("", "Anno", "Eval") for suffix in (".txt", ".csv"))
    return next((place for place in places if place.is_file()), None)


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8-sig").replace(",", " ").splitlines()
    return [cells for line in lines if len(cells := line.split()) > 1]


def is_celeba(folder: Path) -> bool:
    return _find(folder, "list_attr_celeba") is not None


def load_celeba(folder: Path) -> Dataset:
    labels_file, partition_file = _find(folder, "list_attr_celeba"), _find(folder, "list_eval_partition")
    if labels_file is None or partition_file is None:
        raise SplitFaceError(f"{folder}: CelebA needs both list_attr_celeba and list_eval_partition")
    candidates = (folder / "img_align_celeba" / "img_align_celeba", folder / "Img" / "img_align_celeba")
    images = next((place for place in candidates if place.is_dir()), folder / "img_align_celeba")
    try:
        header, *rows = _rows(labels_file)
        attributes = [name for name in header if name != "image_id"]
        partition = {row[0]: SPLITS[int(row[1])] for row in _rows(partition_file) if row[0] != "image_id"}
        labels = np.array([[cell == "1" for cell in row[1:]] for row in rows]).reshape(len(rows), len(attributes))
        splits = [partition[row[0]] for row in rows]
    except (ValueError, LookupError) as error:
        raise SplitFaceError(
            f"{folder}: {labels_file.name} or {partition_file.name} is damaged or cut short ({error})"
        ) from error
    return assemble("CelebA", attributes, [images / row[0] for row in rows], labels, splits, centred=True)
