import dataclasses
import itertools
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from splitface_gui import Analyzer, SplitFaceError, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.model.calibration import Calibration
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.training import occlusion_stages, stages
from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress
from splitface_gui.training.recipe import load_recipe
from splitface_gui.training.train import train
from splitface_gui.zoo.models import open_model


def test_a_trained_model_predicts_and_evaluates_at_once(splitface, own_photos, tiny_preset, tmp_path, caplog):
    status, output, _ = splitface(
        "train", own_photos, "--preset", tiny_preset, "--start-from", "live", "--device", "cpu"
    )
    model = open_model(Path(output.strip()).name)
    assert status == 0 and "1 listed photos are missing" in caplog.text
    assert Calibration.of(model).kept.sum(axis=0).tolist() == [5, 5]
    assert {"stage 1", "stage 2", "done"} <= {line["phase"] for line in read_progress(model.path)}
    analyzer = Analyzer(model.name)
    smiles = [analyzer.read(read_photo(own_photos / f"{n}.jpg")).faces[0].attributes["Smiling"].score for n in (12, 13)]
    assert smiles[0] > smiles[1]

    assert splitface("evaluate", own_photos, "--model", model.name, "--output", tmp_path / "out")[0] == 0
    (result,) = json.loads((tmp_path / "out" / "evaluation.json").read_text())["results"]
    assert len(result["conditions"]) == 8 and result["conditions"]["U12"]["committees"]["guessing"]["accuracy"] == 50
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Cap" in report and "<b>" not in report and 'src="http' not in report


def test_a_stopped_run_resumes_to_the_same_weights(own_photos, tiny_preset, tmp_path):
    dataset, recipe, start = load_dataset(own_photos), load_recipe(str(tiny_preset)), open_model("live")
    train(dataset, recipe, tmp_path / "straight", start, "cpu")
    calls = itertools.count()
    with pytest.raises(KeyboardInterrupt):
        train(dataset, recipe, tmp_path / "stopped", start, "cpu", lambda: next(calls) == 1)
    assert (tmp_path / "stopped" / CHECKPOINT_FILE).exists()
    with pytest.raises(SplitFaceError, match="batch was 4"):
        train(dataset, dataclasses.replace(recipe, batch=8), tmp_path / "stopped", start, "cpu")
    train(dataset, recipe, tmp_path / "stopped", start, "cpu")
    assert open_model(tmp_path / "stopped").sha256 == open_model(tmp_path / "straight").sha256 != start.sha256
    with pytest.raises(SplitFaceError, match="already holds a model"):
        train(dataset, recipe, tmp_path / "stopped", start, "cpu")


def test_the_papers_recipe_trains_through_both_stages(own_photos, tmp_path, portrait):
    recipe = dataclasses.replace(load_recipe("paper"), epochs=1, batch=4)
    train(load_dataset(own_photos), recipe, tmp_path, device="cpu")
    answer = Analyzer(tmp_path).read(portrait).faces[0].attributes["Smiling"]
    assert len(answer.predictors) == 7 and np.isfinite(answer.score)


def test_the_occlusion_sensor_trains(own_photos, tmp_path, monkeypatch):
    monkeypatch.setattr(occlusion_stages, "_CHECKED", 16)
    recipe = dataclasses.replace(load_recipe("occlusion"), batch=4, learning_rate=1e-5)
    train(load_dataset(own_photos), recipe, tmp_path, open_model("occlusion"), "cpu")
    assert open_model(tmp_path).training["examples"] == 16 and read_progress(tmp_path)[-1]["accuracy"] > 0.85


def test_two_processes_share_the_work(own_photos, tiny_preset, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    meeting = f"--nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    launcher = f"-m torch.distributed.run {meeting} -m splitface_gui train".split()
    options = [
        own_photos,
        "--preset",
        tiny_preset,
        "--start-from",
        "live",
        "--epochs",
        "2.5",
        "--device",
        "cpu",
        "--output",
        tmp_path / "out",
    ]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    subprocess.run(
        [sys.executable, *launcher, *options], cwd=PACKAGE_PARENT, env=os.environ | loopback, check=True, timeout=600
    )
    assert (
        open_model(tmp_path / "out").training["examples"] == 24
    )  # three steps of two batches; one process stops at 20


def test_a_run_is_validated_at_the_size_that_it_trains_on(own_photos, tiny_preset, tmp_path, monkeypatch):
    sizes, runtime = [], stages.TorchRuntime
    monkeypatch.setattr(stages, "TorchRuntime", lambda *given: sizes.append(given[1]) or runtime(*given))
    train(load_dataset(own_photos), load_recipe(str(tiny_preset)), tmp_path / "run", open_model("live"), "cpu")
    assert sizes[0] == (96, 120) and sizes[-1] == (128, 160)
