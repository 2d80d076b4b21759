import dataclasses
import itertools

from scripts.recipes.live.train import schedule, train_cycles
from splitface_gui.zoo.models import open_model


def test_each_cycle_of_the_schedule_trains_on_from_the_one_before(own_photos, small, tmp_path):
    *cycles, _ = schedule()
    brief = [dataclasses.replace(cycle, architecture="small", epochs=0.5, batch=4) for cycle in cycles]
    train_cycles(own_photos, brief, tmp_path)
    models = [open_model(folder) for folder in (*sorted(tmp_path.glob("cycle-*")), tmp_path)]
    assert [model.training["recipe"] for model in models] == [dataclasses.asdict(recipe) for recipe in brief]
    assert all(b.training["started_from"] == a.sha256 != b.sha256 for a, b in itertools.pairwise(models))


def test_a_finished_cycle_is_kept_and_the_next_starts_from_it(own_photos, small, tmp_path):
    train_cycles(own_photos, [small], tmp_path / "cycle-1")
    first = open_model(tmp_path / "cycle-1").sha256
    train_cycles(own_photos, [dataclasses.replace(small, seed=7), small], tmp_path)
    assert open_model(tmp_path).training["started_from"] == first != open_model(tmp_path).sha256
