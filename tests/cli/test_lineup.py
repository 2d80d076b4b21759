import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from splitface_gui.export.page import Page
from splitface_gui.lineup.attributes import ANSWER_NAMES, ATTRIBUTE_NAMES
from splitface_gui.lineup.experiments.report import check_report_folder
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from tests.lineup.made_up import described, make_gallery

HEADER = "reference,attribute,answer\n"


@pytest.fixture
def gallery(tmp_path):
    return make_gallery(tmp_path / "g.lineup", [*(f"Person {n}" for n in range(11)), "=<b>x</b>"], photos=2)


@pytest.fixture
def answers(tmp_path, gallery):
    """A description of the last person."""
    roster = gallery.roster()
    clues = described(roster.automatic_ratings[-1], roster.automatic_ratings, range(10))
    (tmp_path / "a.csv").write_text(
        HEADER + "".join(f"{roster.names[r]},{ATTRIBUTE_NAMES[a]},{ANSWER_NAMES[w]}\n" for r, a, w in clues)
    )
    return tmp_path / "a.csv"


def test_build_names_people_reports_bad_photos_and_extends(splitface, tmp_path):
    photos, path = tmp_path / "photos", tmp_path / "g.lineup"
    (photos / "Collins").mkdir(parents=True)
    shutil.copy(SMILING_SAMPLE, photos / "Collins" / "one.jpg")
    shutil.copy(STILL_SAMPLE, photos / "Hopper.JPG")
    (photos / "broken.jpg").write_text("not a picture")
    Image.new("RGB", (90, 90), "grey").save(photos / "wall.png")
    status, output, errors = splitface("lineup", "build", photos, path, "--device", "cpu")
    assert (status, output) == (1, "")
    assert "broken.jpg: not a picture" in errors
    assert "wall.png: no face" in errors
    assert Gallery(path).roster().names == ["Collins", "Hopper"]

    for name in ("broken.jpg", "wall.png"):
        (photos / name).unlink()
    Image.open(SMILING_SAMPLE).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(photos / "Collins" / "two.png")
    status, _, errors = splitface("lineup", "build", photos, path, "--device", "cpu")
    assert status == 0
    assert "added: 1. Already there: 2." in errors
    assert Gallery(path).roster().owners.tolist() == [0, 0, 1]


def test_photos_with_one_name_in_different_folders_are_different_people(splitface, tmp_path):
    def build(place):
        status, _, errors = splitface("lineup", "build", tmp_path / place, tmp_path / "g.lineup", "--device", "cpu")
        assert status == 0
        return errors

    for name, sample, scale in [
        ("monday/IMG_1.jpg", SMILING_SAMPLE, 1),
        ("friday/img_1.png", STILL_SAMPLE, 1),
        ("2020/friday/IMG_1.jpg", STILL_SAMPLE, 2),
        ("more/IMG_1/any.jpg", SMILING_SAMPLE, 2),
    ]:
        (tmp_path / name).parent.mkdir(parents=True)
        Image.open(sample).reduce(scale).save(tmp_path / name)
    build("monday")
    assert "file name was taken: 1, such as “img_1 (friday)”" in build("friday")
    build("2020/friday/IMG_1.jpg")
    (tmp_path / "friday").rename(tmp_path / "moved")
    assert "added: 0. Already there: 1." in build("moved")
    build("more")
    roster = Gallery(tmp_path / "g.lineup").roster()
    assert roster.names == ["IMG_1", "img_1 (friday)", "IMG_1 (friday 2)"]
    assert roster.owners.tolist() == [0, 0, 1, 2]


def test_a_folder_with_no_photos_makes_no_gallery(splitface, tmp_path):
    status, _, errors = splitface("lineup", "build", tmp_path, tmp_path / "g.lineup")
    assert status == 1
    assert "no photos" in errors
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["likelihood", "elo"])
def test_search_lists_everyone_best_first_even_with_no_answers(splitface, gallery, answers, method):
    def search():
        status, output, _ = splitface(
            "lineup", "search", gallery.path, answers, "--method", method, "--format", "jsonl"
        )
        assert status == 0
        return [json.loads(line) for line in output.splitlines()]

    found = search()
    assert found[0]["name"] == "=<b>x</b>"
    assert [each["rank"] for each in found] == list(range(1, 13))
    assert found == sorted(found, key=lambda each: -each["score"])
    answers.write_text(HEADER)
    assert [each["name"] for each in search()] == gallery.roster().names


def test_search_as_csv_keeps_names_text_and_as_a_table_says_how_often_it_errs(splitface, gallery, answers):
    rows = list(csv.reader(splitface("lineup", "search", gallery.path, answers, "--format", "csv")[1].splitlines()))
    assert [row[:2] for row in rows[:2]] == [["rank", "name"], ["1", "'=<b>x</b>"]]
    _, output, errors = splitface("lineup", "search", gallery.path, answers)
    assert output.splitlines()[1].split()[:2] == ["1", "=<b>x</b>"]
    assert "teaching and research" in errors


def test_plain_words_find_the_one_with_glasses_and_elo_says_that_it_cannot_use_them(splitface, answers, tmp_path):
    path = tmp_path / "samples.lineup"
    for sample in (SMILING_SAMPLE, STILL_SAMPLE):
        splitface("lineup", "build", sample, path, "--device", "cpu")
    for word, name in (("yes", "grace-hopper"), ("no", "eileen-collins")):
        answers.write_text(f"{HEADER},Eyeglasses,{word}\n")
        assert splitface("lineup", "search", path, answers)[1].splitlines()[1].split()[:2] == ["1", name]
    status, _, errors = splitface("lineup", "search", path, answers, "--method", "elo")
    assert status == 0
    assert "elo uses only comparisons. Answers left out: 1." in errors


def test_a_gallery_of_format_1_is_scored_only_when_plain_words_need_it(splitface, answers, tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "fixtures/lineup/format-1.lineup", tmp_path))
    for row, unread in (("Oval,age,more", 3), (",Bald,no", 0)):
        answers.write_text(HEADER + row)
        assert splitface("lineup", "search", path, answers)[0] == 0
        assert len(Gallery(path).unscored_people()) == unread


def test_a_bad_cell_with_a_line_break_gets_a_one_line_message(splitface, gallery, answers):
    answers.write_text(HEADER + 'Person 1,"age\nor so",more\n')
    status, _, errors = splitface("lineup", "search", gallery.path, answers)
    (line,) = errors.splitlines()
    assert status == 1
    assert "“age or so” is not an attribute" in line


def test_search_does_not_load_the_networks(gallery, answers):
    answers.write_text(answers.read_text() + ",Bald,no\n")
    program = "import sys; from splitface_gui.cli.main import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", program, "lineup", "search", gallery.path, answers]
    loaded = subprocess.run(
        words, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[2]
    ).stdout.split()
    assert "splitface_gui.lineup.likelihood" in loaded
    assert not {"torch", "onnxruntime", "ai_edge_litert", "cv2", "PySide6"} & set(loaded)


def test_evaluate_writes_plots_and_data_and_says_that_it_simulated(splitface, gallery, tmp_path):
    status, output, _ = splitface("lineup", "evaluate", gallery.path, "--output", tmp_path / "report")
    assert status == 0
    assert output.startswith("Simulated")
    data = json.loads((tmp_path / "report/results.json").read_bytes(), parse_constant=pytest.fail)
    assert (data["format"], data["simulated"], data["people"]) == (1, True, 12)
    assert data["same_photo"][-1]["cmc"][-1] == data["other_photo"]["likelihood"]["cmc"][-1] == 1
    assert [len(data[key]) for key in ("entropy", "stability", "correlations", "boxes", "extremes")] == [24] * 5
    page = (tmp_path / "report/report.html").read_text(encoding="utf-8")
    assert page.count("image/svg+xml") == 11
    assert "=&lt;b&gt;x" in page
    assert "<b>" not in page
    assert not [title for title in ("Age:", "Figure:", "Gender:", "Skin colour:") if title in page]
    check_report_folder(tmp_path / "report")  # The next run may replace both files.


@pytest.mark.parametrize(("name", "text"), [("report.html", Page("Thesis").html()), ("results.json", '{"format": 1}')])
def test_evaluate_replaces_no_file_that_it_did_not_write(splitface, gallery, tmp_path, name, text):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(text)
    status, output, errors = splitface("lineup", "evaluate", gallery.path, "--output", tmp_path / "out")
    assert (status, output) == (2, "")
    assert name in errors
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {name: text}


def test_export_replaces_its_own_file_only_until_the_user_adds_to_it(splitface, gallery, tmp_path):
    path = tmp_path / "out.csv"
    assert [splitface("lineup", "export", gallery.path, path)[0] for _ in range(2)] == [0, 0]
    for content in (path.read_bytes() + b"Person 0,Person 1,age,more,,\r\n", HEADER.encode()):
        path.write_bytes(content)
        assert splitface("lineup", "export", gallery.path, path)[0] == 2
        assert path.read_bytes() == content


def test_search_names_the_line_of_an_unclosed_quote(splitface, gallery, answers):
    answers.write_text('reference,attribute,answer,notes\n,Eyeglasses,yes,"thick frames\n,Bald,no,\n,Bangs,yes,\n')
    status, output, errors = splitface("lineup", "search", gallery.path, answers)
    assert (status, output) == (1, "")
    assert "line 2" in errors


def test_a_title_with_a_comma_changes_no_search(splitface, gallery, answers):
    expected = splitface("lineup", "search", gallery.path, answers)
    answers.write_text("Witness 3, 12 May\n" + answers.read_text())
    assert splitface("lineup", "search", gallery.path, answers) == expected


def test_evaluate_needs_six_people(splitface, tmp_path):
    status, _, errors = splitface("lineup", "evaluate", make_gallery(tmp_path / "few.lineup", 5).path)
    assert status == 1
    assert "six people" in errors


def test_import_export_and_forget(splitface, gallery, tmp_path):
    def exported(what):
        assert splitface("lineup", "export", gallery.path, tmp_path / "out.csv", "--what", what)[0] == 0
        return (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()[1:]

    (tmp_path / "class.csv").write_text("Person;Reference;Attribute;Answer\nperson 1;PERSON 0;Age;More\n")
    assert splitface("lineup", "import", gallery.path, tmp_path / "class.csv")[0] == 0
    assert exported("given") == ["Person 0,Person 1,age,less,class,given"]
    assert sum(row.endswith(",answered") for row in exported("ratings")) == 2
    assert splitface("lineup", "forget", gallery.path, "person 1", "nobody")[0] == 1
    assert len(gallery.roster()) == 12
    assert splitface("lineup", "forget", gallery.path, "person 1")[0] == 0
    assert exported("given") == []
    assert "Person 1" not in gallery.roster().names
