import dataclasses
import math

from scripts.train_live import schedule, train_cycles
from splitface_gui.training.recipe import Recipe
from splitface_gui.zoo.models import open_model


def test_the_schedule_is_that_of_the_shipped_weights():
    record = open_model("live").training
    *cycles, last = schedule()
    assert last == Recipe(**record["recipe"] | {"minutes": 0})
    assert sum(96 * math.ceil(cycle.epochs * 56_134 / 96) for cycle in cycles) == 654_144  # the model card's figures


def test_a_finished_cycle_is_kept_and_the_next_starts_from_it(own_photos, small, tmp_path):
    train_cycles(own_photos, [small], tmp_path / "cycle-1")
    first = open_model(tmp_path / "cycle-1").sha256
    train_cycles(own_photos, [dataclasses.replace(small, seed=7), small], tmp_path)
    assert open_model(tmp_path).training["started_from"] == first != open_model(tmp_path).sha256
