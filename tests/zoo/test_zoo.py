import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from splitface_gui import Analyzer, SplitFaceError
from splitface_gui.model.calibration import Calibration
from splitface_gui.places import PACKAGE_PARENT, SHIPPED_ZOO
from splitface_gui.zoo import landmark_files
from splitface_gui.zoo.models import FORMAT, model_names, name_of, open_model, user_zoo


@pytest.fixture
def copy():
    return shutil.copytree(SHIPPED_ZOO / "live", user_zoo() / "mine")


def test_a_users_model_is_listed_and_opens_by_name(splitface, copy):
    assert open_model("mine").path == copy.resolve() and name_of(copy) == "mine"
    assert splitface("models", "verify")[:2] == (0, "live: ok\nocclusion: ok\nordinary: ok\nmine: ok\n")


def test_damaged_weights_are_named(splitface, copy):
    with (copy / "weights.safetensors").open("r+b") as file:
        file.truncate(10_000)
    status, _, errors = splitface("models", "verify", "mine")
    assert status == 1 and "weights are damaged" in errors
    with pytest.raises(SplitFaceError, match="damaged"):
        Analyzer("mine")


def test_model_format_1_opens_whole():
    model = open_model(Path(__file__).parent.parent / "fixtures" / "model-1")
    calibration = Calibration.of(model)
    assert (model.architecture, model.attributes, model.training["dataset"]) == ("live", ("Hat",), "labels.csv")
    assert calibration.ranks[[3, 15], 0].tolist() == [0, 15] and calibration.thresholds[0, 0] == 0.4


def test_a_newer_format_is_refused(copy):
    (copy / "model.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(SplitFaceError, match="newer SplitFace"):
        open_model("mine")


def test_with_no_network_the_files_can_come_from_a_folder(splitface, monkeypatch, tmp_path, shared_cache):
    monkeypatch.setenv("SPLITFACE_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(
        subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 1, "", "ERROR: no route")
    )
    status, _, errors = splitface("models", "fetch")
    assert status == 1 and "no route" in errors and "--from FOLDER" in errors
    landmark_files.fetch(shared_cache / "landmarks")
    assert not landmark_files.missing()


def test_a_broken_download_never_stays(monkeypatch, tmp_path):
    monkeypatch.setenv("SPLITFACE_CACHE", str(tmp_path / "empty"))
    for name in landmark_files.SHA256:
        (tmp_path / name).write_bytes(b"half")
    with pytest.raises(SplitFaceError, match="wrong checksum"):
        landmark_files.fetch(tmp_path)
    assert not (tmp_path / "empty").exists()


def test_the_window_opens_without_the_slow_libraries():
    script = "import sys, splitface_gui.ui.application; sys.exit(bool({'av', 'onnxruntime', 'scipy'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", script], cwd=PACKAGE_PARENT, check=False).returncode == 0


def test_after_fetching_neither_model_of_the_first_window_needs_torch(splitface):
    assert splitface("models", "fetch")[0] == 0
    script = (
        "import sys; from splitface_gui import Analyzer; from splitface_gui.sources.samples import STILL_SAMPLE\n"
        "for name in ('live', 'ordinary'): Analyzer(name, device='cpu').read(STILL_SAMPLE).faces[0].heatmap('Bald')\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=PACKAGE_PARENT, check=False).returncode == 0


def test_a_sensor_is_told_from_a_model_however_its_json_is_spaced():
    records = {
        "compact-sensor": '{"architecture":"occlusion-fine"}',
        "trained-beside-one": '{"architecture": "slim", "training": {"architecture": "occlusion"}}',
        "damaged": "[",
    }
    for name, text in records.items():
        (user_zoo() / name).mkdir(parents=True)
        (user_zoo() / name / "model.json").write_text(text)
    assert model_names(sensors=True) == ["occlusion", "compact-sensor"]
    assert model_names() == ["live", "ordinary", "damaged", "trained-beside-one"]
