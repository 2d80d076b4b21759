from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from splitface_gui.batch import Batch
from splitface_gui.cli import main
from splitface_gui.errors import describe
from splitface_gui.sources.samples import STILL_SAMPLE

TOO_MUCH = 2**58


def in_torch():
    import torch

    torch.empty(TOO_MUCH)


@pytest.mark.parametrize(
    "allocate",
    [
        lambda: bytearray(TOO_MUCH),
        lambda: np.empty(TOO_MUCH),
        lambda: cv2.resize(np.zeros((2, 2)), (2**29, 2**29)),
        in_torch,
    ],
)
def test_running_out_of_memory_names_the_cause_in_any_library(allocate):
    with pytest.raises((MemoryError, RuntimeError, cv2.error)) as failure:
        allocate()
    assert describe(failure.value).startswith("there is not enough memory;")


def test_a_full_gpu_is_told_from_full_memory():
    assert "--device cpu" in describe(RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB"))


@pytest.mark.parametrize(
    "error",
    [
        ImportError("DLL load failed while importing QtCore: The specified module could not be found."),
        OSError(22, 'The specified module could not be found. Error loading "c10.dll" or one of its dependencies.'),
    ],
)
def test_a_missing_dll_names_the_remedy(splitface, monkeypatch, error):
    def fail(_name):
        raise error

    monkeypatch.setattr(main, "importlib", SimpleNamespace(import_module=fail))
    status, _, message = splitface("predict", STILL_SAMPLE)
    assert status == 1 and "Visual C++ Redistributable" in message and len(message.splitlines()) == 1


def test_a_batch_says_which_file_ran_out_of_memory():
    class Greedy:
        def masked(self, *_):
            pass

        def detect(self, *_):
            raise MemoryError

    (result,) = Batch(Greedy, None, "weighted").results([str(STILL_SAMPLE)])
    assert result.error.startswith(f"{STILL_SAMPLE}: there is not enough memory")
