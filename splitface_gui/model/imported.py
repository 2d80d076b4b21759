"""A user's own classifier as a runtime. It may be an ONNX file, a callable or a torch module."""

import functools
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.model.calibration import logit
from splitface_gui.model.runtime import CropCache, Prediction
from splitface_gui.model.sessions import session
from splitface_gui.zoo.models import IMPORTED, Conventions, ModelFolder

# From float32 (N, 3, height, width) pixels to (N, attributes) outputs.
Function = Callable[[np.ndarray], Any]
_INPUT_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(double)": np.float64}
_MAX_LOGIT = 30  # a score is 0 or 1 long before this, and an infinite logit would spoil the vote's sums


def checked_names(attributes: Sequence[str]) -> tuple[str, ...]:
    """The names of a model's outputs, given as a list or as "A,B"."""
    listed = attributes.split(",") if isinstance(attributes, str) else attributes
    names = tuple(str(name).strip() for name in listed)
    if not names or not all(name and name.isprintable() for name in names):
        raise SplitFaceError(f"each of the model's outputs needs a name on one line, but the attributes are {names}")
    if repeated := [name for name, count in Counter(map(str.casefold, names)).items() if count > 1]:
        raise SplitFaceError(f"the attribute {repeated[0]!r} is named twice")
    return names


def _cause(error: Exception) -> str:
    """ONNX Runtime's message on one line, without its error codes."""
    return re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ : ", "", " ".join(str(error).split()))


class OnnxFunction:
    """An ONNX graph that takes pictures in NCHW and has one output."""

    def __init__(self, graph: bytes) -> None:
        try:
            self._session = session(graph)
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise SplitFaceError(f"ONNX Runtime cannot load the model ({_cause(error)})") from error
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        for kind, ports in (("input", inputs), ("output", outputs)):
            if len(ports) != 1:
                names = ", ".join(port.name for port in ports)
                raise SplitFaceError(f"the model must have one {kind}, but it has {len(ports)} ({names})")
        (self._input,) = inputs
        shape = [side if isinstance(side, int) and side > 0 else None for side in self._input.shape]
        if len(shape) != 4 or shape[1] not in (3, None):
            hint = ", which looks like NHWC" if len(shape) == 4 and shape[3] == 3 else ""
            raise SplitFaceError(f"the model's input must be RGB in NCHW, but its shape is {self._input.shape}{hint}")
        if self._input.type not in _INPUT_TYPES:
            raise SplitFaceError(f"the model's input must be floats, but it is a {self._input.type}")
        self._batch = shape[0] or 1
        self.size = shape[3] or ALIGNED_SIZE[0], shape[2] or ALIGNED_SIZE[1]

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """Faces go in one at a time, and are repeated to fill a batch whose size the exporter fixed."""
        rows = []
        for face in pixels.astype(_INPUT_TYPES[self._input.type]):
            (outputs,) = self._session.run(None, {self._input.name: face[None].repeat(self._batch, axis=0)})
            rows.append(outputs[0] if self._batch > 1 else outputs)
        return np.array(rows)


def _run_torch(module: Any, pixels: np.ndarray) -> Any:
    """Run a module in eval mode on its own device, and leave it in the mode that it was in."""
    import torch

    like = next((each for each in module.parameters() if each.is_floating_point()), torch.empty(0))
    training = [layer for layer in module.modules() if getattr(layer, "training", False)]
    try:
        for layer in training:
            layer.training = False
        with torch.no_grad():
            return module(torch.from_numpy(pixels).to(like))
    finally:
        for layer in training:
            layer.training = True


@dataclass(frozen=True, eq=False)
class CallableModel(ModelFolder):
    """A model that is a Python object, and has no folder."""

    function: Function = field(kw_only=True)

    @classmethod
    def of(cls, function: Function, attributes: Sequence[str]) -> "CallableModel":
        name, names = getattr(function, "__name__", type(function).__name__), checked_names(attributes)
        torch = sys.modules.get("torch")  # whoever has a module has imported torch, and nobody else should wait for it
        if torch and isinstance(function, torch.nn.Module):
            function = functools.partial(_run_torch, function)
        model = cls(Path(name), IMPORTED, names, "", {}, {}, {}, Conventions(ALIGNED_SIZE), function=function)
        ImportedRuntime.of(model).check(np.full((2, *ALIGNED_SIZE[::-1], 3), 128, np.uint8))
        return model


class ImportedRuntime:
    """The model sees the whole aligned face, and stands in FULL's place as the only voter."""

    label = "the user's own model"

    def __init__(self, function: Function, attributes: Sequence[str], conventions: Conventions) -> None:
        self._function = function
        self._count = len(attributes)
        self._conventions = conventions

    @classmethod
    def of(cls, model: ModelFolder) -> "ImportedRuntime":
        assert model.conventions
        function = model.function if isinstance(model, CallableModel) else _loaded(model)
        return cls(function, model.attributes, model.conventions)

    def outputs(self, faces: np.ndarray) -> np.ndarray:
        """What the model gives for (N, 218, 178, 3) aligned faces, checked to be (N, attributes) numbers."""
        size, mean, std, _ = self._conventions
        # Pillow's bilinear filter is antialiased, and is what torchvision resizes with.
        resized = np.array([Image.fromarray(face).resize(size, Image.Resampling.BILINEAR) for face in faces])
        pixels = np.ascontiguousarray(((resized / 255 - mean) / std).transpose(0, 3, 1, 2), np.float32)
        given = self._function(pixels)
        try:
            outputs = np.asarray(given.detach().cpu().float() if hasattr(given, "detach") else given, float)
        except (TypeError, ValueError, RuntimeError):
            raise SplitFaceError(f"the model must give one array of numbers, not a {type(given).__name__}") from None
        wanted = len(faces), self._count
        if [side for side in outputs.shape if side != 1] != [side for side in wanted if side != 1]:
            per_face = outputs.ndim > 1 and len(outputs) == len(faces) and outputs[0].squeeze().ndim < 2
            found = (
                f"{outputs[0].size} for each face" if per_face else f"the shape {outputs.shape} for {wanted[0]} faces"
            )
            raise SplitFaceError(
                f"the model must give one number for each attribute named, which is {self._count}, but it gives {found}"
            )
        if np.isnan(outputs).any():
            raise SplitFaceError("the model gives NaN, which is not a number")
        if self._conventions.output_kind == "probabilities" and np.abs(outputs - 0.5).max() > 0.501:
            furthest = outputs.flat[np.abs(outputs - 0.5).argmax()]
            raise SplitFaceError(f"the model gives {furthest:.3g}, so its outputs are not probabilities but logits")
        return outputs.reshape(wanted)

    def check(self, faces: np.ndarray) -> np.ndarray:
        """The `outputs` of a trial run, in which any failure of the model is reported as a mismatch."""
        try:
            return self.outputs(faces)
        except SplitFaceError:
            raise
        except Exception as error:  # it is the user's code
            shape = (len(faces), 3, *self._conventions.size[::-1])
            raise SplitFaceError(f"the model fails on a sample of the shape {shape} ({describe(error)})") from error

    def logits(self, faces: np.ndarray) -> np.ndarray:
        outputs = self.outputs(faces)
        logits = logit(outputs) if self._conventions.output_kind == "probabilities" else outputs
        return logits.clip(-_MAX_LOGIT, _MAX_LOGIT).astype(np.float32)

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        no_cam = np.zeros((self._count, 1, 1), np.float32)  # there are no layers to look into
        return [Prediction.of_full(logits, no_cam) for logits in self.logits(faces)]


@functools.lru_cache(maxsize=2)  # a model and its rival
def _loaded(model: ModelFolder) -> OnnxFunction:
    return OnnxFunction(model.weights())
