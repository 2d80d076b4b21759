import dataclasses
import shutil

from scripts.train_live import ROUNDS, train_rounds
from splitface_gui.places import SHIPPED_ZOO
from splitface_gui.training.recipe import load_recipe
from splitface_gui.zoo.models import open_model


def test_the_last_round_is_the_recipe_of_the_shipped_weights():
    *_, last = (load_recipe(str(preset)) for preset in ROUNDS)
    assert dataclasses.asdict(last) == open_model("live").training["recipe"]


def test_a_finished_round_is_kept_and_the_next_starts_from_it(own_photos, tiny_preset, tmp_path):
    shutil.copytree(SHIPPED_ZOO / "live", tmp_path / "first")
    assert train_rounds(own_photos, [tmp_path / "first.toml", tiny_preset], tmp_path) == 0
    assert open_model(tmp_path / "tiny").training["started_from"] == open_model("live").sha256


def test_no_round_follows_a_failed_one(own_photos, tiny_preset, tmp_path, capsys):
    assert train_rounds(own_photos, [tmp_path / "missing.toml", tiny_preset], tmp_path) == 1
    assert capsys.readouterr().err.count("splitface: ") == 1 and not (tmp_path / "tiny").exists()
