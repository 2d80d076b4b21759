import csv
import io
import json
from types import SimpleNamespace

import pytest

from splitface_gui import Reading
from splitface_gui.export.records import WRITERS, Contents, Result


def written(kind, contents, *results):
    write = WRITERS[kind](file := io.StringIO(), contents)
    for result in results:
        write(result)
    return file.getvalue().splitlines()


def test_attributes_named_like_other_columns_get_columns_of_their_own():
    scores = {"left": 0.25, "right": 0.75, "left_score": 0.5}
    answers = {name: SimpleNamespace(score=score, reliable=name != "left", seen=True) for name, score in scores.items()}
    face = SimpleNamespace(id=0, box=(1, 2, 3, 4), segments={}, attributes=answers)
    lines = written("csv", Contents("mine", list(scores)), Result("a.jpg", None, Reading((face,))))
    (row,) = csv.DictReader(lines)
    assert len(row) == len(lines[0].split(","))
    assert [row[name] for name in ("left", "right", "left_score", "right_score")] == ["1", "3", "0.25", "0.75"]
    assert row["unreliable"] == "left_score"


def test_compared_scores_follow_the_models_own(analyzer, portrait):
    reading, other = analyzer.read(portrait), analyzer.read(portrait, drop=["EP", "B12"])
    names = list(reading.faces[0].attributes)
    contents = Contents("live", names, compared={"unpainted": names, "rival": ["Bald"]})
    results = Result("a.jpg", None, reading, compared={"unpainted": other}), Result("b.jpg", None, Reading(()))
    expected = pytest.approx(other.faces[0].attributes["Bangs"].score, abs=1e-4)

    first, second = csv.DictReader(written("csv", contents, *results))
    assert list(first)[11 : 11 + len(names)] == names
    assert float(first["unpainted:Bangs"]) == expected
    assert first["rival:Bald"] == second["rival:Bald"] == ""
    (face,) = json.loads(written("jsonl", contents, *results)[0])["faces"]
    assert face["compared"]["unpainted"]["Bangs"]["score"] == expected
