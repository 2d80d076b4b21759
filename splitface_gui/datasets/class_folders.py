"""A user's own photos, sorted into a folder for each class."""

import re
from pathlib import Path

import numpy as np

from splitface_gui.datasets.splits import SPLIT_NAMES, Dataset, assemble, attribute_key, split_by_name
from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.files import media_in
from splitface_gui.sources.photo import PHOTO_SUFFIXES

MAX_CLASSES = 100
_YES = {"with", "yes", "true", "positive", "positives", "pos", "1"}
_NO = {"without", "no", "false", "negative", "negatives", "neg", "0", "none", "neither", "other", "others"}
_WITH = re.compile(r"with[ _-](.+)", re.IGNORECASE)
_WITHOUT = re.compile(r"(?:without|no|not|non)[ _-](.+)", re.IGNORECASE)


def photos_in(folder: Path) -> list[Path]:
    return [path for path in media_in(folder) if path.suffix.lower() in PHOTO_SUFFIXES]


def _subfolders(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    if len(found) > MAX_CLASSES:
        raise SplitFaceError(f"{folder}: it has {len(found)} folders, but at most {MAX_CLASSES} can be classes")
    return found


def _parse_class(folder: str, title: str, binary: bool) -> tuple[str, bool]:
    """Return the attribute that a folder names, and whether its photos have it. An empty name means all attributes.

    Two folders such as `yes` and `no` name no attribute, so theirs takes the data set's `title`.
    """
    if folder.casefold() in _NO and (binary or folder != "0"):
        return "", False
    if folder.casefold() in _YES and binary:
        return title, True
    if match := _WITHOUT.fullmatch(folder):
        return match[1], False
    return (match[1] if (match := _WITH.fullmatch(folder)) else folder), True


def _labels(classes: list[str], title: str) -> dict[str, list[bool | None]]:
    """Label each class for each attribute. The negatives of `hat` are `no_hat` if it exists, or else all others."""
    meanings = [_parse_class(name, title, binary=len(classes) == 2) for name in classes]
    keys = [(attribute_key(name), present) for name, present in meanings]
    names = {key: name for (key, present), (name, _) in zip(keys, meanings, strict=True) if present}
    labels: dict[str, list[bool | None]] = {}
    for key, name in names.items():
        elsewhere = None if (key, False) in keys else False
        labels[name] = [present if other in (key, "") else elsewhere for other, present in keys]
    return labels


def load_class_folders(folder: Path) -> Dataset:
    """Load the class folders in `folder`, or in its subfolders `train`, `validation` and `test`."""
    found = {path: photos for path in _subfolders(folder) if (photos := photos_in(path))}
    has_splits = all(path.name.casefold() in SPLIT_NAMES for path in found)
    if has_splits:
        found = {path: photos for split in found for path in _subfolders(split) if (photos := photos_in(path))}
    title = folder.resolve().name
    classes = sorted({path.name for path in found})
    labels = _labels(classes, title)
    if len(classes) < 2 or not labels:
        raise SplitFaceError(
            f"{folder}: found no list_attr_celeba.txt, lfw_att_40.mat or CSV file of labels here, "
            "nor a folder of photos for each of two or more classes, such as hat and no_hat"
        )
    class_of = {photo: path for path, photos in found.items() for photo in photos}
    splits = [
        SPLIT_NAMES[class_folder.parent.name.casefold()]
        if has_splits
        else split_by_name(photo.relative_to(folder).as_posix())
        for photo, class_folder in class_of.items()
    ]
    values = np.array(list(labels.values()), float).T[
        [classes.index(class_folder.name) for class_folder in class_of.values()]
    ]
    return assemble(title, list(labels), list(class_of), values == 1, splits, centred=False, blank=np.isnan(values))
