import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from splitface_gui import read_photo
from splitface_gui.lineup import gallery as gallery_module
from splitface_gui.lineup.attributes import MORE, NUM_ATTRIBUTES, TRAITS
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.portrait import encode_portrait
from splitface_gui.lineup.rescoring import scored_roster
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

FIXTURES = Path(__file__).parents[1] / "fixtures" / "lineup"
GLASSES = TRAITS.index("Eyeglasses")


def copied(number, folder):
    return Gallery(Path(shutil.copy(FIXTURES / f"format-{number}.lineup", folder)))


def stored(gallery):
    """The version, and every row of format 1's tables."""
    with closing(sqlite3.connect(gallery.path)) as database:
        tables = ("people", "portraits", "photos", "pairs", "comparisons")
        rows = [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
        return database.execute("PRAGMA user_version").fetchone()[0], rows


@pytest.fixture
def old(tmp_path, analyzer):
    """Format 1, with faces for its first two portraits: only the first wears glasses."""
    gallery = copied(1, tmp_path)
    with closing(sqlite3.connect(gallery.path)) as database, database:
        for person, sample in zip(gallery.roster().ids.tolist(), (STILL_SAMPLE, SMILING_SAMPLE), strict=False):
            image = read_photo(sample)
            mesh = analyzer.read(image).faces[0].evidence.detected.landmarks.mesh
            database.execute("UPDATE portraits SET jpeg = ? WHERE person = ?", (encode_portrait(image, mesh), person))
    return gallery


def test_a_gallery_of_format_1_opens_and_reading_leaves_it_as_it_is(tmp_path):
    gallery = copied(1, tmp_path)
    roster = gallery.roster()
    assert roster.names == ["Oval", "Round", "Éclair"]
    assert roster.automatic_ratings[:, 1].tolist() == [0.5, -1, 2]
    assert np.isnan(roster.automatic_ratings[2, 0])
    assert (roster.given.pairs.tolist(), roster.annotators.tolist()) == ([[0, 1]], ["tester"])
    assert roster.given.answers[0, 20] == MORE
    assert roster.asked[0].nonzero()[0].tolist() == [3, 20]
    assert gallery.portrait(roster.ids[0]).startswith(b"\xff\xd8")
    assert gallery.second_portrait(roster.ids[0]) is None
    assert gallery.path.read_bytes() == (FIXTURES / "format-1.lineup").read_bytes()


def test_migration_scores_each_portrait_once_and_keeps_every_row(old):
    version, rows = stored(old)
    roster = scored_roster(old)
    assert (version, stored(old)) == (1, (2, rows))
    assert roster.trait_logits[0, GLASSES] > 0 > roster.trait_logits[1, GLASSES]
    assert np.isnan(roster.trait_logits[2]).all()  # its portrait shows no face
    assert not old.unscored_people()
    np.testing.assert_array_equal(old.roster().photo_logits, roster.photo_logits)


def test_a_read_only_gallery_of_format_1_is_scored_all_the_same(old, monkeypatch):
    before = old.path.read_bytes()
    address = gallery_module.sqlite_address
    monkeypatch.setattr(gallery_module, "sqlite_address", lambda path: address(path).replace("=rw", "=ro"))
    assert scored_roster(old).trait_logits[0, GLASSES] > 0
    assert old.path.read_bytes() == before


def test_adding_a_photo_migrates_and_leaves_the_old_people_to_be_scored(tmp_path):
    gallery = copied(1, tmp_path)
    ids = gallery.roster().ids.tolist()
    for name in ("Round", "New"):
        gallery.add_photo(name, "another", np.zeros(NUM_ATTRIBUTES), b"picture")
    assert (stored(gallery)[0], gallery.unscored_people()) == (2, ids)
    assert gallery.second_portrait(ids[1])[1] == b"picture"


def test_a_gallery_of_format_2_opens(tmp_path):
    gallery = copied(2, tmp_path)
    roster = scored_roster(gallery)
    assert (roster.names, roster.owners.tolist()) == (["Oval", "Éclair"], [0, 0, 0, 1])
    assert roster.automatic_ratings[:, 8].tolist() == [4, -1]
    assert roster.trait_logits[:, 4].tolist() == [3, -2]
    assert roster.portrait_clarity[:, 0].tolist() == [1, 0.5]
    assert roster.given.answers[0, 20] == MORE
    photo, second = gallery.second_portrait(1)
    assert (photo, second[:2]) == (roster.photo_ids[1], b"\xff\xd8")
    assert second != gallery.portrait(1)
    assert gallery.second_portrait(2) is None
