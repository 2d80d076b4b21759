"""Recognising a data set by its files."""

from pathlib import Path

from splitface_gui.datasets.celeba import is_celeba, load_celeba
from splitface_gui.datasets.class_folders import load_class_folders
from splitface_gui.datasets.lfwa import is_lfwa, load_lfwa
from splitface_gui.datasets.own_photos import load_own_photos
from splitface_gui.datasets.splits import Dataset
from splitface_gui.errors import SplitFaceError

RESULTS_START = "dataset,model,"  # how the tables of `evaluate` begin, which may lie beside the labels


def _may_hold_labels(file: Path) -> bool:
    if file.suffix.lower() != ".csv" or file.name.startswith(".") or not file.is_file():
        return False
    with file.open("rb") as content:
        return content.read(len(RESULTS_START)) != RESULTS_START.encode()


def load_dataset(path: Path) -> Dataset:
    """Load the folder of CelebA or LFWA, a CSV file of labels, a folder with one such file, or class folders."""
    if not path.is_dir():
        return load_own_photos(path)
    if is_celeba(path):
        return load_celeba(path)
    if is_lfwa(path):
        return load_lfwa(path)
    tables = list(filter(_may_hold_labels, path.iterdir()))
    if len(tables) > 1:
        raise SplitFaceError(f"{path}: the folder has several CSV files; name the one with the labels")
    return load_own_photos(tables[0]) if tables else load_class_folders(path)
