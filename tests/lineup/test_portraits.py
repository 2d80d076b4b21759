import json
import re

import pytest

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.portraits import PINS, fetch_portraits
from tests.lineup.portrait_server import serving


@pytest.fixture
def server(tmp_path, monkeypatch):
    with serving([b"one", b"two", b"three", b"four"], [2, 4], tmp_path, monkeypatch) as server:
        yield server


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_each_folder_holds_just_its_portraits_and_none_is_downloaded_twice(server):
    shares = []
    samples = fetch_portraits("samples", shares.append)
    assert shares == [0, 0.5, 1]
    assert len(contents(fetch_portraits("all", shares.append))) == 4
    assert contents(samples) == {"Synthetic portrait 002.jpg": b"two", "Synthetic portrait 004.jpg": b"four"}
    fetch_portraits("samples", shares.append)
    assert server.asked == ["2.jpg", "4.jpg", "1.jpg", "3.jpg"]


def test_a_cancelled_download_goes_on_where_it_stopped(server):
    def cancel(share):
        if share >= 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fetch_portraits("all", cancel)
    assert server.asked == ["1.jpg", "2.jpg"]
    fetch_portraits("all", print)
    assert server.asked == ["1.jpg", "2.jpg", "3.jpg", "4.jpg"]


def test_a_damaged_cache_is_mended(server):
    folder = fetch_portraits("samples", print)
    whole = contents(folder)
    (folder / "Synthetic portrait 002.jpg").write_bytes(b"tw")
    (folder / ".partial-1234.jpg").write_bytes(b"f")
    assert contents(fetch_portraits("samples", print)) == whole


def test_a_missing_or_altered_portrait_is_an_error_and_is_not_kept(server, tmp_path):
    del server.files["4.jpg"]
    with pytest.raises(SplitFaceError, match=r"Could not download the portraits \(Not Found\)"):
        fetch_portraits("samples", print)
    server.files["4.jpg"] = b"<html>Sign in</html>"
    with pytest.raises(SplitFaceError, match="wrong checksum"):
        fetch_portraits("samples", print)
    assert list(contents(tmp_path / "cache/portraits/samples")) == ["Synthetic portrait 002.jpg"]


def test_the_shipped_pins_name_a_whole_commit_and_200_different_files():
    pins = json.loads(PINS.read_bytes())
    assert re.fullmatch(r"https://.*/[0-9a-f]{40}", pins["url"])
    assert len(set(pins["sha256"].values())) == 200
    assert len(set(pins["samples"]) & set(range(1, 201))) == 24
