import csv
import io
import json
import shutil

import cv2
import pytest
from PIL import Image

from splitface_gui.teaching.whitening import load_whitenings
from splitface_gui.zoo.models import open_model
from splitface_gui.zoo.taught import read_record, stored_path
from tests.teaching.marked import dot, folder_of, photo, video


@pytest.mark.parametrize(("model", "count"), [("live", 16), ("ordinary", 2)])
def test_the_shipped_whitening_fits_the_shipped_weights(model, count):
    assert len(load_whitenings(open_model(model))) == count


def test_predict_adds_it_after_the_models_own_in_every_format(splitface, taught, folders):
    words = "predict", folders[0] / "0.jpg", "--taught", "dot", "--format"
    assert json.loads(splitface(*words, "jsonl")[1])["faces"][0]["attributes"]["Dot"]["present"]
    assert next(csv.reader(io.StringIO(splitface(*words, "csv")[1])))[-2:] == ["Wearing_Sunglasses", "Dot"]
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


def test_the_same_photos_on_both_sides_are_called_out(splitface, folders, tmp_path):
    without = shutil.copytree(folders[1], tmp_path / "without")
    shutil.copy(folders[0] / "0.jpg", without / "copy.jpg")
    Image.open(folders[0] / "1.jpg").save(without / "saved again.jpg", quality=80)
    assert "2 photos are on both sides" in splitface("teach", "Dot", folders[0], without)[1]
