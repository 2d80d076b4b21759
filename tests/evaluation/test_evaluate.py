import csv
import json
import re
import shutil

import pytest

from splitface_gui import read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.provenance import trained_on
from splitface_gui.evaluation.evaluate import SIGNATURES
from splitface_gui.model.calibration import Calibration
from splitface_gui.zoo.models import open_model

LABELS = "photo,Smiling,Eyeglasses,split\n0.jpg,1,1,train\n1.jpg,0,,train\n=2.jpg,1,0,test\nbad.jpg,0,0,val\n"


@pytest.fixture
def data(own_photos, tmp_path):
    """The first photo's Eyeglasses is labelled wrongly."""
    folder = tmp_path / "data"
    folder.mkdir()
    for name in ("0.jpg", "1.jpg", "=2.jpg"):
        shutil.copy(own_photos / name.lstrip("="), folder / name)
    (folder / "bad.jpg").write_text("no photo")
    (folder / "=a_&b.csv").write_text(LABELS)
    return folder


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_default_says_what_it_left_out_and_claims_little(splitface, data, caplog):
    status, table, words = splitface("evaluate", data, "--output", data)
    assert status == 0 and "left out 3 outside" in caplog.text and "--split all" in caplog.text
    assert table.startswith("=a_&b.csv, 1 test photos: mean accuracy in percent\n") and len(table.splitlines()) == 9
    assert "100.0% (95% interval 20.7 to 100.0)" in words
    assert load_dataset(data).attributes == ("Smiling", "Eyeglasses")  # its own tables are not taken for labels


def test_every_row_is_tested_scored_and_tabled(splitface, analyzer, data, tmp_path, monkeypatch):
    monkeypatch.chdir(data)
    assert splitface("evaluate", ".", "--split", "all", "--output", tmp_path / "out")[0] == 0
    evaluation = json.loads((tmp_path / "out" / "evaluation.json").read_bytes())
    assert {"format", "model", "sha256", "architecture", "training", "runtime", "split", "ranks"} < evaluation.keys()
    (result,) = evaluation["results"]
    assert (result["photos"], result["trained_on"], result["labels"]["Eyeglasses"]) == (4, 0, {"yes": 1, "no": 2})

    scores = {row["photo"]: row for row in rows_of(tmp_path / "out" / "photo-scores.csv")}
    assert list(scores) == ["0.jpg", "1.jpg", "'=2.jpg", "bad.jpg"] and scores["0.jpg"]["dataset"] == "'=a_&b.csv"
    assert scores["1.jpg"]["label_Eyeglasses"] == scores["bad.jpg"]["score_Smiling"] == ""
    predicted = analyzer.read(read_photo("1.jpg")).faces[0].attributes["Smiling"].score
    assert float(scores["1.jpg"]["score_Smiling"]) == pytest.approx(predicted, abs=1e-4)
    smiling = rows_of(tmp_path / "out" / "by-attribute.csv")[1]
    assert (smiling["attribute"], smiling["accuracy"], smiling["auc"]) == ("Smiling", "100.0", "100.0")
    latex = (tmp_path / "out" / "by-attribute.tex").read_text(encoding="utf-8")
    assert r"Smiling & 2 & 2 & 100.0 & 51.0--100.0 & 100.0 & 100.0 \\" in latex and r"95\% interval" in latex

    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    opening = re.search(r'</h1>\n<p class="verdict">(.*?)</p>', report)[1]
    assert len(re.findall(r"\.( |$)", opening)) == 3 and "0.jpg<br>Eyeglasses<br>labelled yes" in report


def test_results_never_replace_a_users_table(splitface, data):
    shutil.copy(data / "=a_&b.csv", data / "by-attribute.csv")
    for labels in ("=a_&b.csv", "by-attribute.csv"):
        status, _, error = splitface("evaluate", data / labels, "--output", data)
        assert status == 2 and "would overwrite" in error and (data / "by-attribute.csv").read_text() == LABELS


def test_an_empty_test_split_names_the_flag(splitface, data, tmp_path):
    (data / "=a_&b.csv").write_text(LABELS.replace("test", "train"))
    status, _, error = splitface("evaluate", data, "--output", tmp_path / "out")
    assert status == 1 and "--split all tests the 4" in error


def test_the_shipped_model_is_known_to_have_learnt_from_celebas_splits(tmp_path):
    (tmp_path / "list_attr_celeba.txt").write_text("3\nBald Young\n1.jpg 1 1\n2.jpg 1 1\n3.jpg 1 1\n")
    (tmp_path / "list_eval_partition.txt").write_text("1.jpg 0\n2.jpg 2\n3.jpg 1\n")
    (tmp_path / "img_align_celeba").mkdir()
    for number in "123":
        (tmp_path / "img_align_celeba" / f"{number}.jpg").touch()
    dataset = load_dataset(tmp_path)
    assert trained_on(open_model("live"), dataset, dataset.split("all").photos).tolist() == [True, False, True]


def test_models_stand_side_by_side(splitface, data, tmp_path):
    models = ("--model", "live", "--model", "ordinary")
    status, table, _ = splitface("evaluate", data, *models, "--split", "all", "--output", tmp_path)
    evaluation = json.loads((tmp_path / "evaluation.json").read_bytes())
    assert status == 0 and "ordinary on =a_&b.csv, 4 photos" in table
    for name, (first, second) in evaluation["summaries"][0]["side_by_side"]["conditions"].items():
        alone = evaluation["others"][0]["results"][0]["conditions"][name]["committees"]["weighted"]["accuracy"]
        assert second["accuracy"] == alone == pytest.approx(first["accuracy"] + second["gain"]["points"], abs=0.01)
    assert [row["model"] for row in rows_of(tmp_path / "photo-scores.csv")] == ["live"] * 4 + ["ordinary"] * 4
    assert "ordinary less live" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["--epochs=0.5", "--keep-attributes"])
def test_an_ordinary_model_trains_and_is_reported_without_segments(
    splitface, own_photos, tiny_preset, tmp_path, option, monkeypatch
):
    monkeypatch.setattr("splitface_gui.training.extension._MAX_COPIES", 2)
    tiny_preset.write_text(tiny_preset.read_text().replace("best", "ordinary"))
    model = tmp_path / "model"
    options = ("--preset", tiny_preset, "--start-from", "ordinary", option, "--output", model)
    assert splitface("train", own_photos, *options)[0] == 0
    assert not Calibration.of(open_model(model)).kept[1:].any()
    status, table, _ = splitface("evaluate", own_photos, "--model", model, "--limit", 2, "--output", tmp_path)
    words = table + re.sub(r'src="[^"]*"', "", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert status == 0 and "Smiling" in words and not re.search(r"(?i)segment|committee|hrp|\bGP\b", words)


@pytest.mark.parametrize("name", SIGNATURES)
def test_no_file_of_the_users_is_replaced(splitface, data, tmp_path, name):
    theirs = '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>My thesis'
    (tmp_path / name).write_text(theirs)
    status, _, error = splitface("evaluate", data, "--output", tmp_path)
    assert status == 2 and name in error and (tmp_path / name).read_text() == theirs


def test_a_second_run_replaces_the_first_ones_files(splitface, data, tmp_path):
    for split in ("test", "validation"):  # the validation split's only photo is unreadable
        assert splitface("evaluate", data, "--condition=whole", "--split", split, "--output", tmp_path / "out")[0] == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == set(SIGNATURES)
    assert [row["photo"] for row in rows_of(tmp_path / "out" / "photo-scores.csv")] == [str(data / "bad.jpg")]


@pytest.mark.parametrize(("person", "shared"), [("Ann", True), ("Cy", False)])
def test_people_in_both_training_and_test_get_a_warning(splitface, data, tmp_path, caplog, person, shared):
    rows = f"photo,Smiling,subject,split\n0.jpg,1,Ann,train\n1.jpg,0,Bo,train\n=2.jpg,1,{person},test\n"
    (data / "=a_&b.csv").write_text(rows)
    assert splitface("evaluate", data, "--condition=whole", "--output", tmp_path)[0] == 0
    for text in (caplog.text, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert ("The same people are in training and test" in text) == shared


@pytest.mark.shipped_weights
def test_the_report_is_short_and_true_of_the_model(splitface, own_photos, tmp_path):
    labelled = "Smiling,Bald,Bangs,Big_Nose,Goatee"
    (tmp_path / "labels.csv").write_text(f"photo,{labelled},split\n{own_photos / '0.jpg'},1,1,1,1,1,test\n")
    models = ("--model", "live", "--model", "ordinary")
    assert splitface("evaluate", tmp_path / "labels.csv", *models, "--output", tmp_path)[0] == 0
    report = re.sub(r'src="[^"]*"', "", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert len(re.findall(r"<h\d>", report)) <= 7
    assert ("were pruned" in report) == (not Calibration.of(open_model("live")).kept.all())
    assert all(caption in report for caption in ("UR12: Bald", "EP: Bangs", "NS: Big_Nose", "B12: Goatee"))
    assert "predictors of ordinary" not in report and "paper, " not in report
