import pytest

from scripts import rebuild


@pytest.mark.shipped_weights
@pytest.mark.parametrize("step", rebuild.find_steps())
def test_tables_and_fitted_files_are_of_the_shipped_weights(step):
    assert all(rebuild.freshness(step)), f"run: python -m scripts.rebuild DATA {step}"


def test_every_table_belongs_to_a_step_and_stands_once():
    tables = [(marker["step"], marker["name"]) for marker in rebuild.table_markers()]
    assert {step for step, _ in tables} <= set(rebuild.find_steps())
    assert len(tables) == len(set(tables))


def test_a_table_is_written_between_its_markers_and_goes_stale_with_new_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(rebuild, "ROOT", tmp_path)
    (tmp_path / "scripts/measure").mkdir(parents=True)
    (tmp_path / "scripts/measure/example.py").write_text("\ndef rebuild(data): ...\n")
    (tmp_path / "scripts/measure/not_a_step.py").write_text("")
    other = "<!-- measure.other/a -->\nkept\n<!-- end -->\n"
    (tmp_path / "README.md").write_text(f"Before\n<!-- measure.example/a -->\nold\n<!-- end -->\n{other}")
    assert rebuild.find_steps() == ["measure.example"]
    assert rebuild.freshness("measure.example") == [False]

    rebuild.write_table("measure.example", "a", rebuild.markdown_table(["x", "y"], [[1, "\\1"]]))
    marker = f"<!-- measure.example/a weights {rebuild.weights_stamp()} -->"
    table = "| x | y |\n| --- | --- |\n| 1 | \\1 |"
    assert (tmp_path / "README.md").read_text() == f"Before\n{marker}\n\n{table}\n\n<!-- end -->\n{other}"
    assert rebuild.freshness("measure.example") == [True]

    monkeypatch.setattr(rebuild, "weights_stamp", lambda: "0123456789ab")
    assert rebuild.freshness("measure.example") == [False]
    with pytest.raises(LookupError, match="example/b"):
        rebuild.write_table("measure.example", "b", table)
