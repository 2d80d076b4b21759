import h5py
import numpy as np
import pytest
import scipy.io

from splitface_gui import SplitFaceError
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split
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
        ("photo,hat\na.jpg,0\nb.jpg,1\nc.jpg,2\nd.jpg,1\n", "line 4: hat is '2'"),
        ("photo,hat\na.jpg,0,1\n", "line 2: a cell lies outside"),
        ("photo,big hat,Big_Hat\na.jpg,0,1\n", "a name of its own"),
        ("photo,hat\n", "no row for any photo"),
        ("", "no header"),
        ('photo,hat,notes\na.jpg,1,"dark\nb.jpg,0,\n', "line 2: a quote"),
    ],
)
def test_bad_labels_name_the_line_and_the_cause(tmp_path, text, cause):
    write(tmp_path, {"labels.csv": text})
    with pytest.raises(SplitFaceError, match=cause):
        load_dataset(tmp_path)


def labels_of(dataset):
    """For each attribute, a letter for each photo: y, n or ?."""
    split = dataset.split("all")
    letters = np.where(split.known, np.where(split.labels, "y", "n"), "?")
    return {name: "".join(column) for name, column in zip(dataset.attributes, letters.T, strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        "photo,hat\na.jpg,\nb.jpg,1\nc.jpg,0\n",
        "photo,hat\na.jpg,NA\nb.jpg,1.0\nc.jpg,0.0\n",
        "a.jpg,\nb.jpg,yes\nc.jpg,no\n",
        "My photos\n\na.jpg;?;train\nb.jpg;1;test\nc.jpg;0;val\n",
        "id,photo,hat\n1,a.jpg,\n2,b.jpg,1\n3,c.jpg,0\n",
        "photo,person_id,hat\na.jpg,1,\nb.jpg,1,1\nc.jpg,2,0\n",
        "0,a.jpg,\n1,b.jpg,1\n2,c.jpg,0\n",
        ",photo,hat\n0,a.jpg,\n1,b.jpg,1\n2,c.jpg,0\n",
        ",hat\na.jpg,\nb.jpg,1\nc.jpg,0\n",
        "id,hat\na,\nb,1\nc,0\n",
        "Hats, 12 May\nphoto,hat\na.jpg,\nb.jpg,1\nc.jpg,0\n",
        "Hats, room 4, 12 May\n,hat\na.jpg,\nb.jpg,1\nc.jpg,0\n",
        "Hats, 12 May\nid,hat\ngone,y\na,NA\nb,y\nc,n\n",
        "photo,subject,hat\na.jpg,0,\nb.jpg,1,1\nc.jpg,1,0\n",
    ],
)
def test_blank_labels_ids_and_no_header_give_the_same_data(tmp_path, text):
    write(tmp_path, {"hat.csv": text, "a.jpg": "", "b.jpg": "", "c.jpg": ""})
    assert labels_of(load_dataset(tmp_path)) == {"hat": "?yn"}


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        ("hat no_hat", {"hat": "yn"}),
        ("With-Hat without-hat", {"Hat": "yn"}),
        ("with without", {"mine": "yn"}),
        ("0 1", {"mine": "ny"}),
        ("cap hat", {"cap": "yn", "hat": "ny"}),
        ("cap hat none", {"cap": "ynn", "hat": "nyn"}),
        ("cap hat no_cap no_hat", {"cap": "y?n?", "hat": "?y?n"}),
        ("test/hat train/hat train/no_hat", {"hat": "yyn"}),
    ],
)
def test_a_folder_for_each_class_gives_labels(tmp_path, classes, labels):
    clutter = {".thumbnails/a.jpg": "", "__MACOSX/a.jpg": "", "notes/a.txt": ""}
    write(tmp_path / "mine", {f"{name}/a.JPG": "" for name in classes.split()} | clutter)
    assert labels_of(load_dataset(tmp_path / "mine")) == labels


@pytest.mark.parametrize(("count", "cause"), [(1, "two or more classes"), (101, "at most 100")])
def test_one_class_or_too_many_are_refused(tmp_path, count, cause):
    write(tmp_path, {f"class{number}/a.jpg": "" for number in range(count)})
    with pytest.raises(SplitFaceError, match=cause):
        load_dataset(tmp_path)


def test_an_empty_split_has_no_faces():
    assert len(cached_faces(Split([], np.zeros((0, 2), bool)), centred=False)) == 0


def test_the_shipped_presets_load():
    assert {name: load_recipe(name).architecture for name in presets()} == {
        "best": "live",
        "occlusion": "occlusion",
        "ordinary": "ordinary",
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
