"""Recognising a data set by its files."""

from pathlib import Path

from splitface_gui.datasets.celeba import is_celeba, load_celeba
from splitface_gui.datasets.lfwa import is_lfwa, load_lfwa
from splitface_gui.datasets.own_photos import load_own_photos
from splitface_gui.datasets.splits import Dataset
from splitface_gui.errors import SplitFaceError


def load_dataset(path: Path) -> Dataset:
    """The folder of CelebA or LFWA, a CSV file of labels, or a folder with one such file."""
    if not path.is_dir():
        return load_own_photos(path)
    if is_celeba(path):
        return load_celeba(path)
    if is_lfwa(path):
        return load_lfwa(path)
    tables = [file for file in path.iterdir() if file.suffix.lower() == ".csv" and not file.name.startswith(".")]
    if len(tables) > 1:
        raise SplitFaceError(f"{path}: the folder has several CSV files; name the one with the labels")
    if not tables:
        raise SplitFaceError(f"{path}: found no list_attr_celeba.txt, lfw_att_40.mat or CSV file of labels here")
    return load_own_photos(tables[0])
