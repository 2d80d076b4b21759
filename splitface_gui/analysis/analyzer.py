"""Both halves of analysis behind one call."""

import os
from collections.abc import Collection

import numpy as np

from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.observer import Observer
from splitface_gui.analysis.reader import Reader
from splitface_gui.analysis.reading import Reading
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.model.committees import check_committee
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION


class Analyzer:
    """Reads the attributes of every face in a frame. Use one for each thread and each video."""

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        committee: str = DEFAULT_COMMITTEE,
        device: str = "auto",
        landmarks: str = "mesh",
        sense_occlusion: bool = True,
        sensor: str | os.PathLike[str] = OCCLUSION,
    ) -> None:
        check_committee(committee)
        self._committee = committee
        self._reader = Reader(model, device)
        self._sequence = FrameSequence(Observer(landmarks, sensor), sense_occlusion)

    def read(
        self,
        frame: np.ndarray,
        mask: np.ndarray | None = None,
        *,
        drop: Collection[str] = (),
        time: float | None = None,
    ) -> Reading:
        """Read a (height, width, 3) array of 8-bit RGB.

        `mask` is a 2D array of any size, stretched over the frame, and hides where it is not zero.
        `drop` names segments that must not vote. For video, give each frame's `time` in seconds,
        and faces are tracked from one call to the next.
        """
        if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8 or frame.shape[2:] != (3,) or not frame.size:
            raise SplitFaceError("a frame must be a (height, width, 3) array of uint8 RGB, as read_photo returns")
        if mask is not None and (np.ndim(mask) != 2 or not np.size(mask)):
            raise SplitFaceError("a mask must be a (height, width) array, as read_mask returns")
        stretched = None if mask is None else PictureMask(np.ascontiguousarray(mask, bool), size_of(frame))
        self._sequence.observe(np.ascontiguousarray(frame), time)
        return self._sequence.answer(self._reader, self._sequence.masked(stretched, drop), self._committee)
