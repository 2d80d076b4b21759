import errno
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from splitface_gui.export.heat_pictures import source_labels
from splitface_gui.sources.samples import SMILING_SAMPLE


@pytest.fixture
def predict(splitface, tmp_path):
    """Copies the sample to these names, maps one attribute into a folder among them, and lists that folder."""

    def run(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            shutil.copy(SMILING_SAMPLE, tmp_path / name)
        options = "--heatmaps", tmp_path / "maps", "--attributes", "Bangs", "--output", tmp_path / "out.csv"
        run.status, _, run.errors = splitface("predict", tmp_path, *options)
        run.rows = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[1:]
        return {path.name for path in (tmp_path / "maps").iterdir()}

    return run


def test_each_map_names_its_photo_and_is_no_photo_on_the_next_run(predict):
    maps = predict("a/IMG.jpg", "b/IMG.jpg", "IMG-2.jpg", "किताब.jpg")
    assert maps == {f"{label}-Bangs.png" for label in ("a_IMG.jpg", "b_IMG.jpg", "IMG-2", "किताब")}
    assert predict() == maps and len(predict.rows) == 4


def test_long_names_are_shortened_and_stay_apart(predict, tmp_path):
    stems = {"脸" * 40 + middle + "脸" * 40 for middle in "12"}
    maps = predict(*(f"{stem}.jpg" for stem in stems))
    assert predict.status == 0 and not any("(2)" in name for name in maps)
    assert {Image.open(tmp_path / "maps" / name).info["Title"] for name in maps} == {f"{stem}: Bangs" for stem in stems}


def test_a_map_never_replaces_a_picture_of_the_users(splitface, tmp_path):
    own = shutil.copy(SMILING_SAMPLE, tmp_path / "eileen-collins-Bangs.png")
    assert splitface("predict", SMILING_SAMPLE, "--heatmaps", tmp_path, "--attributes", "Bangs")[0] == 0
    assert own.read_bytes() == SMILING_SAMPLE.read_bytes() and (tmp_path / "eileen-collins-Bangs (2).png").is_file()


@pytest.mark.parametrize(("number", "messages"), [(errno.ENOSPC, 1), (errno.EACCES, 2)])
def test_a_map_that_cannot_be_written_costs_no_row(predict, monkeypatch, number, messages):
    def fail(*_, **__):
        raise OSError(number, "The cause")

    monkeypatch.setattr(Image.Image, "save", fail)
    assert predict("a.jpg", "b.jpg") == set()
    assert predict.status == 1 and len(predict.rows) == 2
    assert "a-Bangs.png: The cause" in predict.errors and len(predict.errors.splitlines()) == messages


@given(st.sets(st.from_regex(r"([ab]/){0,3}(a|b|a-2)\.(jpg|png)", fullmatch=True)))
def test_different_photos_get_different_labels(sources):
    assert len(set(source_labels(sources).values())) == len(sources)
