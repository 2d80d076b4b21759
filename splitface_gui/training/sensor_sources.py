"""The folder of real occluders that a preset may name. docs/sensing.md says how to make one."""

import functools
from pathlib import Path

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.face.alignment import ALIGNED_SIZE, AlignedFace
from splitface_gui.sources.photo import opened
from splitface_gui.training.augmentation.cut_outs import CutOuts

CUT_OUT_KINDS = ("hands", "masks", "cloths", "things", "hair")  # each is a folder of RGBA pictures
PARSED_FILE = "parsed-1.npy"  # faces with people's parsing masks
SUSPECTS_FILE = "suspects-1.npy"  # faces of the data set that may be covered, model-labelled; it may be absent
_MIN_HIDDEN = 400
_SHAPE = ALIGNED_SIZE[::-1]
MARKED_FACE = np.dtype(
    [
        ("image", np.uint8, (*_SHAPE, 3)),
        ("points", np.float32, (21, 2)),
        ("outside", bool, _SHAPE),
        ("hidden", np.uint8, _SHAPE),  # the chance, in 255ths
        ("unsure", bool, _SHAPE),
        ("index", np.int32),  # in the data set's training faces, or -1
    ]
)


def _rgba(path: Path) -> np.ndarray:
    with opened(path) as picture:
        return np.asarray(picture.convert("RGBA"))


def read_cut_outs(folder: Path) -> list[np.ndarray]:
    if not (paths := sorted(folder.glob("*.png"))):
        raise SplitFaceError(f"{folder}: no cut-outs here; docs/sensing.md says how to make them")
    return [_rgba(path) for path in paths]


class MarkedFaces:
    """Real faces, each with what is known to cover it. Those with under `min_hidden` pixels hidden are never drawn."""

    def __init__(self, path: Path, min_hidden: int = 0) -> None:
        self._path = path
        self._rows = [
            row for row, hidden in enumerate(self._records["hidden"]) if np.count_nonzero(hidden) >= min_hidden
        ]
        if not self._rows:
            raise SplitFaceError(f"{path}: holds no marked faces; prepare the folder again")
        self.indices = frozenset(self._records["index"].tolist())

    @functools.cached_property
    def _records(self) -> np.ndarray:
        try:
            records = np.load(self._path, mmap_mode="r")
        except (OSError, ValueError, EOFError) as error:
            raise SplitFaceError(f"{self._path}: missing or damaged; prepare the folder again") from error
        if records.dtype != MARKED_FACE:
            raise SplitFaceError(f"{self._path}: holds something other than marked faces")
        return records

    def __getstate__(self) -> dict[str, object]:
        """A loader's worker maps the file again, where it would otherwise be sent a copy."""
        return {name: value for name, value in vars(self).items() if name != "_records"}

    def draw(self, random: np.random.Generator) -> tuple[AlignedFace, np.ndarray, np.ndarray]:
        """Any one: the face, its hidden pixels in 255ths, and the pixels of which nothing is known."""
        record = self._records[self._rows[random.integers(len(self._rows))]]
        face = AlignedFace(record["image"], record["points"], record["outside"], np.eye(2, 3))
        return face, record["hidden"], record["unsure"]


class RealOccluders:
    def __init__(self, folder: Path) -> None:
        self.cut_outs = CutOuts({kind: read_cut_outs(folder / kind) for kind in CUT_OUT_KINDS})
        self.parsed = MarkedFaces(folder / PARSED_FILE)
        suspects = folder / SUSPECTS_FILE
        self.suspects = MarkedFaces(suspects, _MIN_HIDDEN) if suspects.exists() else None
