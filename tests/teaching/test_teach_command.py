import csv
import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import pytest

from splitface_gui import Analyzer, SplitFaceError
from splitface_gui.teaching import shelf
from splitface_gui.teaching.whitening import shipped_whitenings
from splitface_gui.zoo.models import open_model
from splitface_gui.zoo.taught import fitting, read_arrays, read_record, stored_path, taught_folder, write_taught
from tests.teaching.marked import dot, folder_of, photo

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.taught"


def video(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (178, 218))
    for frame in frames:
        writer.write(frame[..., ::-1].copy())
    writer.release()
    return path


def test_the_shipped_statistics_fit_the_shipped_weights():
    assert len(shipped_whitenings(open_model("live"))) == 16


def test_predict_adds_it_after_the_forty_in_every_format(splitface, taught, folders):
    words = "predict", folders[0] / "0.jpg", "--taught", "dot", "--format"
    assert json.loads(splitface(*words, "jsonl")[1])["faces"][0]["attributes"]["Dot"]["present"]
    assert next(csv.reader(io.StringIO(splitface(*words, "csv")[1])))[-2:] == ["Young", "Dot"]
    assert "Dot" not in splitface("predict", folders[0] / "0.jpg")[1]


def test_near_copies_of_two_photos_give_the_interval_of_four_examples(splitface, taught):
    assert "12 of 12 right (95% interval: 51% to 100%)" in splitface("taught")[1]


def test_other_light_on_one_side_is_called_out(splitface, folders, tmp_path):
    """Dimmer, but not so dark that the light is corrected, which would take the difference away."""
    dim = folder_of(tmp_path / "dim", range(6), lambda image: cv2.convertScaleAbs(image, image, 0.65))
    assert "differ in everything" in splitface("teach", "Badge", dim, folders[1])[1]


def test_one_recording_of_each_side_claims_no_figure_and_two_people_are_called_out(splitface, tmp_path):
    one = video(tmp_path / "one.avi", [photo(number, person=0) for number in range(5)])
    other = video(tmp_path / "other.avi", [photo(number, person=1) for number in range(5)])
    status, report, _ = splitface("teach", "Badge", one, other)
    assert status == 0
    assert "5 faces with it and 5 without" in report
    assert " right" not in report
    for warning in "too few", "could not be tested", "differ in everything":
        assert warning in report


def test_a_mark_alone_is_not_called_a_difference_in_everything(taught):
    assert not [warning for warning in read_record(stored_path("Dot")).warnings if "everything" in warning]


@pytest.mark.parametrize("name", ["", "smiling", "a,b", "x" * 41, "left"])
def test_a_name_that_would_be_mistaken_is_refused(splitface, folders, name):
    assert splitface("teach", name, *folders)[0] == 2


def test_bad_examples_are_named_and_leave_what_was_taught(splitface, taught, folders, tmp_path):
    kept = stored_path("Dot").read_bytes()
    few = folder_of(tmp_path / "few", [0], dot)
    (few / "broken.jpg").write_bytes(b"")
    (tmp_path / "empty").mkdir()
    for source, cause in (
        (few, "broken.jpg"),
        (few, "too few"),
        (tmp_path / "empty", "empty"),
        (tmp_path / "no", "No such"),
    ):
        status, _, errors = splitface("teach", "Dot", source, folders[1])
        assert status == 1
        assert cause in errors
    assert splitface("teach", "Dot", folders[0], folders[0])[0] == 2
    assert stored_path("Dot").read_bytes() == kept


def test_it_is_renamed_shared_forgotten_and_imported(splitface, taught, folders, tmp_path):
    name = "../Grün <b>"
    plain = tmp_path / "plain.taught"
    whole = tmp_path / "whole.taught"
    assert splitface("taught", "rename", "Dot", name)[0] == 0
    assert fitting("live") == (name,)
    assert splitface("taught", "share", name, plain)[0] == 0
    assert splitface("taught", "share", name, whole, "--with-examples")[0] == 0
    assert splitface("taught", "share", name, folders[0] / "0.jpg")[0] == 2
    assert all(array.dtype == "float32" and "examples" not in key for key, array in read_arrays(plain).items())
    assert splitface("taught", "import", plain)[0] == 1
    assert splitface("taught", "forget", name)[0] == 0
    assert not list(taught_folder().iterdir())

    assert Analyzer(device="cpu", taught=[plain]).read(photo(50, dot)).faces[0].attributes[name].present
    assert splitface("taught", "import", plain, "--name", "Plain")[0] == 0
    assert splitface("teach", "Plain", *folders)[0] == 2
    assert splitface("teach", "Plain", *folders, "--add")[0] == 1
    assert splitface("taught", "import", whole)[0] == 0
    more = folder_of(tmp_path / "more", [20], dot), folder_of(tmp_path / "others", [21])
    assert "7 faces with it and 7 without" in splitface("teach", name, *more, "--add")[1]


def test_other_weights_damage_and_a_newer_format_each_get_a_clear_message(taught, tmp_path, monkeypatch):
    path = stored_path("Dot")
    record = read_record(path)
    arrays = read_arrays(path)
    (tmp_path / "cut.taught").write_bytes(path.read_bytes()[:-100])
    write_taught(path, replace(record, sha256="0" * 64), arrays)
    with monkeypatch.context() as patch:
        patch.setattr("splitface_gui.zoo.taught.FORMAT", 2)
        write_taught(tmp_path / "new.taught", record, arrays)
    shutil.copy(tmp_path / "cut.taught", taught_folder())
    assert fitting("live") == ()
    causes = {"Dot": "does not fit live", tmp_path / "cut.taught": "damaged", tmp_path / "new.taught": "newer"}
    for each, cause in (causes | {"Hat?": "yours are Dot"}).items():
        with pytest.raises(SplitFaceError, match=cause):
            Analyzer(device="cpu", taught=[each])


def test_format_1_opens(analyzer):
    record = shelf.import_file(FIXTURE)
    assert (record.name, record.examples) == ("Dot", (6, 6))
    assert [example.present for example in shelf.examples_of("Dot")] == [True]
    knowing = Analyzer(device="cpu", taught=["Dot"])
    assert [knowing.read(photo(50, draw)).faces[0].attributes["Dot"].present for draw in (dot, None)] == [True, False]
