import multiprocessing
import os
import signal
import sys

import pytest
import torch

from splitface_gui.model.layers import Conv, normalised
from splitface_gui.training.loop import Loop, set_memory_format
from splitface_gui.training.processes import Processes
from splitface_gui.training.recipe import Recipe

STEPS = 40
BATCHES = {range(start, start + 2): (torch.ones(2, 1),) for start in range(0, 2 * STEPS + 8, 2)}


class Line(torch.nn.Linear):
    def forward(self, fraction, inputs):
        return super().forward(inputs).square().mean()


def loop_in(folder):
    return Loop(Line(1, 1), Recipe(batch=2, epochs=1), Processes(torch.device("cpu")), folder / "checkpoint", {})


@pytest.fixture
def spawned_worker(monkeypatch):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("spawn", force=True)
    monkeypatch.setattr(Processes, "loaders", 1)
    yield
    multiprocessing.set_start_method(before, force=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_ctrl_c_spares_a_spawned_worker_and_the_checkpoint_is_saved(spawned_worker, tmp_path):
    loop = loop_in(tmp_path)
    others = set(multiprocessing.active_children())
    steps = loop.steps(BATCHES, 2 * STEPS, 1, lambda: loop.position.examples == 60)
    next(steps)
    (worker,) = set(multiprocessing.active_children()) - others
    os.kill(worker.pid, signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        list(steps)
    assert loop_in(tmp_path).position.examples == 60


def test_a_loader_that_dies_with_the_request_to_stop_loses_no_step(tmp_path):
    class Dying(dict):
        dead = False

        def __missing__(self, numbers):
            self.dead = True
            raise RuntimeError("DataLoader worker exited unexpectedly")

    batches = Dying(list(BATCHES.items())[:3])
    with pytest.raises(RuntimeError, match="exited unexpectedly"):
        list(loop_in(tmp_path).steps(batches, 2 * STEPS, 1, lambda: False))
    batches.dead = False
    with pytest.raises(KeyboardInterrupt):
        list(loop_in(tmp_path).steps(batches, 2 * STEPS, 1, lambda: batches.dead))
    assert loop_in(tmp_path).position.examples == 6


@pytest.mark.parametrize(("device", "channels_last"), [("mps", False), ("cuda", True), ("cpu", True)])
def test_batch_norm_gets_no_channels_last_on_apples_gpu(device, channels_last):
    layer = Conv(3, 4)
    set_memory_format(layer, device)
    given = []
    layer.norm.register_forward_pre_hook(lambda _, inputs: given.extend(inputs))
    layer(normalised(torch.zeros(2, 8, 8, 3)))
    assert given[0].is_contiguous() != channels_last
