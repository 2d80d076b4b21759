"""Faces found and aligned once, kept in a memory-mapped file."""

import functools
import hashlib
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from splitface_gui.atomic import replacing
from splitface_gui.datasets.splits import Split
from splitface_gui.errors import SplitFaceError
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace, align, outside
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import Landmarks
from splitface_gui.places import cache_folder
from splitface_gui.sources.photo import read_photo
from splitface_gui.zoo import landmark_files

_VERSION = 3  # part of each file's name: raise it when finding, alignment or the record changes
_RECORD = np.dtype(
    [
        ("image", np.uint8, (*ALIGNED_SIZE[::-1], 3)),
        ("points", np.float32, (21, 2)),
        ("matrix", np.float64, (2, 3)),
        ("frame_size", np.int32, 2),  # zero where the photo is unreadable or shows no face
    ]
)
_CHUNK = 200


class Faces(Protocol):
    """Aligned faces with their (faces, attributes) labels."""

    labels: np.ndarray

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> AlignedFace: ...


class FaceCache:
    """The faces that were found in a split, with their labels."""

    def __init__(self, path: Path, labels: np.ndarray, known: np.ndarray | None = None) -> None:
        self._path = path
        self._rows = np.flatnonzero(self._records["frame_size"][:, 0])
        self.labels = labels[self._rows]
        self.known = np.ones(self.labels.shape, bool) if known is None else known[self._rows]
        self.not_found = len(labels) - len(self._rows)

    @functools.cached_property
    def _records(self) -> np.ndarray:
        return np.load(self._path, mmap_mode="r")

    def __getstate__(self) -> dict[str, object]:
        """Leave out the records, so that a data loader's worker maps the file and is not sent a copy."""
        return {name: value for name, value in vars(self).items() if name != "_records"}

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> AlignedFace:
        record = self._records[self._rows[index]]
        matrix = np.array(record["matrix"])
        return AlignedFace(record["image"], record["points"], outside(matrix, record["frame_size"]), matrix)


def labelled_face(faces: list[Landmarks], frame_size: affine.Size, centred: bool) -> Landmarks:
    """Choose the face that a photo's labels describe. `faces` must be sorted with the largest first."""
    if not centred:
        return faces[0]
    return min(faces, key=lambda face: float(np.linalg.norm(face.box[:2] + face.box[2:] - frame_size)))


@functools.cache
def _finder() -> FaceFinder:
    return FaceFinder()


def _records(photos: list[Path], centred: bool) -> np.ndarray:
    records = np.zeros(len(photos), _RECORD)
    finder = _finder()
    for index, photo in enumerate(photos):
        try:
            image = read_photo(photo)
        except SplitFaceError:
            continue
        if faces := finder.find(image):
            size = affine.size_of(image)
            face = align(image, labelled_face(faces, size, centred).points)
            records[index] = face.image, face.points, face.matrix, size
    return records


def _prepare_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, but only the parent handles it


def _build(path: Path, photos: list[Path], centred: bool, progress: Callable[[float], None]) -> None:
    landmark_files.fetch()
    chunks = [photos[start : start + _CHUNK] for start in range(0, len(photos), _CHUNK)]
    work = functools.partial(_records, centred=centred)
    workers = max(1, min(os.cpu_count() or 1, len(chunks)))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        with replacing(path) as partial, partial.open("wb") as file:
            header = {"descr": _RECORD.descr, "fortran_order": False, "shape": (len(photos),)}
            np.lib.format.write_array_header_1_0(file, header)
            for done, records in enumerate(pool.map(work, chunks) if len(chunks) > 1 else map(work, chunks), 1):
                file.write(records.data)
                progress(done / len(chunks))
    except BrokenExecutor as error:
        progress(0)  # this raises if the real cause was Ctrl+C while a worker was starting
        raise SplitFaceError("a process that finds faces was killed, perhaps for want of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def cached_faces(split: Split, centred: bool, progress: Callable[[float], None] = lambda _: None) -> FaceCache:
    """Find and align the faces of a split, or load them from the cache if its files are unchanged."""
    files = [(str(photo.resolve()), (status := photo.stat()).st_size, status.st_mtime_ns) for photo in split.photos]
    key = hashlib.sha256(repr((centred, files)).encode()).hexdigest()[:16]
    path = cache_folder() / "faces" / f"v{_VERSION}-{key}.npy"
    if not path.is_file():
        _build(path, split.photos, centred, progress)
    return FaceCache(path, split.labels, split.known)
