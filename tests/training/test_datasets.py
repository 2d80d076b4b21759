import h5py
import numpy as np
import pytest
import scipy.io

from splitface_gui import SplitFaceError
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.training.recipe import load_recipe, presets


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def summary(dataset):
    return (
        dataset.attributes,
        dataset.missing,
        {
            name: ([photo.name for photo in split.photos], split.labels.tolist())
            for name, split in dataset.splits.items()
        },
    )


PUBLISHED = {
    "Anno/list_attr_celeba.txt": "3\nBald Young \n1.jpg -1  1\n2.jpg  1 -1\n3.jpg  1  1\n",
    "Eval/list_eval_partition.txt": "1.jpg 0\n2.jpg 2\n3.jpg 1\n",
    "Img/img_align_celeba/1.jpg": "",
    "Img/img_align_celeba/2.jpg": "",
}
KAGGLE = {
    "list_attr_celeba.csv": "image_id,Bald,Young\n1.jpg,-1,1\n2.jpg,1,-1\n3.jpg,1,1\n",
    "list_eval_partition.csv": "image_id,partition\n1.jpg,0\n2.jpg,2\n3.jpg,1\n",
    "img_align_celeba/img_align_celeba/1.jpg": "",
    "img_align_celeba/img_align_celeba/2.jpg": "",
}
OWN = {
    "Labels.CSV": "Bald;Photo;Young;Split;Note\nNo;1.jpg;YES;Train;dark\nTRUE;2.jpg;0,0;test\n1;3.jpg;1;val\n",
    "1.jpg": "",
    "2.jpg": "",
}


@pytest.mark.parametrize("files", [PUBLISHED, KAGGLE, OWN], ids=["published", "kaggle", "own"])
def test_each_layout_gives_the_same_data(tmp_path, files):
    write(tmp_path, files)
    splits = {"train": (["1.jpg"], [[False, True]]), "validation": ([], []), "test": (["2.jpg"], [[True, False]])}
    assert summary(load_dataset(tmp_path)) == (("Bald", "Young"), 1, splits)


@pytest.mark.parametrize("version", ["5", "7.3"])
def test_lfwa_loads_from_both_matlab_versions_and_splits_by_person(tmp_path, version):
    write(tmp_path, {"lfw/A/A_0001.jpg": "", "lfw/B/B_0001.jpg": "", "peopleDevTest.txt": "1\nB\t1\n"})
    cells, labels = (
        {"AttrName": ["Bald", "Big Nose", "Young"], "name": ["A\\A_0001.jpg", "B\\B_0001.jpg"]},
        np.array([[0, 1, 1], [1, 0, 0]]),
    )
    if version == "5":
        scipy.io.savemat(
            tmp_path / "lfw_att_40.mat",
            {key: np.array(texts, object) for key, texts in cells.items()} | {"label": labels},
        )
    else:
        with h5py.File(tmp_path / "lfw_att_40.mat", "w", userblock_size=512) as file:
            file["label"] = labels.T
            for key, texts in cells.items():
                made = [
                    file.create_dataset(f"#refs#/{key}{n}", data=np.array([[ord(c)] for c in text], "u2"))
                    for n, text in enumerate(texts)
                ]
                file.create_dataset(key, data=[[each.ref] for each in made], dtype=h5py.ref_dtype)
    attributes, missing, splits = summary(load_dataset(tmp_path))
    assert (attributes, missing) == (("Bald", "Big_Nose", "Young"), 0)
    assert splits["test"] == (["B_0001.jpg"], [[True, False, False]]) and splits["train"][0] == ["A_0001.jpg"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("photo,hat\na.jpg,maybe\nb.jpg,1\n", "line 2: hat is 'maybe'"),
        ("photo,hat\na.jpg,1\na.jpg,0\n", "already on line 2"),
        ("", "no header"),
    ],
)
def test_bad_labels_name_the_line_and_the_cause(tmp_path, text, cause):
    write(tmp_path, {"labels.csv": text})
    with pytest.raises(SplitFaceError, match=cause):
        load_dataset(tmp_path)


def test_the_shipped_presets_load():
    assert {name: load_recipe(name).architecture for name in presets()} == {
        "best": "live",
        "occlusion": "occlusion",
        "paper": "paper",
        "trial": "live",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [("epoch = 3", "unknown setting epoch"), ('batch = "8"', "whole number"), ("partial_faces = 30", "from 0")],
)
def test_a_bad_preset_names_the_setting(tmp_path, text, cause):
    write(tmp_path, {"a.toml": text})
    with pytest.raises(SplitFaceError, match=cause):
        load_recipe(str(tmp_path / "a.toml"))
