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
from PIL import Image, ImageDraw, ImageEnhance
from safetensors.numpy import load

from splitface_gui import Analyzer, SplitFaceError, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.sensor import OcclusionSegmenter
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.training import loop, sensor_stages, stages
from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress
from splitface_gui.training.recipe import load_recipe
from splitface_gui.training.train import train
from splitface_gui.zoo.models import is_model, open_model


@pytest.mark.shipped_weights
def test_a_trained_model_predicts_and_evaluates_at_once(splitface, own_photos, tiny_preset, tmp_path, caplog):
    status, output, _ = splitface(
        "train", own_photos, "--preset", tiny_preset, "--start-from", "live", "--device", "cpu"
    )
    model = open_model(Path(output.strip()).name)
    assert status == 0 and "1 listed photos are missing" in caplog.text
    for warning in ("lose 45 of live's 46", "--keep-attributes", "to calibrate", "splitface teach", "only 4 steps"):
        assert warning in caplog.text
    assert Calibration.of(model).kept.sum(axis=0).tolist() == [5, 5]
    assert [len(scales) for scales in Calibration.of(model).map_scales.values()] == [2, 2]
    assert {"stage 1", "stage 2", "done"} <= {line["phase"] for line in read_progress(model.path)}
    analyzer = Analyzer(model.name)
    smiles = [analyzer.read(read_photo(own_photos / f"{n}.jpg")).faces[0].attributes["Smiling"].score for n in (12, 13)]
    assert smiles[0] > smiles[1]

    assert splitface("evaluate", own_photos, "--model", model.name, "--output", tmp_path / "out")[0] == 0
    (result,) = json.loads((tmp_path / "out" / "evaluation.json").read_text())["results"]
    assert len(result["conditions"]) == 8 and result["conditions"]["U12"]["committees"]["guessing"]["accuracy"] == 50
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Cap" in report and "<b>" not in report and 'src="http' not in report


def test_training_learns_a_planted_attribute(small, portrait, tmp_path):
    random = np.random.default_rng(0)
    face = Image.fromarray(portrait).reduce(2)
    cheek = Analyzer().read(np.array(face)).faces[0].points[[7, 17]].mean(axis=0)

    def picture(marked):
        made = ImageEnhance.Brightness(face).enhance(random.uniform(0.7, 1.2))
        if marked:
            ImageDraw.Draw(made).circle(tuple(cheek + random.normal(0, 1.5, 2)), 7, "green")
        return made.rotate(random.uniform(-8, 8))

    for number in range(24):
        folder = tmp_path / "photos" / ("no_mark", "mark")[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        picture(number % 2).save(folder / f"{number}.jpg")
    recipe = dataclasses.replace(small, epochs=20, batch=8, learning_rate=0.01)
    train(load_dataset(tmp_path / "photos"), recipe, tmp_path / "model", device="cpu")
    analyzer = Analyzer(tmp_path / "model", sense_occlusion=False)
    scores = [analyzer.read(np.array(picture(n % 2))).faces[0].attributes["mark"].score for n in range(10)]
    # Three validation faces place the middle only roughly, so the gap is what shows the learning.
    assert min(scores[1::2]) > max(0.5, max(scores[::2]) + 0.1)


def test_a_stopped_run_resumes_to_the_same_weights(own_photos, small, tmp_path):
    dataset = load_dataset(own_photos)
    train(dataset, small, tmp_path / "straight", None, "cpu")
    calls = itertools.count()
    with pytest.raises(KeyboardInterrupt):
        train(dataset, small, tmp_path / "stopped", None, "cpu", lambda: next(calls) == 1)
    assert (tmp_path / "stopped" / CHECKPOINT_FILE).exists()
    with pytest.raises(SplitFaceError, match="batch was 4"):
        train(dataset, dataclasses.replace(small, batch=8), tmp_path / "stopped", None, "cpu")
    train(dataset, small, tmp_path / "stopped", None, "cpu")
    assert open_model(tmp_path / "stopped").sha256 == open_model(tmp_path / "straight").sha256
    with pytest.raises(SplitFaceError, match="already holds a model"):
        train(dataset, small, tmp_path / "stopped", None, "cpu")


@pytest.mark.parametrize("last_step", ["measure_map_scales", "write_model"])
def test_the_checkpoint_stays_until_the_model_is_complete(own_photos, small, tmp_path, monkeypatch, last_step):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    dataset = load_dataset(own_photos)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"splitface_gui.training.train.{last_step}", interrupt)
        train(dataset, small, tmp_path, None, "cpu")
    assert (tmp_path / CHECKPOINT_FILE).exists() and not is_model(tmp_path)
    train(dataset, small, tmp_path, None, "cpu")
    assert Calibration.of(open_model(tmp_path)).map_scales and not (tmp_path / CHECKPOINT_FILE).exists()


def test_training_photos_stand_in_for_validation_but_not_the_reverse(own_photos, small, tmp_path):
    def without(name):
        dataset = load_dataset(own_photos)
        return dataclasses.replace(dataset, splits=dataset.splits | {name: dataset.splits[name].sample(0)})

    train(without("validation"), small, tmp_path / "run", None, "cpu")
    record = open_model(tmp_path / "run").training
    assert (record["training_faces"], record["validation_faces"]) == (6, 2)
    with pytest.raises(SplitFaceError, match="has no train faces: 0 train photos are on disk"):
        train(without("train"), small, tmp_path / "other", None, "cpu")


def test_the_papers_recipe_trains_through_both_stages(own_photos, tmp_path, portrait, monkeypatch):
    monkeypatch.setattr(loop, "save_checkpoint", lambda path, *_: path.touch())  # hundreds of megabytes each
    recipe = dataclasses.replace(load_recipe("paper"), epochs=1, batch=2, max_photos=4)
    train(load_dataset(own_photos), recipe, tmp_path, device="cpu")
    answer = Analyzer(tmp_path).read(portrait).faces[0].attributes["Smiling"]
    assert len(answer.predictors) == 7 and np.isfinite(answer.score)


@pytest.mark.shipped_weights
def test_the_occlusion_sensor_trains(own_photos, tmp_path, monkeypatch):
    monkeypatch.setattr(sensor_stages, "_CHECKED", 16)
    recipe = dataclasses.replace(load_recipe("occlusion"), batch=4, learning_rate=1e-5)
    train(load_dataset(own_photos), recipe, tmp_path, open_model("occlusion"), "cpu")
    assert open_model(tmp_path).training["examples"] == 16 and read_progress(tmp_path)[-1]["accuracy"] > 0.85


def test_a_fine_sensor_grows_from_a_coarse_one(own_photos, tmp_path, monkeypatch, portrait):
    monkeypatch.setattr(sensor_stages, "_CHECKED", 16)
    monkeypatch.setattr(sensor_stages, "load_imagenet", lambda _: None)
    dataset = load_dataset(own_photos)
    recipe = dataclasses.replace(load_recipe("occlusion"), batch=4, epochs=0.5)
    train(dataset, recipe, tmp_path / "coarse", None, "cpu")
    recipe = dataclasses.replace(recipe, architecture="occlusion-fine", freeze_early_layers=True)
    train(dataset, recipe, tmp_path / "fine", open_model(tmp_path / "coarse"), "cpu")
    face = Analyzer().read(portrait).faces[0].evidence.detected.aligned
    assert [OcclusionSegmenter(tmp_path / name).probs(face).shape for name in ("coarse", "fine")] == [
        (28, 24),
        (56, 48),
    ]
    coarse, fine = (load(open_model(tmp_path / name).weights()) for name in ("coarse", "fine"))
    assert np.array_equal(coarse["trunk.0.0.conv.weight"], fine["trunk.0.conv.weight"])


def test_two_processes_share_the_work(own_photos, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    meeting = f"--nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    launcher = f"-m torch.distributed.run {meeting} -m tests.training.small_network train".split()
    preset = tmp_path / "small.toml"
    preset.write_text('extends = "best"\narchitecture = "small"\nepochs = 2.5\nbatch = 4\nkept_predictors = 5')
    options = [own_photos, "--preset", preset, "--device", "cpu", "--output", tmp_path / "out"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    subprocess.run(
        [sys.executable, *launcher, *options], cwd=PACKAGE_PARENT, env=os.environ | loopback, check=True, timeout=600
    )
    # Three steps of two batches. One process would stop at 20.
    assert open_model(tmp_path / "out").training["examples"] == 24


def test_a_run_is_validated_at_the_size_that_it_trains_on(own_photos, small, tmp_path, monkeypatch):
    sizes = []
    runtime = stages.TorchRuntime
    monkeypatch.setattr(stages, "TorchRuntime", lambda *given: sizes.append(given[1].full_size) or runtime(*given))
    train(load_dataset(own_photos), small, tmp_path / "run", None, "cpu")
    assert sizes[0] == (24, 30) and sizes[-1] == (32, 40)
