import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import MORE, NUM_ATTRIBUTES
from splitface_gui.lineup.gallery import Gallery, PairLabel, PhotoScores, sqlite_address
from tests.lineup.made_up import make_gallery

ROOT = Path(__file__).parents[2]


def test_a_persons_photos_are_averaged_where_each_shows_the_attribute(tmp_path):
    gallery = Gallery(tmp_path / "what? #1 100%.lineup", create=True)
    gallery.add_photo("Zoé", "a", np.array([1, np.nan] + [0] * (NUM_ATTRIBUTES - 2)), b"first")
    gallery.add_photo("ZOE\u0301", "b", np.full(NUM_ATTRIBUTES, 3), b"second")
    roster = gallery.roster()
    assert roster.names == ["Zoé"]
    assert roster.automatic_ratings[0, :2].tolist() == [2, 3]
    assert gallery.portrait(roster.ids[0]) == b"first"


@pytest.mark.skipif(sys.platform == "win32", reason="elsewhere a UNC path is an ordinary file name, with no server")
def test_sqlite_is_handed_a_unc_path_whole(tmp_path, monkeypatch):
    share = PureWindowsPath(r"\\server\class #1\é.lineup")
    make_gallery(tmp_path / str(share), 2)
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(sqlite_address(share), uri=True)) as database:
        assert database.execute("SELECT count(*) FROM people").fetchone() == (2,)


def test_forgetting_leaves_no_byte_of_the_person(tmp_path):
    gallery, ratings = make_gallery(tmp_path / "g.lineup", 5), np.arange(NUM_ATTRIBUTES, dtype="<f4")
    look = PhotoScores(np.arange(40, dtype="<f4") / 3, ratings / 30)
    for number in range(2):
        gallery.add_photo("Quentin", f"their-checksum {number}", ratings, b"their portrait" * 2000, look)
    gallery.plan()
    gallery.record([PairLabel(6, 1, "me", 0, MORE), PairLabel(1, 2, "me", 0, MORE)])
    gallery.forget([6])
    content = gallery.path.read_bytes()
    traces = b"uentin", b"their-checksum", b"their portrait", ratings.tobytes(), *(part.tobytes() for part in look)
    assert not [trace for trace in traces if trace in content]
    assert gallery.roster().given.pairs.tolist() == [[0, 1]]
    assert 6 not in gallery.plan()
    assert list(tmp_path.iterdir()) == [gallery.path]


def test_a_kill_in_mid_write_loses_only_that_write(tmp_path):
    gallery = make_gallery(tmp_path / "g.lineup", 3)
    gallery.record([PairLabel(1, 2, "me", 0, MORE)])
    size = gallery.path.stat().st_size
    writer = """
import os, pathlib, sys
from splitface_gui.lineup.gallery import Gallery, PairLabel
class Fatal:
    def __conform__(self, protocol): os._exit(9)
votes = [PairLabel(1, 3, str(number) * 500, 0, 1) for number in range(3000)]
Gallery(pathlib.Path(sys.argv[1])).record([*votes, PairLabel(1, 3, "last", 0, Fatal())])
"""
    assert subprocess.run([sys.executable, "-c", writer, gallery.path], cwd=ROOT).returncode == 9
    assert gallery.path.stat().st_size > size  # part of the write had reached the file
    roster = Gallery(gallery.path).roster()
    assert (len(roster), roster.annotators.tolist()) == (3, ["me"])


def test_a_file_that_is_no_gallery_is_named_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("these are somebody's notes")
    with closing(sqlite3.connect(tmp_path / "other")) as database:
        database.execute("CREATE TABLE things (name)")
    with closing(sqlite3.connect(make_gallery(tmp_path / "newer", 1).path)) as database:
        database.execute("PRAGMA user_version = 99")
    (tmp_path / "cut").write_bytes(make_gallery(tmp_path / "whole", 3).path.read_bytes()[:9000])
    for name, cause in {"notes": "not a Line-up", "other": "not a Line-up", "newer": "newer", "cut": "damaged"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(SplitFaceError, match=f"{name}: .*{cause}"):
            Gallery(tmp_path / name, create=True).roster()
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(SplitFaceError, match="no such gallery"):
        Gallery(tmp_path / "missing")
    assert not (tmp_path / "missing").exists()
