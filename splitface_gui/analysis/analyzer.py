"""Both halves of analysis behind one call."""

import math
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageOps

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.masks import PictureMask
from splitface_gui.analysis.reading import FaceReading, Reading, check_frame
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.sweep import FRACTIONS, sweep
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.face.affine import size_of
from splitface_gui.model.committees import check_committee
from splitface_gui.model.imported import CallableModel
from splitface_gui.sources.photo import read_photo, upright_rgb
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION, ModelFolder, open_model

if TYPE_CHECKING:
    import torch


def _check_named(argument: str, value: object) -> None:
    if not isinstance(value, str | os.PathLike):
        raise SplitFaceError(f"{argument} must be a name or a path, not {value!r}")


def _model_of(model: str | os.PathLike[str] | Callable[..., Any], attributes: Sequence[str] | None) -> ModelFolder:
    if callable(model):
        if not isinstance(attributes, Iterable):
            raise SplitFaceError("a callable or a torch module needs attributes=[...], the names of its outputs")
        return CallableModel.of(model, attributes)
    _check_named("model", model)
    if attributes is not None:
        raise SplitFaceError(f"attributes names a callable's outputs, and the model {model} has its own")
    return open_model(model)


class Analyzer:
    """Reads the attributes of every face in a frame. Use one for each thread and each video."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Callable[..., Any] = DEFAULT_MODEL,
        *,
        attributes: Sequence[str] | None = None,
        committee: str = DEFAULT_COMMITTEE,
        device: str = "auto",
        landmarks: str = "mesh",
        sense_occlusion: bool = True,
        sensor: str | os.PathLike[str] = OCCLUSION,
        taught: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        heads: Sequence[Any] = (
            list(taught) if isinstance(taught, Iterable) and not isinstance(taught, str) else [taught]
        )
        for argument, value in ("sensor", sensor), *(("each of taught", each) for each in heads):
            _check_named(argument, value)
        check_committee(str(committee))
        self._committee = committee
        self._classifier = AttributeClassifier(_model_of(model, attributes), device, heads)
        self._sequence = FrameSequence(FacePipeline(landmarks, sensor), sense_occlusion)

    def read(
        self,
        frame: np.ndarray | Image.Image | str | os.PathLike[str],
        mask: np.ndarray | None = None,
        *,
        drop: str | Collection[str] = (),
        time: float | None = None,
    ) -> Reading:
        """Read a (height, width, 3) array of 8-bit RGB, a PIL image or a photo's path.

        `mask` is a 2D array of any size, stretched over the frame, and hides where it is not zero.
        `drop` names segments that must not vote, as a list or as "EP,NS". For video, give each frame's `time` in
        seconds, and faces are tracked from one call to the next.
        """
        if isinstance(frame, str | os.PathLike):
            frame = read_photo(frame)
        elif isinstance(frame, Image.Image):
            frame = upright_rgb(ImageOps.exif_transpose(frame))  # a copy, so that the caller's stays as it is
        check_frame(frame)
        if isinstance(drop, str):
            drop = drop.replace(",", " ").split()
        if not isinstance(drop, Collection):
            raise SplitFaceError(f"drop must be a list of segments' names, not {drop!r}")
        if time is not None and not (isinstance(time, Real) and math.isfinite(time)):
            raise SplitFaceError(f"time must be a number of seconds, not {time!r}")
        if mask is not None and (np.ndim(mask) != 2 or not np.size(mask)):
            raise SplitFaceError("a mask must be a (height, width) array, as read_mask returns")
        stretched = None if mask is None else PictureMask(np.ascontiguousarray(mask, bool), size_of(frame))
        self._sequence.detect(np.ascontiguousarray(frame), time)
        return self._sequence.steady(self._classifier, self._sequence.masked(stretched, drop), self._committee)

    def sweep(self, face: FaceReading, side: str = "bottom") -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Slide a cover over a face from the bottom, top, left or right, and read it at each step.

        It returns the share of the head hidden at each step, and each attribute's scores.
        """
        if not isinstance(face, FaceReading):
            raise SplitFaceError(f"sweep takes one of a reading's faces, not a {type(face).__name__}")
        swept = sweep(self._classifier, face.evidence.detected, self._committee, side)
        return FRACTIONS.copy(), dict(zip(self._classifier.attributes, swept.scores.T, strict=True))

    def module(self) -> "torch.nn.Module":
        """A new copy of the model, with its preprocessing and the `weighted` committee. See `FaceReading.inputs`."""
        from splitface_gui.model.whole import WholeModel

        return WholeModel(self._classifier.model)
