import csv
import json

import numpy as np
import pytest
from PIL import Image

from splitface_gui import read_photo
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.evaluation import conditions


@pytest.fixture
def red_disc(tmp_path):
    y, x = np.mgrid[-50:50, -50:50]
    alpha = 255 * (np.hypot(x, y) < 30)
    Image.fromarray(np.dstack([0 * x + 255, 0 * x, 0 * x, alpha]).astype(np.uint8)).save(tmp_path / "disc.png")
    return tmp_path / "disc.png"


def test_groups_expand_once_and_the_whole_photo_comes_first():
    names = [each.name for each in conditions.named(["hand", "covers", "whole", "U12"])]
    assert names == ["whole", "hand", "mask", "sunglasses", "bar", "U12"]


@pytest.mark.parametrize("scale", [0.5, 1])
def test_an_object_lands_on_the_face_at_a_size_that_follows_it(portrait, red_disc, scale):
    photo = np.asarray(Image.fromarray(portrait).reduce(round(1 / scale)))
    (face,) = FrameSequence(FacePipeline()).detect(photo)
    pasted = conditions.pasted_objects(red_disc).alter(photo, face, np.random.default_rng(0))
    ys, xs = np.nonzero((pasted == (255, 0, 0)).all(axis=2))
    aligned = np.c_[xs, ys, np.ones(len(xs))] @ face.aligned.matrix.T
    assert np.ptp(aligned, axis=0) == pytest.approx((80, 80), abs=4)
    assert (aligned.mean(axis=0) > (64, 104)).all() and (aligned.mean(axis=0) < (114, 171)).all()
    assert (pasted != photo).any(axis=2).sum() < 1.15 * len(xs)  # the transparent corners change nothing


def test_every_photo_is_scored_under_every_condition(splitface, analyzer, own_photos, red_disc, tmp_path):
    mask = np.zeros((100, 100), np.uint8)
    mask[55:] = 255
    Image.fromarray(mask).save(mask_file := tmp_path / "lower.png")
    options = ("--condition", "bar", "--mask", mask_file, "--blur", 3, "--paste", red_disc, "--limit", 2)
    assert splitface("evaluate", own_photos, *options, "--output", tmp_path)[0] == 0
    names = ["whole", "bar", f"mask {mask_file}", "blur 3", f"paste {red_disc}"]
    (result,) = json.loads((tmp_path / "evaluation.json").read_bytes())["results"]
    assert list(result["conditions"]) == names
    assert result["curve"]["weighted"][0] == result["conditions"]["whole"]["committees"]["weighted"]["accuracy"]

    rows = list(csv.DictReader((tmp_path / "condition-scores.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["condition"] for row in rows] == [name for name in names for _ in range(2)]
    assert len({(rows[n]["score_Smiling"], rows[n + 1]["score_Smiling"]) for n in range(0, 10, 2)}) == len(names)
    for row in rows[4:6]:
        predicted = analyzer.read(read_photo(row["photo"]), mask=mask).faces[0].attributes["Smiling"].score
        assert float(row["score_Smiling"]) == pytest.approx(predicted, abs=1e-4)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--condition", "scarf", "no condition named 'scarf'"),
        ("--blur", "0", "above zero"),
        ("--blur", "500", "the most is 20"),
        ("--mask", "gone.png", "gone.png"),
        ("--paste", "empty", "has no pictures"),
        ("--paste", "clear.png", "wholly transparent"),
    ],
)
def test_a_bad_condition_is_refused_by_its_cause(splitface, own_photos, tmp_path, monkeypatch, option, value, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    Image.new("RGBA", (9, 9), (9, 9, 9, 0)).save("clear.png")
    status, _, error = splitface("evaluate", own_photos, option, value)
    assert status and cause in error and not (tmp_path / "evaluation").exists()
