import pytest

from splitface_gui.errors import WouldOverwriteError
from splitface_gui.export.outputs import check_replaceable


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"\xef\xbb\xbfa,b\r\n", b"{}"])
def test_an_empty_file_or_earlier_results_may_be_replaced(tmp_path, content):
    (tmp_path / "out").write_bytes(content)
    check_replaceable(tmp_path / "out", r"a,b\s|{}")
    assert (tmp_path / "out").read_bytes() == content


@pytest.mark.parametrize("content", [b"a,b,c\n", b"notes\na,b\n", b"\xff\xd8\0", "a,b\n".encode("utf-16")])
def test_any_other_file_may_not(tmp_path, content):
    (tmp_path / "out").write_bytes(content)
    with pytest.raises(WouldOverwriteError, match="not an earlier result"):
        check_replaceable(tmp_path / "out", r"a,b\s|{}")
