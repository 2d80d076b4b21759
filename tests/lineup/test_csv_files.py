import csv

import numpy as np
import pytest

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, LESS, MORE, SAME, UNKNOWN
from splitface_gui.lineup.clues import NO, NOBODY, PERSON, SIMILAR, TOPICS, YES, Clue
from splitface_gui.lineup.csv_files import export, import_comparisons, read_clues, write_clues
from splitface_gui.lineup.gallery import PairLabel
from tests.lineup.made_up import make_gallery

PEOPLE = ["Zoë", "=1+1", "007", 'Last, "First"']
CLEAN = "reference,attribute,answer\nZoë,nose_width,more\n007,skin_colour,unknown\n,Gray_Hair,yes\n"
CLUES = [
    (0, ATTRIBUTE_NAMES.index("nose_width"), MORE),
    (2, ATTRIBUTE_NAMES.index("skin_colour"), UNKNOWN),
    (NOBODY, TOPICS.index("Gray_Hair"), YES),
]


@pytest.fixture
def gallery(tmp_path):
    return make_gallery(tmp_path / "g.lineup", PEOPLE)


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return tmp_path / "sheet.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").upper(),
        "Witness one\n\nAnswer,Note,Attribute,Reference\n"
        " More ,sure,Nose width,zoe\u0308\n,,,\nDon’t know,,skin color,7\nTRUE,,grey hair\n",
    ],
)
def test_answers_read_alike_however_they_were_saved(tmp_path, gallery, text):
    assert read_clues(saved(tmp_path, text), gallery.roster()) == CLUES


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (CLEAN, "cp1252", "not UTF-8"),
        (CLEAN, "utf-16", "not UTF-8"),
        (CLEAN.replace("answer", "reply"), "utf-8", "no column is named “answer”"),
        ("reference,attribute,answer,Answer\n", "utf-8", "two columns"),
        (CLEAN.replace("Zoë", "Zoe"), "utf-8", "line 2: nobody .* did you mean “Zoë”"),
        (CLEAN.replace("skin_colour", "skin_tone"), "utf-8", "line 3: “skin_tone” is not an attribute"),
        (CLEAN.replace("more", "-1"), "utf-8", "line 2: the answer “-1”"),
        (CLEAN.replace("yes", "-1"), "utf-8", "line 4: the answer “-1” is not yes, no or unknown"),
        (CLEAN.replace("yes", "more"), "utf-8", "line 4: the answer “more” is not yes"),
        (CLEAN.replace("more", "yes"), "utf-8", "line 2: the answer “yes” is not less"),
        (CLEAN.replace("Gray_Hair", "glasses"), "utf-8", "line 4: .* did you mean “Eyeglasses”"),
        (CLEAN.replace(",Gray", "Zoë,Gray"), "utf-8", "line 4: .* leave its reference empty"),
        (CLEAN.replace("Zoë", ""), "utf-8", "line 2: “nose_width” needs a reference"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, gallery, text, encoding, cause):
    with pytest.raises(SplitFaceError, match=cause):
        read_clues(saved(tmp_path, text, encoding), gallery.roster())


def test_a_number_that_lost_its_zeros_is_not_guessed_between_two_people(tmp_path):
    roster = make_gallery(tmp_path / "g.lineup", ["07", "007"]).roster()
    with pytest.raises(SplitFaceError, match="could be “07” or “007”"):
        read_clues(saved(tmp_path, "reference,attribute,answer\n7,age,more"), roster)


def test_saved_answers_come_back(tmp_path, gallery):
    clues = [Clue(person, person, person - 1) for person in range(4)]
    clues += [Clue(NOBODY, 30, NO), Clue(NOBODY, 31, UNKNOWN), Clue(1, PERSON, NO), Clue(2, PERSON, SIMILAR)]
    write_clues(tmp_path / "answers.csv", gallery.roster(), clues)
    assert read_clues(tmp_path / "answers.csv", gallery.roster()) == clues


def test_comparisons_survive_export_and_import_and_no_cell_is_a_formula(tmp_path, gallery):
    gallery.record([PairLabel(2, 1, "@home", 0, MORE), PairLabel(3, 4, "b", 5, UNKNOWN), PairLabel(3, 4, "c", 5, SAME)])
    export(gallery, "given", tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv")[0] == ["Zoë", "'=1+1", "chin_height", "less", "'@home", "given"]
    other = make_gallery(tmp_path / "other.lineup", PEOPLE)
    import_comparisons(tmp_path / "out.csv", other)
    import_comparisons(saved(tmp_path, (tmp_path / "out.csv").read_text(encoding="utf-8").upper()), other)
    before, after = gallery.roster(), other.roster()
    assert after.annotators.tolist() == ["@home", "b", "c"]
    np.testing.assert_array_equal(after.given.answers, before.given.answers)
    np.testing.assert_array_equal(after.asked, before.asked)


def test_inferred_comparisons_never_come_back_as_given(tmp_path, gallery):
    gallery.record([PairLabel(1, 2, "me", 0, LESS), PairLabel(2, 3, "me", 0, LESS)])
    export(gallery, "inferred", tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv") == [["Zoë", "007", "chin_height", "less", "", "inferred"]]
    assert "imported: 0" in import_comparisons(tmp_path / "out.csv", gallery)
    assert len(gallery.roster().given) == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [("007,Zoë,age,more", "contradicts line 2"), ("Zoë,zoë,age,same", "themselves"), ("Zoë,Al,age,same", "nobody")],
)
def test_one_bad_row_imports_nothing(tmp_path, gallery, row, cause):
    with pytest.raises(SplitFaceError, match=f"line 3: .*{cause}"):
        import_comparisons(saved(tmp_path, f"person,reference,attribute,answer\nZoë,007,age,more\n{row}\n"), gallery)
    assert not gallery.roster().given


def test_an_export_cannot_overwrite_the_gallery(gallery):
    with pytest.raises(SplitFaceError, match="would overwrite the input"):
        export(gallery, "ratings", gallery.path)
    assert gallery.roster().names == PEOPLE
