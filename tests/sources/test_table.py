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
    table = read_table(tmp_path / "t.csv")
    assert (table.header, list(table.rows.values())) == (["photo", "hat"], [["a, b.jpg", "1"]])


def test_another_encoding_gets_a_message_with_the_cure(tmp_path):
    (tmp_path / "t.csv").write_bytes("photo,hat\né.jpg,1".encode("cp1252"))
    with pytest.raises(SplitFaceError, match="CSV UTF-8"):
        read_table(tmp_path / "t.csv")
