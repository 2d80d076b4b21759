"""Choosing where the networks run."""

import logging
import platform
import shutil
import sys

import numpy as np

from splitface_gui.choices import DEVICES
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.runtime import CropCache, Prediction, Runtime
from splitface_gui.zoo.models import ModelFolder

log = logging.getLogger(__name__)


def _likely_gpu() -> str | None:
    """Judged without torch, which a machine with no GPU need not wait for."""
    if shutil.which("nvidia-smi"):
        return "cuda"
    return "mps" if (sys.platform, platform.machine()) == ("darwin", "arm64") else None


def _why_unusable(gpu: str) -> str | None:
    import torch

    if gpu == "mps":
        return None if torch.backends.mps.is_available() else "torch finds no Apple GPU"
    if torch.version.cuda is None:
        return "this build of torch has no CUDA"
    return None if torch.cuda.is_available() else "torch finds no CUDA device, or its driver is too old"


def choose_device(device: str) -> str:
    """`auto` takes CUDA, then Apple's GPU, then the CPU."""
    if device not in DEVICES:
        raise SplitFaceError(f"no device named {device!r}; choose from {', '.join(DEVICES)}")
    gpu = _likely_gpu() if device == "auto" else device
    if gpu is None or gpu == "cpu":
        return "cpu"
    if (reason := _why_unusable(gpu)) is None:
        return gpu
    if device != "auto":
        raise SplitFaceError(f"cannot use {gpu}: {reason}")
    log.warning("The GPU goes unused: %s.", reason)
    return "cpu"


class GpuOrCpu:
    """A GPU's runtime, which hands over to the CPU's for good once it fails, as when memory runs out."""

    def __init__(self, folder: ModelFolder, gpu: str) -> None:
        from splitface_gui.model.torch_runtime import TorchRuntime
        from splitface_gui.model.weights import load_network

        self._folder = folder
        try:
            self._runtime: Runtime = TorchRuntime(load_network(folder), architecture_of(folder), gpu)
            self.label = self._runtime.label
        except RuntimeError as error:
            self._hand_over(error)

    def _hand_over(self, error: RuntimeError) -> None:
        log.warning("The GPU failed, so the CPU goes on (%s).", describe(error))
        self._runtime = CpuRuntime.of(self._folder)
        self.label = self._runtime.label

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        try:
            return self._runtime.predict(faces, boxes, visible, crops)
        except RuntimeError as error:
            self._hand_over(error)
            return self._runtime.predict(faces, boxes, visible, crops)


def open_runtime(folder: ModelFolder, device: str) -> Runtime:
    architecture_of(folder)
    folder.check()  # damaged weights are reported even when their graphs are still loaded
    chosen = choose_device(device)
    return CpuRuntime.of(folder) if chosen == "cpu" else GpuOrCpu(folder, chosen)
