import pytest

from splitface_gui import SplitFaceError
from splitface_gui.sources.table import read_table


@pytest.mark.parametrize(
    "text",
    [
        'photo,hat\n"a, b.jpg",1\n',
        "\ufeffphoto;hat\r\na, b.jpg;1\r\n;\r\n",
        "My labels\n\nphoto\that\na, b.jpg \t 1",
        ',photo,hat,\n,"a, b.jpg",1,\n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    table = read_table(tmp_path / "t.csv", ["photo"])
    assert [list(filter(None, row)) for row in (table.header, *table.rows.values())] == [
        ["photo", "hat"],
        ["a, b.jpg", "1"],
    ]


def test_another_encoding_gets_a_message_with_the_cure(tmp_path):
    (tmp_path / "t.csv").write_bytes("photo,hat\né.jpg,1".encode("cp1252"))
    with pytest.raises(SplitFaceError, match="CSV UTF-8"):
        read_table(tmp_path / "t.csv", ["photo"])


@pytest.mark.parametrize("title", ["Witness 3, 12 May", "Ann, room 4, 12 May, second answer", "Photo, May\n\nBy, Ann"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_title_with_commas_is_skipped(tmp_path, title, delimiter):
    (tmp_path / "t.csv").write_text(f"{title}\n" + "Photo,hat\na,1\nb,0\nc,1\n".replace(",", delimiter))
    table = read_table(tmp_path / "t.csv", ["photo", "hat"])
    assert (table.header, list(table.rows.values())) == (["Photo", "hat"], [["a", "1"], ["b", "0"], ["c", "1"]])


@pytest.mark.parametrize(
    "rest",
    ["", "\nb,no\n", '\nb,"another\nc,no\n', '\nb,"closed, this one"\n', "\nb,no" * 40_000],
    ids=["last line", "to the end", "twice", "before a closed one", "long file"],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_unclosed_quote_is_refused_with_its_line(tmp_path, rest, delimiter):
    (tmp_path / "t.csv").write_text(f'photo,notes\nz,"two\nlines"\na,"thick frames{rest}'.replace(",", delimiter))
    with pytest.raises(SplitFaceError, match=r"line 4: a quote .* is not closed"):
        read_table(tmp_path / "t.csv", ["photo"])


def test_line_breaks_in_quotes_and_stray_quotes_are_text(tmp_path):
    (tmp_path / "t.csv").write_text('photo;notes\na;"one, \ntwo, \nthree, ""x"""\n"b" ;a 5" brim\n')
    assert read_table(tmp_path / "t.csv", ["photo"]).rows == {
        2: ["a", 'one, \ntwo, \nthree, "x"'],
        5: ["b", 'a 5" brim'],
    }
