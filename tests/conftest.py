import os
import shutil
import threading
import time

import pytest
from hypothesis import settings

import splitface_gui  # noqa: F401  # this switches telemetry off before a test imports any library

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """One cache for the run, which starts with the landmark files from the user's own."""
    from splitface_gui.places import cache_folder
    from splitface_gui.zoo import landmark_files

    landmark_files.fetch()
    cache = tmp_path_factory.mktemp("cache")
    shutil.copytree(cache_folder() / "landmarks", cache / "landmarks")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPLITFACE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("SPLITFACE_CACHE", str(cache))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield cache


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has settings and a zoo of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SPLITFACE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads():
    def ours():
        return {
            thread
            for thread in threading.enumerate()
            if not thread.name.startswith(("Dummy", "tqdm")) and type(thread).__name__ != "TMonitor"
        }

    before = ours()
    yield
    deadline = time.monotonic() + 15
    for thread in ours() - before:
        thread.join(max(0, deadline - time.monotonic()))
    assert not ours() - before


@pytest.fixture(scope="session")
def portrait():
    from splitface_gui import read_photo
    from splitface_gui.sources.samples import SMILING_SAMPLE

    return read_photo(SMILING_SAMPLE)


@pytest.fixture(scope="session")
def analyzer(shared_cache):
    from splitface_gui import Analyzer

    return Analyzer(device="cpu")


@pytest.fixture
def splitface(capsys):
    """Runs the command line, and returns its exit status, standard output and standard error."""
    from splitface_gui.cli.main import main

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def own_photos(tmp_path_factory):
    """A user's data set: the two sample portraits at several exposures, and one photo that is listed but missing."""
    from PIL import Image, ImageEnhance

    from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

    folder, rows = tmp_path_factory.mktemp("photos"), ["photo,Smiling,<b>Cap</b>,split", "gone.jpg,1,0,train"]
    for number, split in enumerate(["train"] * 8 + ["validation"] * 4 + ["test"] * 4):
        picture = Image.open((SMILING_SAMPLE, STILL_SAMPLE)[number % 2]).reduce(2)
        ImageEnhance.Brightness(picture).enhance(0.8 + number / 40).save(folder / f"{number}.jpg")
        rows.append(f"{number}.jpg,{('yes,no', 'no,yes')[number % 2]},{split}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture
def tiny_preset(tmp_path):
    """Four steps on `own_photos`, without Muon, whose step on this network is slow however small the batch."""
    path = tmp_path / "tiny.toml"
    settings = ["epochs = 2", "batch = 4", "kept_predictors = 5", "learning_rate = 0.0001", "muon = false"]
    path.write_text("\n".join(['extends = "best"', *settings]))
    return path
