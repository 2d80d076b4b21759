"""The child processes here start with the libraries' own defaults, so those that read a face get no network."""

import os
import shutil
import subprocess
import sys

import pytest

from splitface_gui.model.sessions import session
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import STILL_SAMPLE

NO_NETWORK = ["unshare", "--map-root-user", "--net"]
READ = f"import splitface_gui; assert splitface_gui.Analyzer(device='cpu').read({str(STILL_SAMPLE)!r}).faces"


def environment(**changes):
    """Only what Python needs, and so none of the opt-outs."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "SPLITFACE_CACHE") if name in os.environ}
    return kept | {"PYTHONPATH": str(PACKAGE_PARENT), "QT_QPA_PLATFORM": "offscreen"} | changes


@pytest.fixture
def files_left_by(tmp_path, analyzer):
    """Runs Python with empty home and temporary folders, and returns the files in them afterwards."""
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"], check=False).returncode:
        pytest.skip("needs a network namespace")

    def run(*words):
        variables = environment(HOME=str(tmp_path), TMPDIR=str(tmp_path))
        subprocess.run([*NO_NETWORK, sys.executable, *words], env=variables, cwd=tmp_path, check=True)
        return [path for path in tmp_path.rglob("*") if path.is_file()]

    return run


@pytest.mark.parametrize(
    "words", [("-c", READ), ("-m", "splitface_gui", "predict", STILL_SAMPLE)], ids=["API", "command"]
)
def test_reading_a_photo_leaves_no_device_id_and_no_events(files_left_by, words):
    assert files_left_by(*words) == []


def test_events_are_switched_off_before_a_session_in_case_a_program_loaded_onnxruntime_first(monkeypatch):
    calls = []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *_, **__: calls.append("session"))
    session(b"")
    assert calls == ["off", "session"]


@pytest.mark.parametrize("entry", ["main", "splitface_gui.ui.application", "scripts", "tests.conftest"])
def test_every_way_in_opts_out_before_a_library_loads(entry):
    script = f"""
import os, sys

def check(event, arguments):
    if event == "import" and arguments[0] in ("onnxruntime", "huggingface_hub"):
        assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"

sys.addaudithook(check)
import {entry}
check("import", ["onnxruntime"])
"""
    assert subprocess.run([sys.executable, "-c", script], env=environment(), check=False).returncode == 0
