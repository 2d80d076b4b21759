import dataclasses
from pathlib import Path

import psutil
import pytest
import torch

from splitface_gui import SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.training import checkpoint
from splitface_gui.training.checkpoint import Position, load_checkpoint
from splitface_gui.training.muon import Muon
from splitface_gui.training.recipe import load_recipe
from splitface_gui.training.train import train
from splitface_gui.zoo.models import open_model

FIXTURES = Path(__file__).parent.parent / "fixtures"


def test_checkpoint_format_1_opens_whole():
    network = torch.nn.Linear(2, 1)
    optimiser = torch.optim.AdamW(network.parameters())
    position = load_checkpoint(FIXTURES / "checkpoint-1.safetensors", network, {"optimiser": optimiser}, {"batch": 4})
    assert position == Position(8, 1.5, 0.25)
    assert network.weight.tolist() == [[1, 2]] and optimiser.state[network.weight]["step"] == 1


def test_checkpoint_format_2_opens_whole():
    network = torch.nn.Conv2d(2, 1, 1)
    adam, muon = torch.optim.AdamW([network.bias]), Muon([network.weight], 0.01)
    optimisers = {"optimiser": adam, "muon": muon}
    position = load_checkpoint(FIXTURES / "checkpoint-2.safetensors", network, optimisers, {"batch": 4})
    assert position == Position(8, 1.5, 0.25)
    assert network.weight.flatten().tolist() == [1, 2] and adam.state[network.bias]["step"] == 1
    assert muon.state[network.weight]["momentum"].flatten().tolist() == pytest.approx([0.3, 0.4])


def test_a_format_1_run_of_best_resumes_with_the_settings_that_it_began_with(own_photos, small, tmp_path, monkeypatch):
    dataset = load_dataset(own_photos)
    shares = {"small_until": 0.55, "partial_faces": 0.27, "painted_faces": 0.18, "webcam_faces": 0.2}
    former = dataclasses.replace(small, muon=False, **shares)
    for split in dataset.splits.values():  # so that the stop comes after a step, not while faces are found
        cached_faces(split, dataset.centred)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "FORMAT", 1)
        train(dataset, former, tmp_path / "run", None, "cpu", lambda: True)
    with pytest.raises(SplitFaceError, match=r"\(batch was 4\)"):
        train(dataset, dataclasses.replace(small, batch=8), tmp_path / "run", None, "cpu")
    with pytest.raises(KeyboardInterrupt):  # and a second time, from the checkpoint that this release writes
        train(dataset, small, tmp_path / "run", None, "cpu", lambda: True)
    train(dataset, small, tmp_path / "run", None, "cpu")
    assert small.muon and open_model(tmp_path / "run").training["recipe"] == dataclasses.asdict(former)


@pytest.mark.parametrize("kept", [0, 20, -1])
def test_a_cut_checkpoint_is_named_as_damaged_and_left_alone(tmp_path, kept):
    path, cut = tmp_path / "checkpoint.safetensors", (FIXTURES / "checkpoint-2.safetensors").read_bytes()[:kept]
    path.write_bytes(cut)
    with pytest.raises(SplitFaceError, match="the checkpoint is damaged"):
        checkpoint.resumed_recipe(load_recipe("best"), path)
    with pytest.raises(SplitFaceError, match="the checkpoint is damaged"):
        load_checkpoint(path, torch.nn.Conv2d(2, 1, 1), {}, {"batch": 4})
    assert path.read_bytes() == cut


@pytest.mark.skipif(not hasattr(psutil.Process, "memory_maps"), reason="the system does not list mapped files")
def test_a_loaded_checkpoint_is_not_left_mapped_for_windows_to_hold_on_to():
    network = torch.nn.Linear(2, 1)
    optimiser = torch.optim.AdamW(network.parameters())
    load_checkpoint(FIXTURES / "checkpoint-1.safetensors", network, {"optimiser": optimiser}, {"batch": 4})
    assert optimiser.state and not [area for area in psutil.Process().memory_maps() if "checkpoint-1" in area.path]
