import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui import Analyzer, SplitFaceError, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.model.layer_digests import layer_digests
from splitface_gui.teaching.whitening import load_whitenings
from splitface_gui.training import extension
from splitface_gui.training.linear_probe import stratified_folds
from splitface_gui.training.train import add_attributes
from splitface_gui.zoo.models import open_model


@pytest.fixture(autouse=True)
def few_copies(monkeypatch):
    monkeypatch.setattr(extension, "_MAX_COPIES", 3)


def test_kept_attributes_answer_as_before_and_the_new_one_is_learnt(splitface, analyzer, own_photos, tmp_path, caplog):
    status, output, _ = splitface("train", own_photos, "--start-from", "live", "--keep-attributes")
    model = open_model(Path(output.strip()).name)
    assert status == 0 and model.attributes == (*open_model("live").attributes, "<b>Cap</b>")
    for note in ("already reads Smiling", "Too few faces to calibrate", "cross-validation: <b>Cap</b> 12 of 12"):
        assert note in caplog.text
    for name, before in open_model("live").calibration.items():
        after = model.calibration[name]
        pairs = [(before[kind], after[kind]) for kind in before] if name == "map_scales" else [(before, after)]
        assert all(np.array_equal(np.array(new)[..., :-1], old) for old, new in pairs)
    assert layer_digests(model) == layer_digests(open_model("live"))
    assert load_whitenings(model)
    taught = Path(__file__).parents[1] / "fixtures" / "format-1-live.taught"
    heads = [Analyzer(name, device="cpu", taught=taught).read(own_photos / "12.jpg") for name in ("live", model.name)]
    assert heads[0].faces[0].attributes["Frowning"] == heads[1].faces[0].attributes["Frowning"]
    extended = Analyzer(model.name, device="cpu")
    for number in (12, 13):
        photo = read_photo(own_photos / f"{number}.jpg")
        old, new = (each.read(photo).faces[0].attributes for each in (analyzer, extended))
        assert [new[name].score for name in old] == pytest.approx([old[name].score for name in old], abs=1e-5)
        assert [new[name].reliable for name in old] == [old[name].reliable for name in old]
        assert (new["<b>Cap</b>"].score >= 0.5) == number % 2 and 0.01 < new["<b>Cap</b>"].score < 0.99

    # Under other names, in another table, the photos that it learnt from are still known.
    for name, number in (("a", 0), ("b", 9), ("c", 12)):
        shutil.copy(own_photos / f"{number}.jpg", tmp_path / f"{name}.jpg")
    (tmp_path / "Smiling.csv").write_text("a.jpg,1\nb.jpg,0\nc.jpg,1")
    splitface("evaluate", tmp_path, "--split", "all", "--model", model.name, "--output", tmp_path / "out")
    (result,) = json.loads((tmp_path / "out" / "evaluation.json").read_bytes())["results"]
    assert "calibrated on 2 of the 3 photos" in caplog.text and result["not_trained_on"]["photos"] == 1


def test_nothing_to_add_or_one_sided_labels_are_refused(own_photos, small, tmp_path):
    dataset = load_dataset(own_photos)
    with pytest.raises(SplitFaceError, match="there is none to add"):
        add_attributes(
            dataclasses.replace(dataset, attributes=("smiling", "big nose")), small, tmp_path, open_model("live")
        )
    for split in dataset.splits.values():
        split.labels[:] = True
    with pytest.raises(SplitFaceError, match="two faces with it and two without"):
        add_attributes(dataset, small, tmp_path, open_model("live"))


@given(st.integers(0, 1000))
def test_a_held_out_logit_owes_nothing_to_the_fits_memory(seed):
    """With more features than faces, a fit has every random label right. Left out, they are right by chance."""
    random = np.random.default_rng(seed)
    labels = random.permutation(60) < 30
    folds = stratified_folds(labels, np.arange(60))
    _, held_out = extension.fit_output(random.normal(size=(60, 128)), labels * 0.9 + 0.05, folds, 1)
    assert ((held_out > 0) == labels).mean() < 0.8
