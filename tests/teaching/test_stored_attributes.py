"""Nothing that the user taught is lost, and nothing that they deleted stays."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui import Analyzer, SplitFaceError
from splitface_gui.model.taught_head import fitting
from splitface_gui.teaching import store
from splitface_gui.teaching.draft import Draft, merged
from splitface_gui.workspace.requests import Setup
from splitface_gui.zoo.taught import read_record, read_taught, stored_path, taught_folder, write_taught
from tests.teaching.marked import dot, folder_of, photo

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def more(tmp_path):
    return folder_of(tmp_path / "more", [20, 21, 22], dot), folder_of(tmp_path / "others", [23, 24, 25])


def keys(name):
    return {example.key for example in store.examples_of(name)}


def test_it_is_renamed_shared_forgotten_and_imported(splitface, taught, folders, tmp_path, more):
    name = "../Grün <b>"
    plain = tmp_path / "plain.taught"
    whole = tmp_path / "whole.taught"
    assert splitface("taught", "rename", "Dot", name)[0] == 0
    assert fitting("live") == (name,)
    assert splitface("taught", "share", name, plain)[0] == 0
    assert splitface("taught", "share", name, whole, "--with-examples")[0] == 0
    assert splitface("taught", "share", name, folders[0] / "0.jpg")[0] == 2
    assert all(array.dtype == "float32" and "examples" not in key for key, array in read_taught(plain)[1].items())
    assert splitface("taught", "import", plain)[0] == 1
    assert splitface("taught", "forget", name)[0] == 0
    assert not list(taught_folder().iterdir())

    assert Analyzer(device="cpu", taught=[plain]).read(photo(50, dot)).faces[0].attributes[name].present
    assert "It fits the model live." in splitface("taught", "import", plain, "--name", "Plain")[2]
    assert splitface("teach", "Plain", *folders)[0] == 2
    assert splitface("teach", "Plain", *folders, "--add")[0] == 1
    assert splitface("taught", "import", whole)[0] == 0
    assert "9 faces with it and 9 without" in splitface("teach", name, *more, "--add")[1]


def test_examples_that_came_with_an_import_go_only_with_replace(splitface, taught, tmp_path, more):
    store.share("Dot", tmp_path / "whole.taught", with_examples=True)
    store.import_file(tmp_path / "whole.taught", "Gift")
    status, _, errors = splitface("teach", "Gift", *more)
    assert (status, keys("Gift")) == (2, keys("Dot"))
    assert "--replace" in errors
    assert "3 faces with it" in splitface("teach", "Gift", *more, "--replace")[1]


def test_two_commands_that_add_at_once_both_count(taught, more, tmp_path):
    others = folder_of(tmp_path / "a", [30], dot), folder_of(tmp_path / "b", [31])
    runs = [
        subprocess.Popen([sys.executable, "-m", "splitface_gui", "teach", "Dot", *pair, "--add"])
        for pair in (more, others)
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert read_record(stored_path("Dot")).examples == (10, 10)
    assert len(keys("Dot")) == 20


def test_adding_to_a_full_side_deletes_nothing(splitface, taught, more, monkeypatch):
    monkeypatch.setattr("splitface_gui.teaching.examples.MAX_EXAMPLES", 7)
    before = keys("Dot")
    assert "room for only 1 of the 3" in splitface("teach", "Dot", *more, "--add")[2]
    full = keys("Dot")
    assert before < full
    assert len(full) == 14
    status, _, errors = splitface("teach", "Dot", *more, "--add")
    assert (status, keys("Dot")) == (1, full)
    assert "at most" in errors


def test_adding_keeps_the_model_unless_another_is_named(splitface, folders, more):
    assert splitface("teach", "Dot", *folders, "--model", "ordinary")[0] == 0
    assert "--model ordinary" in splitface("teach", "Dot", *more, "--add")[1]
    assert (fitting("ordinary"), fitting("live")) == (("Dot",), ())
    splitface("teach", "Dot", *more, "--add", "--model", "live")
    assert (fitting("ordinary"), fitting("live")) == ((), ("Dot",))


def test_a_draft_does_not_overwrite_an_import_that_took_its_name(taught, tmp_path):
    draft = Draft.of("Dot")
    store.share("Dot", tmp_path / "plain.taught")
    store.forget("Dot")
    store.import_file(tmp_path / "plain.taught")
    assert not draft.taught("Dot", "live", lambda _: None).name
    assert not keys("Dot")


class Face:
    def __init__(self, key):
        self.key = key


@given(*[st.lists(st.integers(0, 9))] * 2, st.sets(st.integers(0, 5)), st.sets(st.integers(0, 5)))
def test_a_merge_keeps_both_sides_additions_and_removals(our_new, their_new, our_gone, their_gone):
    base = [Face(-1 - number) for number in range(6)]
    ours = [face for number, face in enumerate(base) if number not in our_gone] + list(map(Face, our_new))
    theirs = [Face(face.key) for number, face in enumerate(base) if number not in their_gone]
    kept = [face.key for number, face in enumerate(base) if number not in our_gone | their_gone]
    result = merged(base, ours, theirs + list(map(Face, their_new)))
    assert [face.key for face in result] == kept + our_new + their_new


@pytest.mark.parametrize("killed", ["while it was taught again", "before its heads were first written"])
def test_forgetting_deletes_the_faces_that_a_kill_left(splitface, taught, killed):
    shutil.copy(stored_path("Dot").with_suffix(".examples"), taught_folder() / ".partial-0123abcd.examples")
    if "before" in killed:
        stored_path("Dot").unlink()
    assert splitface("taught", "forget", "Dot")[0] == 0
    assert not list(taught_folder().iterdir())


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-100])


def with_a_changed_byte(path):
    content = bytearray(path.read_bytes())
    content[-4] ^= 1
    path.write_bytes(content)


def with_no_voter(path):
    record, arrays = read_taught(path)
    write_taught(path, record, {**arrays, "calibration.kept": 0 * arrays["calibration.kept"]})


@pytest.mark.parametrize("damage", [cut_short, with_a_changed_byte, with_no_voter])
def test_a_damaged_attribute_is_named_spares_the_others_and_is_forgotten(splitface, taught, folders, damage):
    store.import_file(stored_path("Dot"), "Other")
    damage(stored_path("Dot"))
    for words in ["taught"], ["predict", folders[0] / "0.jpg", "--taught", "Dot"]:
        status, _, errors = splitface(*words)
        assert status == 1
        assert "damaged" in errors
        assert "Error" not in errors
    assert [head.name for head in Setup(device="cpu").classifier().taught] == ["Other"]
    assert splitface("taught", "forget", "Dot")[0] == 0
    assert list(taught_folder().iterdir()) == [stored_path("Other")]


def test_damaged_heads_are_taught_again_from_their_examples(taught):
    cut_short(stored_path("Dot"))
    draft = Draft.of("Dot")
    assert "damaged" in draft.damage
    draft.taught("Dot", "ordinary", lambda _: None)
    assert fitting("live") == ("Dot",)


def test_an_attribute_whose_name_cannot_be_read_goes_by_its_files(splitface, taught):
    for path in taught_folder().iterdir():
        path.write_bytes(b"")
    assert stored_path("Dot").name in splitface("taught")[2]
    assert splitface("taught", "forget", stored_path("Dot").name)[0] == 0
    assert not list(taught_folder().iterdir())


def test_other_weights_and_a_newer_format_each_get_a_clear_message(splitface, taught, tmp_path, monkeypatch):
    record, arrays = read_taught(stored_path("Dot"))
    write_taught(tmp_path / "other.taught", replace(record, name="Other", sha256="0" * 64, layers=("0",)), arrays)
    with monkeypatch.context() as patch:
        patch.setattr("splitface_gui.zoo.taught.FORMAT", 99)
        write_taught(tmp_path / "new.taught", record, arrays)
    assert "fits none of your models" in splitface("taught", "import", tmp_path / "other.taught")[2]
    assert fitting("live") == ("Dot",)
    for each, cause in {
        "Other": "does not fit live",
        tmp_path / "new.taught": "newer",
        "Hat?": "yours are Dot",
    }.items():
        with pytest.raises(SplitFaceError, match=cause):
            Analyzer(device="cpu", taught=[each])


@pytest.mark.parametrize("name", ["لب\u200cخند", "👩\u200d🚀", "❤\ufe0f\u200d🔥", "किताब"])
def test_a_name_may_hold_joiners(splitface, taught, name):
    assert splitface("taught", "rename", "Dot", name)[0] == 0
    assert fitting("live") == (name,)


@pytest.mark.parametrize("name", ["", "\u200d", "a\x1bb", "smiling", "a,b", "x" * 41, "left"])
def test_a_name_that_would_be_mistaken_is_refused(splitface, folders, name):
    assert splitface("teach", name, *folders)[0] == 2


@pytest.mark.shipped_weights
@pytest.mark.parametrize("file", ["format-1.taught", "format-2.taught"])
def test_every_format_opens_with_its_examples(analyzer, file):
    record = store.import_file(FIXTURES / file)
    assert (record.name, record.examples) == ("Dot", (6, 6))
    assert [example.present for example in store.examples_of("Dot")] == [True]
    knowing = Analyzer(device="cpu", taught=["Dot"])
    assert [knowing.read(photo(50, draw)).faces[0].attributes["Dot"].present for draw in (dot, None)] == [True, False]
    assert bool(Draft.of("Dot").head.resemblance) == ("2" in file)


@pytest.mark.shipped_weights
def test_format_1_gives_the_answers_that_the_first_release_gave(analyzer):
    knowing = Analyzer(device="cpu", taught=[FIXTURES / "format-1-live.taught"])
    for draw, score in (dot, 0.875), (None, 0.124):
        answer = knowing.read(photo(50, draw)).faces[0].attributes["Frowning"]
        assert (answer.score, answer.reliable, len(answer.predictors)) == (pytest.approx(score, abs=0.02), True, 7)
