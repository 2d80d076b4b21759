"""LFWA: LFW's photos with CelebA's 40 labels, split by person."""

from pathlib import Path

import numpy as np

from splitface_gui.datasets.splits import Dataset, assemble, tenth
from splitface_gui.errors import SplitFaceError

_LABELS, _TEST_PEOPLE = "lfw_att_40.mat", "peopleDevTest.txt"
# LFW's own folders, as its archives unpack.
_PHOTO_FOLDERS = ("lfw", "lfw_funneled", "lfw-deepfunneled")


def is_lfwa(folder: Path) -> bool:
    return (folder / _LABELS).is_file()


def _read_mat(path: Path) -> tuple[list[str], list[str], np.ndarray]:
    """Read the attributes' names, the photos' names and the labels from MATLAB v7.3 (HDF5) or v5."""
    import h5py
    import scipy.io

    if h5py.is_hdf5(path):
        with h5py.File(path) as file:
            attributes, names = (
                ["".join(map(chr, file[cell][()].ravel())) for cell in file[key][()].ravel()]
                for key in ("AttrName", "name")
            )
            return attributes, names, file["label"][()].T
    content = scipy.io.loadmat(path)
    attributes, names = ([str(cell.item()) for cell in content[key].ravel()] for key in ("AttrName", "name"))
    return attributes, names, content["label"]


def load_lfwa(folder: Path) -> Dataset:
    """LFW's test people are the test split; a tenth of the others is the validation split."""
    if not (folder / _TEST_PEOPLE).is_file():
        raise SplitFaceError(f"{folder}: LFWA needs LFW's {_TEST_PEOPLE} beside {_LABELS}, for the split by person")
    try:
        attributes, names, labels = _read_mat(folder / _LABELS)
    except Exception as error:  # two libraries, each with errors of many kinds
        raise SplitFaceError(f"{folder / _LABELS}: not LFWA's label file ({error!r})") from error
    test_people = set((folder / _TEST_PEOPLE).read_text(encoding="utf-8-sig", errors="replace").split())
    root = next((folder / name for name in _PHOTO_FOLDERS if (folder / name).is_dir()), folder)
    photos = [root / name.replace("\\", "/") for name in names]
    people = [photo.parent.name for photo in photos]
    splits = ["test" if name in test_people else "validation" if tenth(name) == 0 else "train" for name in people]
    return assemble("LFWA", [name.replace(" ", "_") for name in attributes], photos, labels > 0, splits, centred=True)
