"""Choosing where the networks run."""

import logging
import platform
import re
import shutil
import sys

import numpy as np

from splitface_gui.choices import DEVICES
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.imported import ImportedRuntime
from splitface_gui.model.runtime import CropCache, Prediction, Runtime
from splitface_gui.zoo.models import ModelFolder

log = logging.getLogger(__name__)


def _likely_gpu() -> str | None:
    """A guess that needs no torch, so that a machine with no GPU does not wait for the import."""
    if shutil.which("nvidia-smi"):
        return "cuda"
    return "mps" if (sys.platform, platform.machine()) == ("darwin", "arm64") else None


def _why_unusable(gpu: str) -> str | None:
    import torch

    if gpu == "mps":
        return None if torch.backends.mps.is_available() else "torch finds no Apple GPU"
    if torch.version.cuda is None:
        return "this build of torch has no CUDA"
    if not torch.cuda.is_available():
        needed = "580 or later" if torch.version.cuda.startswith("13.") else f"new enough for CUDA {torch.version.cuda}"
        return f"torch finds no NVIDIA card with a driver that is {needed}"
    # torch calls an old card available, and fails only at the first kernel. It lists its targets as "sm_75" and so on.
    major, minor = torch.cuda.get_device_capability()
    oldest = min((int(re.sub(r"\D", "", target)) for target in torch.cuda.get_arch_list()), default=0)
    if 10 * major + minor < oldest:
        return (
            f"the {torch.cuda.get_device_name()} has compute capability {major}.{minor}, "
            f"and this build of torch needs {oldest / 10} or more"
        )
    return None


def _check_device(device: str) -> None:
    if device not in DEVICES:
        raise SplitFaceError(f"no device named {device!r}; choose from {', '.join(DEVICES)}")


def choose_device(device: str) -> str:
    """The torch device to use. `auto` takes a GPU that torch can run on, or else the CPU."""
    _check_device(device)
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
    """A GPU's runtime, which falls back to the CPU's for good after any failure, such as running out of memory."""

    def __init__(self, folder: ModelFolder, gpu: str) -> None:
        from splitface_gui.model.torch_runtime import TorchRuntime
        from splitface_gui.model.weights import load_network

        self._folder = folder
        try:
            network, architecture = load_network(folder), architecture_of(folder)
            self._runtime: Runtime = TorchRuntime(network, architecture, gpu, folder.activation_ranges)
            self.label = self._runtime.label
        except RuntimeError as error:
            self._fall_back(error)

    def _fall_back(self, error: RuntimeError) -> None:
        log.warning("The GPU failed, so the CPU goes on (%s).", describe(error))
        self._runtime = CpuRuntime.of(self._folder)
        self.label = self._runtime.label

    def predict(
        self, faces: np.ndarray, boxes: np.ndarray, visible: np.ndarray, crops: CropCache | None = None
    ) -> list[Prediction]:
        try:
            return self._runtime.predict(faces, boxes, visible, crops)
        except RuntimeError as error:
            self._fall_back(error)
            return self._runtime.predict(faces, boxes, visible, crops)


def open_runtime(folder: ModelFolder, device: str) -> Runtime:
    if folder.imported:  # an ONNX file runs on the CPU, and a torch module where its owner put it
        _check_device(device)
        return ImportedRuntime.of(folder)
    architecture_of(folder)
    folder.check()  # damaged weights are reported even when their graphs are still loaded
    chosen = choose_device(device)
    return CpuRuntime.of(folder) if chosen == "cpu" else GpuOrCpu(folder, chosen)
